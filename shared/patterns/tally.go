package patterns

import (
	"encoding/binary"
	"io"
	"runtime"
	"slices"
	"strconv"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/hints"
	"github.com/quire-review/quire/shared/internal/moves"
	"github.com/quire-review/quire/shared/internal/reduce"
	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
	"github.com/quire-review/quire/shared/traits"
)

const (
	recordsPerStep = 1 << 16
	manyEdits      = 1 << 20
	// fileWork is what reading a file's record costs, in edits.
	fileWork = 16
	// maxFilePatterns keeps a block of remainders small. Ticks do not cover a file with more.
	maxFilePatterns = 256
)

// A tally goes over what a walk found, file by file, and writes the tables.
type tally struct {
	grouping  *reduce.Result
	layers    layers
	generated []bool
	lines     []byte
	line      int64

	// shown marks the patterns with an edit outside generated files, whose example must therefore stay open.
	shown  []bool
	survey reduce.Cursor
	cursor reduce.Cursor
	next   reduce.Grouped
	more   bool

	files   int // how many are done
	file    *fileTally
	summary summary
	folders folderTree

	patterns     []pattern
	places       []int32         // positions of edits, by pattern
	placed       int             // how many of them are in placeList
	near         map[int][]int32 // positions of unique edits, by the pattern that they nearly match
	edits        *table.Builder[edit]
	unique, left *table.Builder[int64]
	placeList    *table.Builder[int64]
	remainders   *table.Builder[remainder]
	parts        diff.Parts
}

type fileTally struct {
	diff.File
	lines    lineTotals
	hinted   bool // as a whole
	open     bool // and so are all its edits
	loose    bool // it has an edit that no tick covers
	patterns []int64
}

// newTally uses up the walk.
func newTally(w *walk) *tally {
	moved := w.moves.Result()
	hinted := w.hints.Result(moved.Moves)
	w.moves, w.hints = moves.Finder{}, hints.Finder{}
	if w.edits > manyEdits {
		runtime.GC() // an engine's memory never shrinks, so the tables must take the place of the search for moves
	}
	t := &tally{
		grouping: w.grouper.Finish(), generated: w.generated, lines: w.lines, summary: summary{rules: rules}, near: map[int][]int32{},
		edits: table.NewBuilder(editTable), unique: table.NewBuilder(uniqueTable), left: table.NewBuilder(leftTable),
		placeList: table.NewBuilder(placeTable), remainders: table.NewBuilder(remainderTable),
	}
	t.noteLimits()
	t.storeLayers(moved, hinted)
	var places int64
	t.patterns, t.shown = make([]pattern, len(t.grouping.Patterns)), make([]bool, len(t.grouping.Patterns))
	for i := range t.patterns {
		p := &t.grouping.Patterns[i]
		t.patterns[i] = pattern{id: string(p.ID[:]), label: p.Label, kind: int64(p.Kind), files: p.Files, lines: p.Deletions + p.Additions, firstPlace: places}
		places += p.Count
	}
	t.places, t.survey, t.cursor = make([]int32, places), t.grouping.Cursor(), t.grouping.Cursor()
	t.next, t.more = t.cursor.Next()
	return t
}

func (t *tally) noteLimits() {
	if n := t.grouping.Uncompared; n > 0 {
		t.summary.limits = append(t.summary.limits, "Edits that count as unique because they were too large or too varied to compare: "+strconv.FormatInt(n, 10)+".")
	}
}

// step returns the section once it is whole.
func (t *tally) step(patch *diff.Patch) (*io.SectionReader, error) {
	for work := 0; work < recordsPerStep; work++ {
		if e, ok := t.survey.Next(); ok {
			if e.Pattern != reduce.None && !t.generated[e.File] {
				t.shown[e.Pattern] = true
			}
			continue
		}
		switch {
		case t.file != nil && t.more && t.next.File == t.files:
			t.addEdit(&t.next)
			t.next, t.more = t.cursor.Next()
		case t.file != nil:
			t.endFile()
		case t.files < patch.Summary.Files:
			file, err := patch.File(t.files)
			if err != nil {
				return nil, err
			}
			t.file = &fileTally{File: file, hinted: t.layers.takeHints(spot{int64(t.files), 0})}
			// That a lockfile has changed is worth a hint, but its lines are no more readable for that.
			t.file.open = t.file.hinted && traits.FoldByName(file.Path) != traits.Lockfile
			work += fileWork
		case t.placed < len(t.places):
			t.placeList.Add(int64(t.places[t.placed]))
			t.placed++
		default:
			return t.finish(), nil
		}
	}
	t.edits.Drain(t.emit)
	t.placeList.Drain(t.emit)
	return nil, nil
}

