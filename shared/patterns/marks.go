package patterns

import (
	"cmp"
	"slices"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/table"
)

// AppendMarks appends all that touches the rows of a file from offset up to end, or up to an earlier end if that is too much.
func (r *Reader) AppendMarks(dst []byte, file *diff.File, offset, end int64) ([]byte, error) {
	return r.object(dst, func() error {
		from := spot{int64(file.Index), offset}
		edits, end, err := touching(r.edits, from, max(offset, min(end, file.Rows)), func(e *edit) (spot, int64) { return e.spot, e.rows })
		if err != nil {
			return err
		}
		ends, end, err := touching(r.moveEnds, from, end, func(e *moveEnd) (spot, int64) { return e.spot, e.rows })
		if err != nil {
			return err
		}
		runs, end, err := touching(r.runs, from, end, func(e *run) (spot, int64) { return e.spot, e.rows })
		if err != nil {
			return err
		}
		edits = slices.DeleteFunc(edits, func(e *edit) bool { return e.offset >= end })
		ends = slices.DeleteFunc(ends, func(e *moveEnd) bool { return e.offset >= end })
		if r.summary.rules == firstRules {
			runs = runsOfFirstRules(edits, ends, offset, end)
		}
		r.out.Int("end", end)
		return cmp.Or(
			r.writeEdits(edits, file.Path), r.writeFolds(edits, runs), r.writeOpen(runs), r.writePatternsOf(edits, runs),
			r.writeEnds(ends, offset, end), r.writeHintsAt(from, end),
		)
	})
}

// lastBefore returns the position of the last record that starts before a spot, or -1.
func lastBefore[T any](t *table.Table[T], at spot) (int, error) {
	return t.Last(func(_ int, keys table.Keys) bool { return spot{keys[0], keys[1]}.compare(at) < 0 })
}

// touching returns the records, which never overlap, that have rows from a spot up to end. It lowers end if there are too many.
func touching[T any](t *table.Table[T], from spot, end int64, rowsOf func(*T) (spot, int64)) (found []*T, _ int64, err error) {
	i, err := lastBefore(t, from)
	for i = max(i, 0); i < t.Len() && err == nil && from.offset < end; i++ {
		var record *T
		if record, err = t.At(i); err != nil {
			break
		}
		start, rows := rowsOf(record)
		switch {
		case start.compare(spot{from.file, end}) >= 0:
			return found, end, nil
		case len(found) == maxItems:
			return found, start.offset, nil
		case start.file == from.file && start.offset+rows > from.offset:
			found = append(found, record)
		}
	}
	return found, end, err
}

// writeEach writes an array, and stops at the first item that fails.
func writeEach[T any](r *Reader, name string, items []T, write func(T) error) (err error) {
	r.out.Array(name, func() {
		for i := 0; i < len(items) && err == nil; i++ {
			err = write(items[i])
		}
	})
	return err
}

func (r *Reader) writeEdits(edits []*edit, path string) error {
	return writeEach(r, "edits", edits, func(e *edit) error { return r.writeEdit("", e, path) })
}

func (r *Reader) writePatternsOf(edits []*edit, runs []*run) error {
	var numbers []int64
	for _, e := range edits {
		numbers = append(numbers, e.pattern)
	}
	for _, each := range runs {
		numbers = append(append(numbers, each.pattern), each.patterns...)
	}
	indexes, err := r.indexesOf(slices.DeleteFunc(numbers, func(number int64) bool { return number == 0 }), 0)
	if err != nil {
		return err
	}
	return writeEach(r, "patterns", slices.Compact(indexes), func(index int64) error { return r.writePattern(position(index)) })
}

func (r *Reader) writeEnds(ends []*moveEnd, offset, end int64) error {
	return writeEach(r, "moves", ends, func(e *moveEnd) error {
		return r.writeMove(position(e.move), func() {
			side := "from"
			if e.arrives {
				side = "to"
			}
			r.out.String("side", side)
			r.writeNumbers("changed", slices.DeleteFunc(slices.Clone(e.changed), func(row int64) bool { return row < offset || row >= end }))
		})
	})
}

// writeHintsAt gives those about the whole file with its first row.
func (r *Reader) writeHintsAt(from spot, end int64) error {
	if from.offset > 0 {
		from.offset++
	}
	i, err := lastBefore(r.hintPlaces, from)
	r.out.Array("hints", func() {
		for i++; i < r.hintPlaces.Len() && err == nil; i++ {
			var h *hint
			if h, err = r.hintPlaces.At(i); err != nil || h.compare(spot{from.file, end}) > 0 {
				return
			}
			err = r.writeHint(h)
		}
	})
	return err
}

// writeFolds gives each run whole, so that its count is the same from wherever it is seen. A generated edit has no runs.
func (r *Reader) writeFolds(edits []*edit, runs []*run) error {
	w := &r.out
	write := func(offset, rows, lines int64, reason string, patterns []int64) {
		w.Object("", func() {
			w.Int("offset", offset)
			w.Int("rows", rows)
			w.Int("lines", lines)
			w.String("reason", reason)
			r.writeNumbers("patterns", patterns)
		})
	}
	if len(edits) > 0 && edits[0].is(isGenerated) {
		return writeEach(r, "folds", edits, func(e *edit) error {
			if !e.is(staysOpen) {
				write(e.offset, e.rows, e.lines(), "generated", nil)
			}
			return nil
		})
	}
	return writeEach(r, "folds", runs, func(each *run) error {
		patterns, err := r.indexesOf(each.patterns, 0)
		switch {
		case each.reason != 0:
		case each.moved:
			write(each.offset, each.rows, each.rows, "moved", patterns)
		default:
			write(each.offset, each.rows, each.rows, "pattern", patterns)
		}
		return err
	})
}

// writeOpen gives the runs that are left to read for more than having changed, each with the finding that it is part of.
func (r *Reader) writeOpen(runs []*run) error {
	w := &r.out
	return writeEach(r, "open", runs, func(each *run) error {
		if each.reason == 0 {
			return nil
		}
		patterns, err := r.indexesOf(each.patterns, 0)
		w.Object("", func() {
			w.Int("offset", each.offset)
			w.Int("rows", each.rows)
			w.Bool("unchanged", each.unchanged)
			r.writeNumbers("patterns", patterns)
			f := finding{excerpt: each.sides, reason: each.reason, pattern: each.pattern}
			err = cmp.Or(err, r.writeReason(&f), r.writeSides(&f.excerpt))
		})
		return err
	})
}
