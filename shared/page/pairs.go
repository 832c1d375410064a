package page

import (
	"fmt"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/align"
)

// Pair is one side-by-side row. A side without a line is nil, and a row that takes both sides is in both.
type Pair struct{ Left, Right *Line }

var errUnpaired = fmt.Errorf("%w: its side-by-side rows do not fit its patch", diff.ErrCorrupt)

// ReadAligned returns the side-by-side rows of a file from options.Offset up to end, with alike lines beside each
// other and their Marks. Offsets and options.Limit count rows as the index does, by the longer side of each edit.
// Where that is too few, up to three pairs share one SplitOffset. Long lines end it before options.Limit.
func ReadAligned(patch *diff.Patch, file *diff.File, options Options) (pairs []Pair, end int64, err error) {
	r := reader{patch: patch, file: file, textOffset: options.TextOffset}
	return r.readPairs(options)
}

// ReadPairs is ReadAligned with exactly one pair for each counted row: the lines of an edit pair by position.
func ReadPairs(patch *diff.Patch, file *diff.File, options Options) (pairs []Pair, err error) {
	r := reader{patch: patch, file: file, textOffset: options.TextOffset, byPosition: true}
	pairs, _, err = r.readPairs(options)
	return pairs, err
}

// AlignedOffset returns the counted row on which ReadAligned shows a line that Read gave.
func AlignedOffset(patch *diff.Patch, file *diff.File, line *Line) (int64, error) {
	if line.Side == diff.BothSides {
		return line.SplitOffset, nil
	}
	r := reader{patch: patch, file: file}
	e, err := r.editAt(line.SplitOffset)
	if err != nil {
		return 0, err
	}
	w, err := r.windowOf(e, line.side(), line.Offset)
	if err != nil {
		return 0, err
	}
	return w.splitOffset(w.rowOf(line.side(), line.Offset)), nil
}

// side is the position of a changed line's side in an array of both.
func (l *Line) side() int {
	if l.Side == diff.RightSide {
		return 1
	}
	return 0
}

// A pairList is a page of side-by-side rows in the making.
type pairList struct {
	pairs     []Pair
	next, end int64 // the counted rows that it still lacks
	units     int64
}

func (p *pairList) full() bool { return p.next >= p.end || p.units >= MaxPageUnits }

func (p *pairList) add(left, right *Line) {
	for _, line := range [2]*Line{left, right} {
		if line != nil {
			line.SplitOffset = p.next
			p.units += line.TextEnd - line.TextOffset
		}
	}
	if left != right && left != nil && right != nil {
		left.Partner, right.Partner = right, left
	}
	p.pairs = append(p.pairs, Pair{left, right})
}

func (r *reader) readPairs(options Options) ([]Pair, int64, error) {
	first := max(options.Offset, 0)
	list := pairList{next: first, end: min(first+options.limit(), r.file.SplitRows)}
	for !list.full() {
		before := list.next
		if err := r.addFromNext(&list); err != nil {
			return nil, 0, err
		}
		if list.next == before {
			return nil, 0, errUnpaired
		}
	}
	return list.pairs, list.next, nil
}

// addFromNext adds a run of rows, or the rest of one window.
func (r *reader) addFromNext(list *pairList) error {
	e, err := r.editAt(list.next)
	if err != nil {
		return err
	}
	if e.sides[0].count+e.sides[1].count == 0 {
		run, err := r.read(e.sides[0].start, 2*(list.end-list.next))
		if err != nil {
			return err
		}
		return r.addRun(list, run)
	}
	w, err := r.windowAt(e, list.next)
	if err != nil {
		return err
	}
	return r.addWindow(list, w)
}

// addRun adds rows that start on both sides. It stops at an edit that may go on after them.
func (r *reader) addRun(list *pairList, run Page) error {
	lines := run.Lines
	for len(lines) > 0 && !list.full() && lines[0].SplitOffset == list.next {
		left, right := leadingEdit(lines)
		size := len(left) + len(right)
		if size == 0 {
			list.add(&lines[0], &lines[0])
			list.next++
			lines = lines[1:]
			continue
		}
		lines = lines[size:]
		if len(lines) == 0 && run.More {
			return nil
		}
		w := r.windowOfPage(left, right)
		if w == nil {
			return nil
		}
		if err := r.addWindow(list, w); err != nil {
			return err
		}
	}
	return nil
}

// leadingEdit returns the left and the right lines with which lines start.
func leadingEdit(lines []Line) (left, right []Line) {
	middle := 0
	for middle < len(lines) && lines[middle].Side == diff.LeftSide {
		middle++
	}
	end := middle
	for end < len(lines) && lines[end].Side == diff.RightSide {
		end++
	}
	return lines[:middle], lines[middle:end]
}

// addWindow adds whole counted rows of a window, as far as the list has room and their lines could be read.
func (r *reader) addWindow(list *pairList, w *window) error {
	first, end := w.firstRow(list.next), w.firstRow(list.end)
	lines := w.lines
	var skipped [2]int
	if !w.hasLines() {
		for side := range lines {
			var err error
			if lines[side], skipped[side], err = r.readSide(w, w.rows[first:end], side); err != nil {
				return err
			}
		}
	} else if !r.byPosition && !w.oneSided() {
		r.mark(lines, w.rows, first, end)
	}
	for first < end && !list.full() {
		rows := w.rows[first:w.firstRow(list.next+1)]
		for side := range lines {
			if _, needed := linesIn(rows, side); needed > skipped[side]+len(lines[side]) {
				return nil
			}
		}
		for _, row := range rows {
			list.add(lineIn(row, 0, lines, skipped), lineIn(row, 1, lines, skipped))
		}
		first += len(rows)
		list.next++
	}
	return nil
}

func lineIn(row align.Row, side int, lines [2][]Line, skipped [2]int) *Line {
	return lineAt(lines[side], row.Lines[side]-skipped[side])
}

// readSide reads one side of some of a window's rows, by the page rules. skipped counts that side's lines above them.
func (r *reader) readSide(w *window, rows []align.Row, side int) (lines []Line, skipped int, err error) {
	first, end := linesIn(rows, side)
	run, err := r.read(w.sides[side].start+int64(first), int64(end-first))
	return run.Lines, first, err
}
