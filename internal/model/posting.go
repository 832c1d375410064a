package model

import "strings"

// ForgeAbilities says what a forge takes.
type ForgeAbilities struct {
	// Ranges says that a comment can be on several lines, and Suggestions that the author can apply one.
	Ranges, Suggestions bool
	// Replies says that a reply names its thread. Otherwise it is a comment on the same line.
	Replies bool
}

// PostedComment is a comment to post: a reply to the thread that ReplyTo begins, or else one on lines.
type PostedComment struct {
	Location
	ReplyTo string
	Body    string
	Marks   []string
}

// PostedReview is a review to post.
type PostedReview struct {
	Commit, Body string
	Verdict      Verdict
	Marks        []string
	Comments     []PostedComment
}

// The codes of refusals about forges.
const (
	// CodeNoForge says that this process has no way or no token to post to the forge.
	CodeNoForge   Code = "no_forge"
	CodeHeadMoved Code = "head_moved"
	// CodeForgeRefused says that the forge did nothing, and CodeLinesRefused that the place of a comment is why.
	CodeForgeRefused Code = "forge_refused"
	CodeLinesRefused Code = "lines_refused"
	// CodeForgeFailed says that the forge may or may not have done what it was asked.
	CodeForgeFailed Code = "forge_failed"
)

// MarkOf returns what is hidden in a posted text, so that Quire knows it again whatever became of the request. A
// comment's is that of its id and its body: once edited, a draft is not the one that was posted.
func MarkOf(parts ...string) string { return Hash(strings.Join(parts, "\x00"))[:20] }

// Destination says where on a forge a draft goes.
type Destination string

// The destinations.
const (
	ToLines  Destination = "lines"
	ToThread Destination = "thread"
	ToBody   Destination = "body"
)

// Placement says what a submission does with the drafts of one thread.
type Placement struct {
	Thread string      `json:"thread"`
	To     Destination `json:"to"`
	// Notes say why they go into the body, and what else the forge will not take.
	Notes []string `json:"notes"`
}

// Posted says what a submission has posted to a pull request.
type Posted struct {
	URL        string      `json:"url"`
	Placements []Placement `json:"placements"`
	// LinesRefused says that the forge refused the lines of some comment, so that all went into the body.
	LinesRefused bool `json:"lines_refused"`
}
