// Package readable gives a file a second form, for where its rows are hard to read: a notebook by cell, rendered
// Markdown, the changed parts of very long lines, and text in another encoding. All four are the same few blocks.
package readable

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
)

// The kinds of form.
const (
	Notebook  = "notebook"
	Markdown  = "markdown"
	LongLines = "long_lines"
	Decoded   = "decoded"
)

// A Form is the readable form of one file.
type Form struct {
	Path string `json:"path"`
	// Kind is empty for a file of which no form is made.
	Kind string `json:"kind"`
	// Label says how the file is shown. Where it cannot be, Reason says why instead.
	Label  string  `json:"label"`
	Reason string  `json:"reason"`
	Blocks []Block `json:"blocks"`
}

// The types of block.
const (
	typeLine    = "line"  // of source text
	typeProse   = "prose" // rendered Markdown
	typeTitle   = "title"
	typeNote    = "note"
	typeWarning = "warning"
	typeGap     = "gap" // counts what is not shown
	typeImage   = "image"
	typeFold    = "fold"
)

// What became of a block or a part.
const (
	added     = "added"
	deleted   = "deleted"
	changed   = "changed"
	unchanged = "context"
)

// A Block is one row of a form.
type Block struct {
	Type   string `json:"type"`
	Change string `json:"change,omitempty"`
	// Before and After are lines of the file itself, or 0.
	Before int64 `json:"before,omitempty"`
	After  int64 `json:"after,omitempty"`
	// Offset is the raw row that takes a comment on this block, if the patch has one.
	Offset *int64 `json:"offset,omitempty"`
	// Text is for a block without Parts.
	Text  string `json:"text,omitempty"`
	Parts []Part `json:"parts,omitempty"`
	// Excerpt says that Parts are only a piece of the line.
	Excerpt bool `json:"excerpt,omitempty"`
	// Style is how prose is set. Depth counts the lists around it, and Quotes the quotations.
	Style  string `json:"style,omitempty"`
	Depth  int    `json:"depth,omitempty"`
	Quotes int    `json:"quotes,omitempty"`
	// Image is a data URL.
	Image string `json:"image,omitempty"`
	// InFold says that the block belongs to the last fold before it.
	InFold bool `json:"in_fold,omitempty"`

	// Prose stands for more lines after Before and After, and so for all raw rows from firstRow to lastRow.
	moreBefore, moreAfter int64
	firstRow, lastRow     int64
}

// headingLevel is 0 for what is no heading.
func (b *Block) headingLevel() int {
	return slices.Index([]string{"h1", "h2", "h3", "h4", "h5", "h6"}, b.Style) + 1
}

// A Part is a run of text with one look.
type Part struct {
	Text string `json:"text"`
	// Change is set for the words that differ.
	Change string `json:"change,omitempty"`
	// Style has words with spaces between them.
	Style string `json:"style,omitempty"`
}

// styleCount marks a part that is no text of the file, but counts some.
const styleCount = "count"

// A refusal is the reason why a file has no form.
type refusal string

func (r refusal) Error() string { return string(r) }

func refusef(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

func notef(format string, args ...any) Block {
	return Block{Type: typeNote, Text: fmt.Sprintf(format, args...)}
}

// gap counts what is left out since it did not change. It gives no block for none.
func gap(count int, noun string) []Block {
	if count <= 0 {
		return nil
	}
	return []Block{{Type: typeGap, Text: several(count, "unchanged "+noun)}}
}

func several(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return humanize.Comma(int64(count)) + " " + noun + "s"
}

// folded puts blocks in a fold, which holds no other.
func folded(title, change string, blocks []Block) []Block {
	for i := range blocks {
		blocks[i].InFold = true
	}
	return append([]Block{{Type: typeFold, Change: change, Text: title}}, blocks...)
}
