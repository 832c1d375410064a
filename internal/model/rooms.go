package model

import "time"

// Room holds reviews. It exists once something names it.
type Room struct {
	Name     string    `json:"name"`
	URL      string    `json:"url"`
	Archived bool      `json:"archived"`
	ActiveAt time.Time `json:"active_at"`
}

// WorkspaceKey names one agent's work on one repository.
type WorkspaceKey struct {
	Room       string `json:"room"`
	Agent      string `json:"agent"`
	Repository string `json:"repository"`
}

// MaxUnseen is where the count of a workspace's unseen turns stops: only its latest turns are looked at.
const MaxUnseen = 100

// Workspace is an agent's latest review of a repository.
type Workspace struct {
	WorkspaceKey
	Turns  int     `json:"turns"`
	Unseen int     `json:"unseen"`
	Latest *Review `json:"latest"` // nil once every turn has been deleted
}

// Composite is a named set of workspaces. Its members may be in other rooms, which only the owner sees.
type Composite struct {
	Room    string   `json:"room"`
	Name    string   `json:"name"`
	Purpose string   `json:"purpose"`
	URL     string   `json:"url"`
	Members []Member `json:"members"`
}

// Member is one workspace of a composite.
type Member struct {
	Name    string `json:"name"`
	Purpose string `json:"purpose"`
	Workspace
}

// MemberChange adds or updates a member. An update keeps what is nil. In an addition the room defaults to the
// composite's, and the repository to the agent's only one.
type MemberChange struct {
	Name       *string `json:"name,omitempty"`
	Purpose    *string `json:"purpose,omitempty"`
	Room       *string `json:"room,omitempty"`
	Agent      *string `json:"agent,omitempty"`
	Repository *string `json:"repository,omitempty"`
}

// CompositeChange creates or updates a composite. An update keeps what is nil.
type CompositeChange struct {
	Name    *string `json:"name,omitempty"`
	Purpose *string `json:"purpose,omitempty"`
}

// Digest sums up a period by agent, the most active first.
type Digest struct {
	Room   string        `json:"room"` // empty for all rooms
	Period string        `json:"period"`
	Since  time.Time     `json:"since"`
	Agents []AgentDigest `json:"agents"`
}

// AgentDigest is one agent's share of a digest. Its totals add up those of its turns.
type AgentDigest struct {
	Agent string `json:"agent"`
	Turns int    `json:"turns"`
	Totals
	// Latest holds its last turns, which may be fewer than Turns.
	Latest []Review `json:"latest"`
}

// The types of event.
const (
	EventPublished    = "review.published"
	EventAnalysed     = "review.analysed"
	EventPurged       = "review.purged"
	EventDeleted      = "review.deleted"
	EventUpload       = "upload.changed"
	EventArchived     = "room.archived"
	EventUnarchived   = "room.unarchived"
	EventComposite    = "composite.changed"
	EventTokenRevoked = "token.revoked"
	EventComment      = "comment.changed"
	EventFeedback     = "feedback.sent"
	// EventDraft is only for the draft's author, and only on request.
	EventDraft = "draft.changed"
)

// EventTypes lists the types of event that a command can be set for.
var EventTypes = []string{
	EventPublished, EventAnalysed, EventPurged, EventDeleted, EventUpload, EventArchived, EventUnarchived,
	EventComposite, EventTokenRevoked, EventComment, EventFeedback,
}

// Event says that something changed in a room.
type Event struct {
	ID     int64     `json:"id"`
	Type   string    `json:"type"`
	Room   string    `json:"room"`
	Review string    `json:"review,omitempty"`
	Thread string    `json:"thread,omitempty"`
	At     time.Time `json:"at"`
	// Author is the id of the one caller who may know of it, if it is about a draft.
	Author string `json:"-"`
}
