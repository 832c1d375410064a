// Package patterns analyses a patch for formatting, repeated edits, moved code and places to read first. It stores the
// result as tables, and reads those a few blocks at a time. docs/engine.md describes the JSON that it gives.
package patterns

import (
	"fmt"
	"io"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
	"github.com/quire-review/quire/shared/internal/folding"
	"github.com/quire-review/quire/shared/internal/hints"
)

// maxEdits keeps the tables within the memory of one engine.
const maxEdits = 8_000_000

// batchWeight is about 60 MiB of memory. A batch may take a quarter more to reach the end of the patch, since a small
// last one would have too few places for its rules. Only tests change it.
var batchWeight = 6 << 20

// Analyser analyses one view in short steps. Its zero value stands at the start.
type Analyser struct {
	walker   edits.Walker
	gatherer folding.Gatherer
	hints    hints.Finder
	walked   bool
	edits    int

	loader loader
	batch  *folding.Batch
	// batchRow is the row at which the batch starts. searched says that it is full, and its moves are known.
	batchRow int64
	searched bool

	tally  *tally
	result *io.SectionReader
}

// Rows returns how many rows of the patch have been read.
func (a *Analyser) Rows() int64 { return a.walker.Row() }

// Result returns the section that holds the analysis, or nil until a step has finished it.
func (a *Analyser) Result() *io.SectionReader { return a.result }

// Step does a bounded part of the work. After a read has failed it can be called again. source is nil for a
// patch that is in no archive.
func (a *Analyser) Step(source *archive.Archive, view string, patch *diff.Patch) error {
	if a.tally == nil && a.result == nil {
		a.tally, a.batch = newTally(), new(folding.Batch)
	}
	switch {
	case a.result != nil:
	case a.searched:
		a.decide()
	case a.loader.ready:
		a.gatherer.Done = a.loader.handOver(a.gatherer.Done, a.batch)
	case len(a.batch.Parts) > 0 && (a.walked && len(a.gatherer.Done) == 0 || a.isFull(patch)):
		a.tally.movesCut = !a.batch.FindMoves() || a.tally.movesCut
		a.searched = true
	case len(a.gatherer.Done) > 0:
		return a.loader.load(source, view, patch, a.gatherer.Done)
	case !a.walked:
		return a.walk(patch)
	default:
		a.result, a.tally = a.tally.finish(a.hints.Result()), nil
	}
	return nil
}

func (a *Analyser) walk(patch *diff.Patch) (err error) {
	a.walked, err = a.walker.Step(patch, edits.Visitor{File: a.file, Edit: a.edit, Context: a.gatherer.Context})
	if a.walked {
		a.gatherer.End()
	}
	if a.edits > maxEdits {
		return fmt.Errorf("%w: the limit for finding patterns is %d million edits", diff.ErrTooLarge, maxEdits/1_000_000)
	}
	return err
}

func (a *Analyser) file(file *diff.File) {
	a.gatherer.File(file)
	a.hints.File(file)
}

func (a *Analyser) edit(e *edits.Edit) {
	a.gatherer.Edit(e)
	a.hints.Edit(e)
	if e.Last {
		a.edits++
	}
}

func (a *Analyser) isFull(patch *diff.Patch) bool {
	nearlyDone := 4*(patch.Summary.Rows-a.Rows()) < a.Rows()-a.batchRow
	return a.batch.Weight >= batchWeight && (!nearlyDone || a.batch.Weight >= 2*batchWeight)
}

func (a *Analyser) decide() {
	outcome := a.batch.Decide(&a.hints, a.tally.patterns.has)
	for _, m := range outcome.Moves {
		if changed := m.To.Changed; len(changed) > 0 {
			a.hints.EditedMove(hints.Place{File: m.To.File, Offset: changed[0]}, max(len(changed), len(m.From.Changed)), false)
		} else if dropped := m.From.Changed; len(dropped) > 0 {
			a.hints.EditedMove(hints.Place{File: m.From.File, Offset: dropped[0]}, len(dropped), true)
		}
	}
	a.tally.add(a.batch.Parts, outcome)
	a.batch, a.batchRow, a.searched = new(folding.Batch), a.Rows(), false
}
