package model

import (
	"net/url"
	"strings"
	"time"
)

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
	Outline
}

// Outline is what a card says of the archive. It outlives a purge.
type Outline struct {
	Title string   `json:"title"`
	Notes []string `json:"notes"`
	// Views has the default view first.
	Views []View `json:"views"`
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

// View totals one view of a review.
type View struct {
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
func (o *Outline) Workspace() View { return o.Views[len(o.Views)-1] }

// Reviews is one page of reviews, newest first.
type Reviews struct {
	Reviews    []Review `json:"reviews"`
	NextCursor *string  `json:"next_cursor"`
}

// Publication says where a review goes. What it leaves empty is taken from the archive, if that says.
type Publication struct {
	Room           string `json:"room"`
	Agent          string `json:"agent"`
	Repository     string `json:"repository"`
	Summary        string `json:"summary"`
	IdempotencyKey string `json:"idempotency_key"`
}

// Published is the reply to a publish.
type Published struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

// UploadRequest begins or resumes an upload in parts. It needs an idempotency key.
type UploadRequest struct {
	Publication
	SHA256 string `json:"sha256"` // of all parts together, in hex
	Parts  int    `json:"parts"`
}

// Upload is the state of an upload in parts.
type Upload struct {
	ID string `json:"id"`
	UploadRequest
	Received  []int      `json:"received"` // the parts that are stored, from 0
	UpdatedAt time.Time  `json:"updated_at"`
	Review    *Published `json:"review"` // set once it is complete
}

// ReviewPath returns the path of a review's page.
func ReviewPath(id string) string { return "/reviews/" + url.PathEscape(id) }

// RoomPath returns the path of a room's page.
func RoomPath(room string) string {
	return "/r/" + strings.ReplaceAll(url.PathEscape(room), "%2F", "/")
}

// CompositePath returns the path and query of a composite's page.
func CompositePath(room, name string) string {
	return RoomPath(room) + "?tab=workspace&composite=" + url.QueryEscape(name)
}
