package page

import (
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/align"
)

// FindMarks compares the changed lines of a page as ReadAligned does, also with lines that are not on it. Each gets
// Marks or, where only two lines can be compared, a Partner. Lines in a damaged frame are left out of that.
func FindMarks(patch *diff.Patch, file *diff.File, lines []Line) error {
	r := reader{patch: patch, file: file}
	return r.comparePage(lines)
}

// FindPartners sets the Partner of each line that ReadPairs puts beside another, also one that is not among lines.
// A partner in a damaged frame stays nil, so that intact lines can still be read.
func FindPartners(patch *diff.Patch, file *diff.File, lines []Line) error {
	r := reader{patch: patch, file: file, byPosition: true}
	return r.comparePage(lines)
}

func (r *reader) comparePage(lines []Line) error {
	for i := range lines {
		r.textOffset = max(r.textOffset, lines[i].TextOffset)
	}
	for start := 0; start < len(lines); {
		left, right := leadingEdit(lines[start:])
		end := start + len(left) + len(right)
		if end == start {
			start++
			continue
		}
		wholeEdit := start > 0 && (end < len(lines) || lines[end-1].Offset+1 == r.file.Rows)
		if !wholeEdit || !r.compareOnPage(left, right) {
			if err := unlessDamaged(r.compareInWindows(lines[start:end])); err != nil {
				return err
			}
		}
		start = end
	}
	return nil
}

// compareOnPage compares a whole edit, and reports whether the page's lines were enough for that.
func (r *reader) compareOnPage(left, right []Line) bool {
	if len(left) == 0 || len(right) == 0 {
		return true
	}
	w := r.windowOfPage(left, right)
	if w == nil {
		return false
	}
	if !r.byPosition {
		r.mark(w.lines, w.rows, 0, len(w.rows))
		return true
	}
	for i := range min(len(left), len(right)) {
		left[i].Partner, right[i].Partner = &right[i], &left[i]
	}
	return true
}

// compareInWindows compares some lines of one edit.
func (r *reader) compareInWindows(lines []Line) error {
	e, err := r.editAt(lines[0].SplitOffset)
	if err != nil || e.oneSided() {
		return err
	}
	var w *window
	for len(lines) > 0 {
		side, offset := lines[0].side(), lines[0].Offset
		if w == nil || offset < w.sides[side].start || offset >= w.sides[side].end() {
			if w, err = r.windowOf(e, side, offset); err != nil {
				return err
			}
		}
		count := min(int64(len(lines)), w.sides[side].end()-offset)
		if err := unlessDamaged(r.compareSide(w, side, lines[:count])); err != nil {
			return err
		}
		lines = lines[count:]
	}
	return nil
}

// compareSide compares lines that lie on one side of a window.
func (r *reader) compareSide(w *window, side int, lines []Line) error {
	first := w.rowOf(side, lines[0].Offset)
	end := w.rowOf(side, lines[0].Offset+int64(len(lines)-1)) + 1
	skipped := int(lines[0].Offset - w.sides[side].start)
	if w.hasLines() {
		r.mark(w.lines, w.rows, first, end)
		for i := range lines {
			lines[i].Marks = w.lines[side][skipped+i].Marks
		}
		return nil
	}
	rows := w.rows[first:end]
	others, othersSkipped, err := r.readSide(w, rows, 1-side)
	for _, row := range rows {
		if row.Lines[side] != align.None {
			lines[row.Lines[side]-skipped].Partner = lineAt(others, row.Lines[1-side]-othersSkipped)
		}
	}
	return err
}
