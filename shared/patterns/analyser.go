// Package patterns analyses a patch for formatting, repeated edits, moved code and places to read first. It stores the
// result as tables, and reads those a few blocks at a time. docs/internals/engine.md describes the JSON that it gives.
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

// batchWeight is about 100 MiB of memory, and a giant patch gets half. A batch may take a quarter more to reach the
// end of the patch, since a small last one would have too few places for its rules. Only tests change it.
var batchWeight = 6 << 20

// Analyser analyses one view in short steps. Its zero value stands at the start.
type Analyser struct {
	// Start, if set, starts some work beside the caller's, and returns a function that waits for it. Each batch of a
	// large patch is then judged while the next is read. The result is the same.
	Start func(work func()) (wait func())

	walker   edits.Walker
	gatherer folding.Gatherer
	hints    hints.Finder
	// midStep says that a read has failed. The walk goes on first, so that no batch depends on when bytes arrive.
	walked, midStep bool
	edits           int

	loader   loader
	batch    *folding.Batch
	batchRow int64 // the row at which it starts
	// judging is the batch before it. Until that is done, nothing else may touch the tally.
	judging *judgement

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
	case a.judging != nil && a.judging.wait == nil && a.judging.batch != nil:
		a.judging.step()
	case a.midStep:
		return a.walk(patch)
	case a.loader.ready:
		a.gatherer.Done = a.loader.handOver(a.gatherer.Done, a.batch)
	case len(a.batch.Parts) > 0 && (a.walked && len(a.gatherer.Done) == 0 || a.isFull(patch)):
		a.startJudging()
	case len(a.gatherer.Done) > 0:
		return a.loader.load(source, view, patch, a.gatherer.Done)
	case !a.walked:
		return a.walk(patch)
	default:
		a.awaitJudging()
		a.result, a.tally = a.tally.finish(a.hints.Result()), nil
	}
	return nil
}

func (a *Analyser) walk(patch *diff.Patch) (err error) {
	a.walked, err = a.walker.Step(patch, edits.Visitor{File: a.file, Edit: a.edit, Context: a.context})
	a.midStep = err != nil
	if a.walked {
		a.gatherer.End()
		a.hints.End()
	}
	if a.edits > maxEdits {
		return fmt.Errorf("%w: the limit for finding patterns is %d million edits",
			diff.ErrTooLarge, maxEdits/1_000_000)
	}
	return err
}

func (a *Analyser) file(file *diff.File) {
	a.gatherer.File(file)
	a.hints.File(file)
}

func (a *Analyser) context(offset int64, row *diff.Row) {
	a.gatherer.Context(offset, row)
	a.hints.Context(row)
}

func (a *Analyser) edit(e *edits.Edit) {
	a.gatherer.Edit(e)
	a.hints.Edit(e)
	if e.Last {
		a.edits++
	}
}

func (a *Analyser) isFull(patch *diff.Patch) bool {
	limit := batchWeight
	if patch.Summary.Bytes > giantPatch {
		limit /= 2
	}
	if nearlyDone := 4*(patch.Summary.Rows-a.Rows()) < a.Rows()-a.batchRow; nearlyDone {
		limit += limit / 4
	}
	return a.batch.Weight >= limit
}
