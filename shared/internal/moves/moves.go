// Package moves finds blocks of lines that a patch deletes in one place and adds in another.
package moves

import (
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
)

// End is where a block was or is: adjacent deleted or added rows of one edit. No row is in two ends.
type End struct {
	File int
	// Offset is the first row in its file, and Line that row's line number.
	Offset, Rows, Line int64
	// Changed lists in order the offsets of the rows that the other end does not have. The other rows of the two
	// ends pair up in order, and are equal but for indentation that does not matter.
	Changed []int64
}

// Move is one moved block.
type Move struct{ From, To End }

// Edited returns how many lines were edited, added or dropped inside the block, on the side that has more.
func (m *Move) Edited() int { return max(len(m.From.Changed), len(m.To.Changed)) }

// Result is what a [Finder] found.
type Result struct {
	Moves []Move // in the patch order of To
	// Limits has a sentence for each limit that was reached.
	Limits []string
}

// Finder is given every file and edit of a walk, and then matches them. Its zero value is ready.
type Finder struct{ result Result }

// File starts a file.
func (f *Finder) File(*diff.File) {}

// Edit takes an edit, or a piece of one.
func (f *Finder) Edit(*edits.Edit) {}

// Step does a bounded part of the matching, once the walk is over. It reads nothing.
func (f *Finder) Step() (done bool) { return true }

// Result is complete once Step is done.
func (f *Finder) Result() Result { return f.result }