func (t *tally) addEdit(g *reduce.Grouped) {
	step, size := binary.Varint(t.lines)
	t.line, t.lines = t.line+step, t.lines[size:]
	e := edit{spot: spot{int64(g.File), g.Offset}, rows: g.Rows, deleted: g.Deletions, added: g.Additions, line: t.line, pattern: int64(g.Near + 1)}
	last := spot{e.file, e.offset + e.rows - 1}
	e.moved = t.layers.takeMoved(last)
	if t.generated[g.File] {
		e.flags |= isGenerated
	}
	if t.layers.takeHints(spot{last.file, last.offset + 1}) || t.file.open {
		e.flags |= isHinted | staysOpen
	}
	if g.Pattern != reduce.None {
		t.addToPattern(&e, g.Pattern)
	} else if g.Near != reduce.None {
		t.near[g.Near] = append(t.near[g.Near], int32(t.summary.edits))
	}
	lines := e.totals()
	if !e.is(inPattern) {
		t.unique.Add(t.summary.edits)
		if t.summary.unique++; lines.left > 0 {
			t.left.Add(t.summary.edits)
		}
	}
	t.file.loose = t.file.loose || !e.is(inPattern) || e.is(isHinted)
	t.file.lines.add(&lines)
	t.edits.Add(e)
	t.summary.edits++
}

func (t *tally) addToPattern(e *edit, index int) {
	found, p := &t.grouping.Patterns[index], &t.patterns[index]
	e.flags, e.pattern = e.flags|inPattern, int64(index+1)
	if found.Kind == reduce.SignificantWhitespace && !e.is(isGenerated) {
		e.flags |= staysOpen
	}
	if e.spot == (spot{int64(found.Example.File), found.Example.Offset}) {
		if e.flags |= isExample; t.shown[index] {
			e.flags |= staysOpen
		}
		p.example, p.path = *e, t.file.Path
	}
	t.places[p.firstPlace+p.count] = int32(t.summary.edits)
	p.count++
	if f := t.file; !f.loose {
		if at, known := slices.BinarySearch(f.patterns, int64(index)); !known {
			f.patterns = slices.Insert(f.patterns, at, int64(index))
			f.loose = len(f.patterns) > maxFilePatterns
		}
	}
}

func (t *tally) endFile() {
	f := t.file
	// No example shows these, so the file is never wholly folded or ticked.
	beyondEdits := f.hinted || f.lines.all() == 0 || f.PreviousPath != "" || f.Warning != "" || f.Binary ||
		f.OldMode != f.NewMode && f.OldMode != "" && f.NewMode != ""
	r := remainder{read: beyondEdits || f.lines.left > 0, left: f.lines.left, folded: f.lines.all() - f.lines.left}
	if !beyondEdits && !f.loose {
		r.patterns = f.patterns
	}
	if r.read {
		t.summary.filesLeft++
	}
	t.remainders.Add(r)
	t.summary.lines.add(&f.lines)
	t.folders.add(f.Path, f.Index, &f.lines)
	t.file, t.files = nil, t.files+1
}

func (t *tally) finish() *io.SectionReader {
	t.edits.Finish(t.emit)
	t.unique.Finish(t.emit)
	t.left.Finish(t.emit)
	t.placeList.Finish(t.emit)
	t.remainders.Finish(t.emit)
	t.storeNear()
	store(patternTable, t.patterns, t.emit)
	store(folderTable, t.folders.list(), t.emit)
	if t.folders.full {
		t.summary.limits = append(t.summary.limits, "The map has "+strconv.Itoa(maxFolders)+" folders at most. The others count in a folder above them.")
	}
	t.summary.patterns = int64(len(t.patterns))
	t.emit(summaryTag, wire.Encode(nil, t.summary.code))
	return join(t.parts)
}

func (t *tally) storeNear() {
	list, listed := table.NewBuilder(nearTable), int64(0)
	for i := range t.patterns {
		p := &t.patterns[i]
		p.firstNear, p.near = listed, int64(len(t.near[i]))
		listed += p.near
		for _, position := range t.near[i] {
			list.Add(int64(position))
		}
	}
	list.Finish(t.emit)
}

func (t *tally) emit(tag string, data []byte) {
	t.parts = append(t.parts, diff.Part{Tag: tag, Data: data})
}

func store[T any](layout *table.Layout[T], records []T, emit func(tag string, data []byte)) {
	builder := table.NewBuilder(layout)
	for i := range records {
		builder.Add(records[i])
	}
	builder.Finish(emit)
}
