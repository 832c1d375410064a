// Package moves finds blocks of lines that a patch deletes in one place and adds in another.
package moves

import (
	"cmp"
	"fmt"
	"hash/maphash"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/reduce"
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
type Finder struct {
	// seed is random so that nobody can write a line that passes for another. No result depends on its value.
	seed           maphash.Seed
	commit         uint64
	file           int32
	strict         bool
	deleted, added side

	search  search
	moves   []Move
	changed int // rows in all Changed lists
	full    bool
}

// File starts a file.
func (f *Finder) File(file *diff.File) {
	if f.seed == (maphash.Seed{}) {
		f.seed = maphash.MakeSeed()
	}
	if file.Commit != nil {
		f.commit++
	}
	f.file = int32(file.Index)
	f.strict = reduce.IndentationMatters(file.Path) || file.PreviousPath != "" && reduce.IndentationMatters(file.PreviousPath)
	f.deleted.startFile()
	f.added.startFile()
}

// Edit takes an edit, or a piece of one.
func (f *Finder) Edit(edit *edits.Edit) {
	// A few lines replaced one for one were edited where they stand, even if their like turns up elsewhere.
	replaced := len(edit.Deleted) == len(edit.Added) && len(edit.Added) < largeLines
	f.take(&f.deleted, edit.Deleted, edit.Whole() && (replaced || len(edit.Deleted) < minLines))
	f.take(&f.added, edit.Added, edit.Whole() && (replaced || len(edit.Added) < minLines))
}

// Result is complete once Step is done.
func (f *Finder) Result() Result {
	order.Sort(f.moves, func(a, b Move) int {
		return cmp.Or(cmp.Compare(a.To.File, b.To.File), cmp.Compare(a.To.Offset, b.To.Offset))
	})
	result := Result{Moves: f.moves}
	if missed := f.deleted.missed + f.added.missed; missed > 0 && f.deleted.count > 0 && f.added.count > 0 {
		result.Limits = append(result.Limits, fmt.Sprintf("The last %d changed lines were not searched for moved code.", missed))
	}
	if f.full {
		result.Limits = append(result.Limits, fmt.Sprintf("The search for moved code stopped after %d blocks.", len(f.moves)))
	}
	return result
}
