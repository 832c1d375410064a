// Package diff indexes a unified diff in one streaming pass, so that any row of it can later be found
// without reading what comes before.
package diff

// Status says what happened to a file.
type Status string

// The statuses of a file. Untracked and Unknown occur only for files that are listed without a change.
const (
	Added       Status = "added"
	Modified    Status = "modified"
	Deleted     Status = "deleted"
	Renamed     Status = "renamed"
	Copied      Status = "copied"
	TypeChanged Status = "typechange"
	Untracked   Status = "untracked"
	Unknown     Status = "unknown"
)

// File is one entry of a patch. Paths hold the bytes that the patch has, which may not be UTF-8.
type File struct {
	Index        int    `json:"index"` // position in the patch, from 0
	Path         string `json:"path"`
	PreviousPath string `json:"previous_path"` // set for renames and copies
	Status       Status `json:"status"`
	Additions    int64  `json:"additions"`
	Deletions    int64  `json:"deletions"`
	Binary       bool   `json:"binary"`
	OldMode      string `json:"old_mode"` // octal as git writes it; empty when the patch does not say
	NewMode      string `json:"new_mode"`

	// Blobs identifies the two sides of a binary file, where git has named them.
	Blobs string `json:"-"`

	// Omitted is the reason why the patch holds no change for this file. It is empty for a file that it does hold.
	Omitted string `json:"omitted"`
	// Warning is the first fault found in this file's part of the patch.
	Warning string `json:"warning"`
	// Commit is set on the first file of each commit in a series.
	Commit *Commit `json:"commit"`

	Rows          int64 `json:"rows"`
	FirstRow      int64 `json:"first_row"` // rows in all earlier files
	SplitRows     int64 `json:"split_rows"`
	FirstSplitRow int64 `json:"first_split_row"`
	LastLine      int64 `json:"last_line"` // the highest line number on either side
}

// Commit describes one commit of a log or a series of mails.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	Date    string `json:"date"`
}

// Summary totals a patch.
type Summary struct {
	Bytes   int64 `json:"bytes"`
	Files   int   `json:"files"`
	Omitted int   `json:"omitted"` // how many of Files are listed without their change
	// Appended is how many of the omitted files were given beside the patch. They come last.
	Appended  int      `json:"-"`
	Commits   int      `json:"commits"`
	Additions int64    `json:"additions"`
	Deletions int64    `json:"deletions"`
	Rows      int64    `json:"rows"`
	SplitRows int64    `json:"split_rows"`
	Warnings  []string `json:"warnings"`
}

// Kind says what a row is.
type Kind uint8

// The kinds of row.
const (
	KindHunk Kind = iota
	KindContext
	KindAdded
	KindDeleted
	KindMetadata
)

var kindNames = [...]string{"hunk", "context", "added", "deleted", "metadata"}

// String returns the name that pages and row HTML use.
func (k Kind) String() string { return kindNames[k] }

// HasBefore reports whether a row of this kind is a line of the old file.
func (k Kind) HasBefore() bool { return k == KindContext || k == KindDeleted }

// HasAfter reports whether a row of this kind is a line of the new file.
func (k Kind) HasAfter() bool { return k == KindContext || k == KindAdded }
