package model

import "time"

// MaxFeedbackWait keeps a waiting call under the 60 s after which agents give up on a tool.
const MaxFeedbackWait = 55 * time.Second

// FeedbackQuery picks the comments that wait for one agent in a room, or those of one review.
type FeedbackQuery struct {
	Room       string
	Agent      string
	Repository string // empty for all of the agent's
	Review     string
	// Queued also picks those that wait for the next turn.
	Queued bool
	// Wait is how long to wait for a batch if there is none.
	Wait time.Duration
}

// Receipt names one version of a comment. An edit makes another, which is delivered again.
type Receipt struct {
	ID      string `json:"id"`
	Version int64  `json:"version"`
}

// Remark is a comment as an agent gets it.
type Remark struct {
	Receipt
	Thread     string `json:"thread"`
	Review     string `json:"review"`
	URL        string `json:"url"`
	Repository string `json:"repository"`
	Location
	// Commit is set if Location counts the lines of that commit, since the latest code does not show them.
	Commit string `json:"commit,omitempty"`
	// Outdated says that the quoted lines no longer stand in the code. Location is then where they stood in Review.
	Outdated    bool         `json:"outdated"`
	Quote       []QuotedLine `json:"quote"`
	Author      Author       `json:"author"`
	Body        string       `json:"body"`
	Attachments []Attachment `json:"attachments"`
	// Earlier holds what an agent may see of the thread before this comment.
	Earlier []EarlierComment `json:"earlier"`
	// Verdict is set for the comment that ended a review. Outdated then says that the code has changed since.
	Verdict Verdict `json:"verdict,omitempty"`
}

// EarlierComment is the context of a reply.
type EarlierComment struct {
	Author Author `json:"author"`
	Body   string `json:"body"`
}

// Feedback is the oldest comments whose delivery is not confirmed.
type Feedback struct {
	Comments []Remark `json:"comments"`
	// Remaining counts those that wait beyond these.
	Remaining int `json:"remaining"`
	// Sent says that a batch was sent during the wait, even one without comments.
	Sent bool `json:"sent"`
}

// Confirmation says that comments have reached their agent.
type Confirmation struct {
	Room     string    `json:"room"`
	Agent    string    `json:"agent"`
	Review   string    `json:"review"` // instead of the room and agent
	Receipts []Receipt `json:"receipts"`
}

// AgentComment is an agent's reply, or its note at a location. One with ReplyTo and Resolved needs no body.
type AgentComment struct {
	Room  string `json:"room"`
	Agent string `json:"agent"`
	// Review is the agent's latest by default.
	Review string `json:"review"`
	Location
	ReplyTo        string             `json:"reply_to"`
	Body           string             `json:"body"`
	Resolved       *bool              `json:"resolved"`
	Attachments    []InlineAttachment `json:"attachments"`
	IdempotencyKey string             `json:"idempotency_key"`
}
