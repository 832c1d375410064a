package model

import "time"

// The statuses of a review. A deleted one is never sent.
const (
	StatusReady   = "ready"
	StatusPurged  = "purged"
	StatusDeleted = "deleted"
)

// Review is the card of one review. One that quire view keeps has no room.
type Review struct {
	ID         string    `json:"id"`
	URL        string    `json:"url"`
	Room       string    `json:"room"`
	Agent      string    `json:"agent"`
	Repository string    `json:"repository"`
	Summary    string    `json:"summary"`
	CreatedAt  time.Time `json:"created_at"`
	Status     string    `json:"status"`
	Seen       bool      `json:"seen"` // by the caller
	// ThreadCount counts the threads begun in it. It is set only where the owner asks for this one review.
	ThreadCount int `json:"thread_count,omitempty"`
	// Series and Revision are set for a review without a room. One that is derived from a revision has no number.
	Series   string `json:"series,omitempty"`
	Revision int64  `json:"revision,omitempty"`
	// Verdicts are those that stood at this turn or revision. Only replies that are about cards have them.
	Verdicts []GivenVerdict `json:"verdicts,omitempty"`
	Outline
}

// IsDerived reports whether a review was made from a turn or a revision, as a comparison is.
func (r Review) IsDerived() bool { return r.Agent == "" && r.Revision == 0 }

// CheckContents says why a review with a status has no archive, if it has none.
func CheckContents(status string) error {
	switch status {
	case StatusDeleted:
		return ErrDeleted
	case StatusPurged:
		return ErrPurged
	}
	return nil
}

// Scope returns where the comments of a turn belong.
func (r Review) Scope() Scope {
	if r.Room == "" {
		return Scope{Series: r.Series}
	}
	return Scope{Room: r.Room, Agent: r.Agent, Repository: &r.Repository}
}

// WorkspaceKey names the workspace of a turn.
func (r Review) WorkspaceKey() WorkspaceKey {
	return WorkspaceKey{Room: r.Room, Agent: r.Agent, Repository: r.Repository}
}

// StoredReview is a card with what is never sent.
type StoredReview struct {
	Review
	Sequence int64
	// Blob is the key of the archive, and empty once that is purged or deleted.
	Blob string
	Size int64
	// Fingerprint identifies the content, for comparing under an idempotency key.
	Fingerprint string
}

// ReviewFilter picks reviews that are in a room and not deleted.
type ReviewFilter struct {
	// Room is empty for all of the caller's rooms that are not archived.
	Room string
	// Agent and Repository are nil for any.
	Agent, Repository *string
	Unseen            bool
	// After leaves out reviews up to that sequence number.
	After  int64
	Cursor string
	Limit  int
}

// Outline is what a card says of the archive. It outlives a purge.
type Outline struct {
	Title string   `json:"title"`
	Notes []string `json:"notes"`
	// Views has the default view first.
	Views []ViewTotals `json:"views"`
	// FirstFiles begins the file list of the default view.
	FirstFiles []ListedFile `json:"first_files"`
}

// ListedFile is a file as the files command and route give it.
type ListedFile struct {
	Path         string  `json:"path"`
	PreviousPath *string `json:"previous_path"`
	Status       string  `json:"status"`
	Additions    int64   `json:"additions"`
	Deletions    int64   `json:"deletions"`
	Binary       bool    `json:"binary"`
	OldMode      string  `json:"old_mode,omitempty"` // the modes are given when they differ
	NewMode      string  `json:"new_mode,omitempty"`
	Omitted      string  `json:"omitted,omitempty"`
	Commit       *Commit `json:"commit,omitempty"`
}

// Commit has the fields of diff.Commit, so that either converts to the other.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	Date    string `json:"date"`
}

// ViewInfo has the fields of archive.View, so that either converts to the other.
type ViewInfo struct {
	Name         string `json:"name"`
	State        string `json:"state"`
	Reason       string `json:"reason"`
	Branch       string `json:"branch"`
	BaseRevision string `json:"base_revision"`
	CapturedAt   string `json:"captured_at"`
	Truncated    bool   `json:"truncated"`
	PreviewOnly  bool   `json:"preview_only"`
	HiddenFiles  int    `json:"hidden_files"`
	Patch        int    `json:"-"`
}

// ViewTotals totals one view of a review.
type ViewTotals struct {
	ViewInfo
	Totals
	Omitted  int `json:"omitted"`
	Warnings int `json:"warnings"`
}

// Totals sizes a change.
type Totals struct {
	Files     int   `json:"files"`
	Additions int64 `json:"additions"`
	Deletions int64 `json:"deletions"`
}

// Workspace returns the view of everything since the base revision, or the only view.
func (o *Outline) Workspace() ViewTotals { return o.Views[len(o.Views)-1] }

// Reviews is one page of reviews, newest first.
type Reviews struct {
	Reviews    []Review `json:"reviews"`
	NextCursor *string  `json:"next_cursor"`
}
