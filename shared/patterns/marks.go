package patterns

import (
	"slices"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/table"
)

// AppendMarks appends all that touches the rows of a file from offset up to end, or up to an earlier end if that is too
// much.
func (r *Reader) AppendMarks(dst []byte, file *diff.File, offset, end int64) ([]byte, error) {
	return r.object(dst, func() {
		from := spot{int64(file.Index), offset}
		edits, end := touching(r, r.edits, from, max(offset, min(end, file.Rows)), (*edit).reach)
		ends, end := touching(r, r.moveEnds, from, end, (*moveEnd).reach)
		runs, end := touching(r, r.runs, from, end, (*run).reach)
		edits = slices.DeleteFunc(edits, func(e *edit) bool { return e.offset >= end })
		ends = slices.DeleteFunc(ends, func(e *moveEnd) bool { return e.offset >= end })
		if r.summary.rules == firstRules {
			runs = runsOfFirstRules(edits, ends, offset, end)
		}
		r.out.Int("end", end)
		r.out.Array("edits", func() {
			for _, e := range edits {
				r.writeEdit("", e, file.Path)
			}
		})
		r.out.Array("folds", func() { r.writeFolds(edits, runs) })
		r.out.Array("open", func() { r.writeOpen(runs) })
		r.out.Array("patterns", func() { r.writePatternsOf(edits, runs) })
		r.out.Array("moves", func() { r.writeEnds(ends, offset, end) })
		r.out.Array("hints", func() { r.writeHintsAt(from, end) })
	})
}

func (e *edit) reach() (start spot, rows int64)    { return e.spot, e.rows }
func (m *moveEnd) reach() (start spot, rows int64) { return m.spot, m.rows }
func (r *run) reach() (start spot, rows int64)     { return r.spot, r.rows }

// lastBefore returns the position of the last record that starts before a spot, or -1.
func lastBefore[T any](r *Reader, t *table.Table[T], at spot) int {
	i, err := t.Last(func(_ int, keys table.Keys) bool { return spot{keys[0], keys[1]}.compare(at) < 0 })
	r.fail(err)
	return i
}

// touching returns the records, which never overlap, that have rows from a spot up to end. It lowers end if there are
// too many.
func touching[T any](r *Reader, t *table.Table[T], from spot, end int64, reach func(*T) (spot, int64)) ([]*T, int64) {
	var found []*T
	for i := max(lastBefore(r, t, from), 0); i < t.Len() && r.err == nil && from.offset < end; i++ {
		record := at(r, t, i)
		start, rows := reach(record)
		switch {
		case start.compare(spot{from.file, end}) >= 0:
			return found, end
		case len(found) == maxItems:
			return found, start.offset
		case start.file == from.file && start.offset+rows > from.offset:
			found = append(found, record)
		}
	}
	return found, end
}

func (r *Reader) writePatternsOf(edits []*edit, runs []*run) {
	var numbers []int64
	for _, e := range edits {
		numbers = append(numbers, e.pattern)
	}
	for _, each := range runs {
		numbers = append(numbers, each.pattern)
		numbers = append(numbers, each.patterns...)
	}
	numbers = slices.DeleteFunc(numbers, func(number int64) bool { return number == 0 })
	for _, index := range slices.Compact(r.indexesOf(numbers, 0)) {
		r.writePattern(position(index))
	}
}

func (r *Reader) writeEnds(ends []*moveEnd, offset, end int64) {
	isOutside := func(row int64) bool { return row < offset || row >= end }
	for _, e := range ends {
		side := "from"
		if e.arrives {
			side = "to"
		}
		r.out.Object("", func() {
			r.writeMove(position(e.move))
			r.out.String("side", side)
			r.writeNumbers("changed", slices.DeleteFunc(slices.Clone(e.changed), isOutside))
		})
	}
}

// writeHintsAt gives those about the whole file with its first row.
func (r *Reader) writeHintsAt(from spot, end int64) {
	if from.offset > 0 {
		from.offset++
	}
	for i := lastBefore(r, r.hintPlaces, from) + 1; i < r.hintPlaces.Len() && r.err == nil; i++ {
		h := at(r, r.hintPlaces, i)
		if h.compare(spot{from.file, end}) > 0 {
			return
		}
		r.writeHint(h)
	}
}

// writeFolds gives each run whole, so that its count is the same from wherever it is seen. A generated edit has no
// runs.
func (r *Reader) writeFolds(edits []*edit, runs []*run) {
	w := &r.out
	write := func(offset, rows, lines int64, reason string, patterns []int64) {
		w.Object("", func() {
			w.Int("offset", offset)
			w.Int("rows", rows)
			w.Int("lines", lines)
			w.String("reason", reason)
			r.writeNumbers("patterns", r.indexesOf(patterns, 0))
		})
	}
	if len(edits) > 0 && edits[0].is(isGenerated) {
		for _, e := range edits {
			if !e.is(staysOpen) {
				write(e.offset, e.rows, e.lines(), "generated", nil)
			}
		}
		return
	}
	for _, each := range runs {
		switch {
		case each.reason != 0:
		case each.moved:
			write(each.offset, each.rows, each.rows, "moved", each.patterns)
		default:
			write(each.offset, each.rows, each.rows, "pattern", each.patterns)
		}
	}
}

// writeOpen gives the runs that are left to read for more than having changed, each with its finding.
func (r *Reader) writeOpen(runs []*run) {
	w := &r.out
	for _, each := range runs {
		if each.reason == 0 {
			continue
		}
		w.Object("", func() {
			w.Int("offset", each.offset)
			w.Int("rows", each.rows)
			w.Bool("unchanged", each.unchanged)
			r.writeNumbers("patterns", r.indexesOf(each.patterns, 0))
			r.writeFinding(&finding{excerpt: each.sides, reason: each.reason, pattern: each.pattern})
		})
	}
}
