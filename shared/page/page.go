// Package page reads the rows of an indexed patch a page at a time, by the page rules of letagents.
package page

import "github.com/quire-review/quire/shared/diff"

// The page rules. Text is counted in UTF-16 units.
const (
	MaxRows      = 500
	MaxPageUnits = 128 << 10
	MaxRowUnits  = 4096
)

// Line is one row, or one part of a long row.
type Line struct {
	Kind   diff.Kind
	Offset int64 // the row within its file
	Before int64 // line number in the old file, if Kind.HasBefore
	After  int64 // line number in the new file, if Kind.HasAfter

	SplitOffset int64 // the side-by-side row within its file
	Side        diff.Side
	Skipped     int64 // unchanged lines above a hunk's header, from line After on
	// Partner is the line that stands beside a changed one. Read does not set it.
	Partner *Line
	// Marks says what differs in a changed line. Without them, that follows from the Partner alone.
	Marks *Marks

	Text       []byte // as in the patch, without the marker: it may hold a CR or invalid UTF-8
	TextLength int64  // units in the whole line
	TextOffset int64  // units before Text
	TextEnd    int64  // units up to the end of Text; less than TextLength when the line goes on
}

// Page is a run of rows from one file.
type Page struct {
	Lines    []Line
	Next     int64 // the row that follows, if More
	More     bool
	Included bool // false for a file that is listed without its change
}

// Options picks a page.
type Options struct {
	Offset     int64 // the first row
	TextOffset int64 // units to skip in every row
	Limit      int   // rows at most; 0 means MaxRows
}

func (o Options) limit() int64 {
	if o.Limit > 0 {
		return min(MaxRows, int64(o.Limit))
	}
	return MaxRows
}
