// Package edits walks over the edits of a patch in short steps. An edit is a run of deleted rows and the
// added rows that follow it.
package edits

import "github.com/quire-review/quire/shared/diff"

// A piece of an edit ends once it has this many lines or bytes.
const (
	MaxLines = 4096
	MaxBytes = 256 << 10
)

// Line is a deleted or added row. One of more than 64 KiB comes as several lines with one Offset.
type Line struct {
	Text   []byte // without the marker and the LF
	Offset int64  // the row in its file
	Number int64  // in the old file if deleted, in the new one if added
	// From is where Text starts in the row's whole text, which has Size bytes.
	From, Size int64
}

// Whole reports whether the line holds all of its row.
func (l *Line) Whole() bool { return int64(len(l.Text)) == l.Size }

// Edit is an edit, or one piece of a large one. It and its lines are valid only during the visit.
type Edit struct {
	File   *diff.File
	Offset int64 // the first row of the whole edit in its file
	// Rows, Deletions and Additions count the edit from its start to the end of this piece. Rows includes
	// notes such as "\ No newline".
	Rows, Deletions, Additions int64
	Deleted, Added             []Line
	// First and Last mark the pieces at the ends of the edit. Nearly every edit is a single piece.
	First, Last bool
}

// Visitor is called in patch order, exactly once for each thing, also when a step fails and is repeated.
// None may read the patch.
type Visitor struct {
	// File starts each file, also one without rows. The file is valid until the next one starts.
	File func(file *diff.File)
	Edit func(edit *Edit)
	// Context gets the rows outside edits: unchanged lines, hunk headers and notes.
	Context func(offset int64, row *diff.Row)
}
