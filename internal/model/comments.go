package model

import (
	"strings"
	"time"
)

// The sides of a change.
const (
	SideBefore = "before"
	SideAfter  = "after"
)

// Limits of one comment.
const (
	MaxCommentBytes    = 64 << 10
	MaxAttachments     = 10
	MaxAttachmentBytes = 50 << 20 // all of a comment's together
)

// Refusals of a comment.
var (
	ErrEmptyComment        = BadRequest("a comment needs a body or an attachment")
	ErrTooManyAttachments  = BadRequest("a comment has at most %d attachments", MaxAttachments)
	ErrAttachmentsTooLarge = Errorf(CodeTooLarge,
		"the limit for a comment's attachments is %d MiB in all", MaxAttachmentBytes>>20)
)

// Location is what a thread is about: the whole review without Path, a whole file without Line.
type Location struct {
	View string `json:"view"`
	Path string `json:"path"`
	// File picks by position where a path occurs several times.
	File    *int   `json:"file"`
	Side    string `json:"side"`
	Line    int64  `json:"line"`
	EndLine int64  `json:"end_line"` // included; Line for one line
}

// Place is a location found in one view of one review.
type Place struct {
	Location
	// Offset and EndOffset are the unified rows of the first and the last line. For a line that lies outside every hunk
	// they are the nearest row, and Outside is set.
	Offset    int64 `json:"offset"`
	EndOffset int64 `json:"end_offset"`
	Outside   bool  `json:"outside"`
}

// QuotedLine is a line as it stood when it was commented on.
type QuotedLine struct {
	Line int64  `json:"line"`
	Kind string `json:"kind"` // added, deleted or context
	Text string `json:"text"`
}

// The kinds of author.
const (
	AuthorOwner = "owner"
	AuthorGuest = "guest"
	AuthorAgent = "agent"
)

// Author wrote a comment.
type Author struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// Attachment is a stored file.
type Attachment struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	MIMEType string `json:"mime_type"`
	Size     int64  `json:"size"`
	URL      string `json:"url"`
	// Image is set where the bytes are a raster image, which a page may show.
	Image bool `json:"image"`
}

// StoredAttachment is an attachment with what is never sent. It lacks its URL.
type StoredAttachment struct {
	Attachment
	Blob string
	// Comment is the id of the comment that names it, once there is one.
	Comment string
}

// InlineAttachment is a file within a message.
type InlineAttachment struct {
	Name       string `json:"name"`
	MIMEType   string `json:"mime_type"`
	DataBase64 string `json:"data_base64"`
}

// Comment is one message. A thread has the id of its first.
type Comment struct {
	ID     string `json:"id"`
	Thread string `json:"thread"`
	Author Author `json:"author"`
	// Version rises with each edit.
	Version int64  `json:"version"`
	Mine    bool   `json:"mine"` // the caller wrote it
	Body    string `json:"body"` // Markdown
	// HTML is Body, rendered safely.
	HTML        string       `json:"html"`
	State       CommentState `json:"state"`
	Attachments []Attachment `json:"attachments"`
	CreatedAt   time.Time    `json:"created_at"`
	EditedAt    *time.Time   `json:"edited_at"`
	// Deleted marks a first comment that was deleted and stays, empty, for its replies.
	Deleted bool `json:"deleted"`
	// Verdict is set for the comment that ended a review.
	Verdict Verdict `json:"verdict,omitempty"`
}

// StoredComment is a comment with its author's id, which is never sent. It lacks Mine, HTML and its attachments' URLs.
type StoredComment struct {
	Comment
	AuthorID string
}

// Scope is where comments belong: one agent's work in a room, or a series.
type Scope struct {
	Room, Agent string
	// Repository is nil for all of the agent's.
	Repository *string
	Series     string
}

// Key is a name for the scope that gives none of its names away.
func (s Scope) Key() string {
	names := []string{s.Series, s.Room, s.Agent}
	if s.Repository != nil {
		names = append(names, *s.Repository)
	}
	return Hash(strings.Join(names, "\x00"))
}

// ImportRecord says what became of a comment or a resolution in a comments file.
type ImportRecord struct {
	// Source is its id in the file, and Revision the latest that was imported.
	Source   string `json:"source"`
	Revision int64  `json:"revision"`
	// Comment is the comment that it made, or the thread that it resolved.
	Comment string `json:"comment"`
}

// ThreadCounts counts what needs attention among the threads begun in a turn.
type ThreadCounts struct {
	// Open counts the unresolved threads, and Held the comments that wait for the owner to forward them.
	Open, Held int
}

// WaitingComment is a comment in a person's inbox: a guest's that is held, or an agent's last word in a thread.
type WaitingComment struct {
	Comment
	// Turn is the review in which its thread was begun, and Origin where.
	Turn   Review
	Origin Location
}

// Thread is a comment and its replies, as seen from one view of one review.
type Thread struct {
	ID string `json:"id"`
	// Review and Origin say where it was begun.
	Review string       `json:"review"`
	Origin Location     `json:"origin"`
	Quote  []QuotedLine `json:"quote"`
	// Commit is set if it was begun on one commit of a range, whose lines Origin then counts.
	Commit string `json:"commit,omitempty"`
	// Place is nil for a thread on the whole review, and for one that is not in this view.
	Place *Place `json:"place"`
	// Outdated says that the quoted lines no longer stand in the code. A Place is where they were replaced.
	Outdated bool      `json:"outdated"`
	Resolved bool      `json:"resolved"`
	Comments []Comment `json:"comments"`
}

// Where returns the thread's place in this view, or else where it was begun.
func (t Thread) Where() Location {
	if t.Place != nil {
		return t.Place.Location
	}
	return t.Origin
}

// Threads is one page of threads, oldest first.
type Threads struct {
	Threads    []Thread `json:"threads"`
	Total      int      `json:"total"`
	NextCursor *string  `json:"next_cursor"`
}

// NewComment begins a thread at a location, or replies.
type NewComment struct {
	Location
	ReplyTo string `json:"reply_to"` // a thread, or any comment in it
	Body    string `json:"body"`
	// Attachments are the ids of files that the caller has uploaded to this review.
	Attachments []string `json:"attachments"`
}

// CreatedComment is a comment with the location of its thread.
type CreatedComment struct {
	Comment
	Location
}

// CommentChange holds the fields to change.
type CommentChange struct {
	Body        *string   `json:"body"`
	Attachments *[]string `json:"attachments"`
}

// Sending says when a batch reaches the agent. Empty means now.
type Sending struct {
	When string `json:"when"`
	// Version, if set, forwards a comment only as the owner has read it.
	Version int64 `json:"version,omitempty"`
	// Drafts, if set, sends only if the caller has just so many.
	Drafts *int `json:"drafts,omitempty"`
}

// Declining names the version of a comment that the owner has read. 0 means any.
type Declining struct {
	Version int64 `json:"version"`
}

// Sent is the reply to a send.
type Sent struct {
	Count int          `json:"count"`
	State CommentState `json:"state"`
}
