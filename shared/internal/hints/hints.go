// Package hints picks, by fixed rules, the places of a patch that a reviewer should read first.
package hints

import (
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
	"github.com/quire-review/quire/shared/internal/moves"
)

// WholeFile is the offset of a hint that is about a file rather than a row.
const WholeFile = -1

// Place is a row of a file, which is always in an edit, or the [WholeFile].
type Place struct {
	File   int
	Offset int64
}

// Hint is one place to read. Its reason is a short phrase that never quotes the patch.
type Hint struct {
	Place
	Rule, Reason string
}

// Result is what a [Finder] found.
type Result struct {
	Hints []Hint // by rule, the most pressing first, and then in patch order
	// Total counts the hints, also those past a rule's cap.
	Total int64
	// Unlisted has the places of the hints past a rule's cap, in no order, so that they too stay unfolded.
	Unlisted []Place
	// Limits has a sentence for each limit that was reached, with the true count.
	Limits []string
}

// Finder is given every file and edit of a walk. Its zero value is ready.
type Finder struct{}

// File starts a file.
func (f *Finder) File(*diff.File) {}

// Edit takes an edit, or a piece of one.
func (f *Finder) Edit(*edits.Edit) {}

// Result ends the search. It is called once, with the moves of the same patch.
func (f *Finder) Result([]moves.Move) Result { return Result{} }
