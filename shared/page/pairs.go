package page

import (
	"errors"
	"fmt"

	"github.com/quire-review/quire/shared/diff"
)

// Pair is one side-by-side row. A side without a line is nil, and a row that takes both sides is in both.
type Pair struct{ Left, Right *Line }

var errUnpaired = fmt.Errorf("%w: its side-by-side rows do not fit its patch", diff.ErrCorrupt)

// ReadPairs returns side-by-side rows of a file from options.Offset on, which counts such rows. Long lines end
// it before options.Limit.
func ReadPairs(patch *diff.Patch, file *diff.File, options Options) (pairs []Pair, err error) {
	r := pairReader{patch, file, options.TextOffset}
	first := max(options.Offset, 0)
	end := min(first+options.limit(), file.SplitRows)
	var units int64
	for next := first; next < end && units < MaxPageUnits; next = first + int64(len(pairs)) {
		more, err := r.from(next, end-next)
		if err != nil {
			return nil, err
		}
		if len(more) == 0 {
			return nil, errUnpaired
		}
		for _, pair := range more {
			units += pair.Left.units() + pair.Right.units()
			if pair.Left != pair.Right && pair.Left != nil && pair.Right != nil {
				pair.Left.Partner, pair.Right.Partner = pair.Right, pair.Left
			}
		}
		pairs = append(pairs, more...)
	}
	return pairs, nil
}

func (l *Line) units() int64 {
	if l == nil {
		return 0
	}
	return l.TextEnd - l.TextOffset
}

type pairReader struct {
	patch      *diff.Patch
	file       *diff.File
	textOffset int64
}

func (r pairReader) read(offset, count int64) (Page, error) {
	if count <= 0 {
		return Page{}, nil
	}
	return Read(r.patch, r.file, Options{Offset: offset, TextOffset: r.textOffset, Limit: int(min(count, MaxRows))})
}

// edit returns what stands on a side-by-side row, with its rows counted within the file.
func (r pairReader) edit(splitRow int64) (diff.Edit, error) {
	edit, err := r.patch.EditAt(r.file.FirstSplitRow + splitRow)
	edit.Row, edit.SplitRow = edit.Row-r.file.FirstRow, edit.SplitRow-r.file.FirstSplitRow
	return edit, err
}

// from returns up to count pairs: the rest of an edit, which may be of any length, or a run of rows.
func (r pairReader) from(splitRow, count int64) ([]Pair, error) {
	edit, err := r.edit(splitRow)
	if err != nil {
		return nil, err
	}
	if edit.Left+edit.Right == 0 {
		run, err := r.read(edit.Row, 2*count)
		return pairUp(run, count), err
	}
	skipped := splitRow - edit.SplitRow
	count = min(count, max(edit.Left, edit.Right)-skipped)
	var sides [2][]Line
	for i, side := range [2]struct{ start, rows int64 }{{edit.Row, edit.Left}, {edit.Row + edit.Left, edit.Right}} {
		wanted := min(count, side.rows-skipped)
		got, err := r.read(side.start+skipped, wanted)
		if err != nil {
			return nil, err
		}
		if sides[i] = got.Lines; int64(len(got.Lines)) < wanted {
			count = int64(len(got.Lines))
		}
	}
	pairs := make([]Pair, max(count, 0))
	for i := range pairs {
		pairs[i] = Pair{lineAt(sides[0], i), lineAt(sides[1], i)}
	}
	return pairs, nil
}

func lineAt(lines []Line, i int) *Line {
	if i < len(lines) {
		return &lines[i]
	}
	return nil
}

// pairUp arranges a run that starts on both sides. It leaves out edits at its end, which may go on.
func pairUp(run Page, count int64) (pairs []Pair) {
	lines := run.Lines
	for run.More && len(lines) > 0 && lines[len(lines)-1].Side != diff.BothSides {
		lines = lines[:len(lines)-1]
	}
	for i := range lines {
		line := &lines[i]
		n := line.SplitOffset - lines[0].SplitOffset
		if n < 0 || n >= count || n > int64(len(pairs)) {
			continue
		}
		if n == int64(len(pairs)) {
			pairs = append(pairs, Pair{})
		}
		if line.Side != diff.RightSide {
			pairs[n].Left = line
		}
		if line.Side != diff.LeftSide {
			pairs[n].Right = line
		}
	}
	return pairs
}

// FindPartners sets the Partner of each line that stands beside another, also one that is not among lines.
// A partner in a damaged frame stays nil, so that intact lines can still be read.
func FindPartners(patch *diff.Patch, file *diff.File, lines []Line) error {
	for start := 0; start < len(lines); {
		middle := sideEnd(lines, start, diff.LeftSide)
		end := sideEnd(lines, middle, diff.RightSide)
		if end == start {
			start++
			continue
		}
		left, right := lines[start:middle], lines[middle:end]
		if start > 0 && (end < len(lines) || lines[end-1].Offset+1 == file.Rows) { // the whole edit is here
			for i := range min(len(left), len(right)) {
				left[i].Partner, right[i].Partner = &right[i], &left[i]
			}
		} else if err := (pairReader{patch, file, lines[0].TextOffset}).fetchPartners(left, right); err != nil && !errors.Is(err, diff.ErrCorrupt) {
			return err
		}
		start = end
	}
	return nil
}

func sideEnd(lines []Line, from int, side diff.Side) int {
	for from < len(lines) && lines[from].Side == side {
		from++
	}
	return from
}

func (r pairReader) fetchPartners(left, right []Line) error {
	for _, run := range [2][]Line{left, right} {
		if len(run) == 0 {
			continue
		}
		edit, err := r.edit(run[0].SplitOffset)
		if err != nil {
			return err
		}
		start, rows := edit.Row, edit.Left
		if run[0].Side == diff.LeftSide {
			start, rows = edit.Row+edit.Left, edit.Right
		}
		skipped := run[0].SplitOffset - edit.SplitRow
		others, err := r.read(start+skipped, min(int64(len(run)), rows-skipped))
		if err != nil {
			return err
		}
		for i := range others.Lines {
			run[i].Partner = &others.Lines[i]
		}
	}
	return nil
}
