// Package patterns analyses a patch for repeated edits, moved code and places to read first. It stores the
// result as tables, and reads those a few blocks at a time. docs/engine.md describes the JSON that it gives.
package patterns

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
	"github.com/quire-review/quire/shared/internal/hints"
	"github.com/quire-review/quire/shared/internal/moves"
	"github.com/quire-review/quire/shared/internal/reduce"
	"github.com/quire-review/quire/shared/traits"
)

// maxEdits keeps the tables within the memory of one engine.
const maxEdits = 8_000_000

// Analyser analyses one view in short steps. Its zero value stands at the start.
type Analyser struct {
	walk   walk
	tally  *tally
	rows   int64
	result *io.SectionReader
}

// A walk feeds every edit to the three finders.
type walk struct {
	walker  edits.Walker
	grouper reduce.Grouper
	moves   moves.Finder
	hints   hints.Finder
	done    bool

	files     int
	generated []bool // by file; it trails the walk, whose visitors may not read
	edits     int
	lines     []byte // each edit's line, as a varint of the difference from the last
	lastLine  int64
	line      int64
	adds      bool // line is one of the new file
}

// Rows returns how many rows of the patch have been read.
func (a *Analyser) Rows() int64 { return a.rows }

// Result returns the section that holds the analysis, or nil until a step has finished it.
func (a *Analyser) Result() *io.SectionReader { return a.result }

// Step does a bounded part of the work. After a read has failed it can be called again. source is nil for a
// patch that is in no archive.
func (a *Analyser) Step(source *archive.Archive, view string, patch *diff.Patch) (err error) {
	switch w := &a.walk; {
	case a.result != nil:
	case a.tally != nil:
		if a.result, err = a.tally.step(patch); a.result != nil {
			a.tally = nil
		}
	case len(w.generated) < w.files:
		err = w.classify(source, view, patch)
	case !w.done:
		w.done, err = w.walker.Step(patch, edits.Visitor{File: w.file, Edit: w.edit, Context: w.grouper.Context})
		if a.rows = w.walker.Row(); w.edits > maxEdits {
			return fmt.Errorf("%w: the limit for finding patterns is %d million edits", diff.ErrTooLarge, maxEdits/1_000_000)
		}
	case w.moves.Step():
		a.tally, a.walk = newTally(w), walk{}
	}
	return err
}

func (w *walk) file(file *diff.File) {
	w.files++
	w.moves.File(file)
	w.hints.File(file)
}

func (w *walk) edit(e *edits.Edit) {
	w.grouper.Add(e)
	w.moves.Edit(e)
	w.hints.Edit(e)
	if e.First {
		if w.line, w.adds = 0, false; len(e.Deleted) > 0 {
			w.line = e.Deleted[0].Number
		}
	}
	if !w.adds && len(e.Added) > 0 {
		w.line, w.adds = e.Added[0].Number, true
	}
	if e.Last {
		w.lines, w.lastLine = binary.AppendVarint(w.lines, w.line-w.lastLine), w.line
		w.edits++
	}
}

// classify finds out which of the files just walked over are generated, while their frames are still cached.
func (w *walk) classify(source *archive.Archive, view string, patch *diff.Patch) error {
	const filesPerStep = 64 // each may need a frame of the contents
	for end := min(w.files, len(w.generated)+filesPerStep); len(w.generated) < end; {
		file, err := patch.File(len(w.generated))
		if err != nil {
			return err
		}
		found, err := traits.Of(source, view, patch, &file)
		if err != nil {
			return err
		}
		w.generated = append(w.generated, found.Fold != "")
	}
	return nil
}
