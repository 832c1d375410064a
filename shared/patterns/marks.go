package patterns

import (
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
		edits = slices.DeleteFunc(edits, func(e *edit) bool { return e.offset >= end })
		r.out.Int("end", end)
		r.writeEdits(edits, file.Path)
		r.writeFolds(edits, ends, offset, end)
		if err := r.writePatternsOf(edits); err != nil {
			return err
		}
		if err := r.writeEnds(ends, offset, end); err != nil {
			return err
		}
		return r.writeHintsAt(from, end)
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

func (r *Reader) writeEdits(edits []*edit, path string) {
	r.out.Array("edits", func() {
		for _, e := range edits {
			r.writeEdit("", e, path)
		}
	})
}

func (r *Reader) writePatternsOf(edits []*edit) (err error) {
	var named []int64
	for _, e := range edits {
		if e.pattern > 0 {
			named = append(named, e.pattern-1)
		}
	}
	slices.Sort(named)
	r.out.Array("patterns", func() {
		for _, index := range slices.Compact(named) {
			if err = r.writePattern(position(index)); err != nil {
				return
			}
		}
	})
	return err
}

func (r *Reader) writeEnds(ends []*moveEnd, offset, end int64) (err error) {
	r.out.Array("moves", func() {
		for _, e := range ends {
			err = r.writeMove(position(e.move), func() {
				side := "from"
				if e.arrives {
					side = "to"
				}
				r.out.String("side", side)
				r.writeNumbers("changed", slices.DeleteFunc(slices.Clone(e.changed), func(row int64) bool { return row < offset || row >= end }))
			})
			if err != nil {
				return
			}
		}
	})
	return err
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

// writeFolds gives each run whole, so that its count is the same from wherever it is seen.
func (r *Reader) writeFolds(edits []*edit, ends []*moveEnd, offset, end int64) {
	w := &r.out
	fold := func(first, rows, lines int64, reason string) {
		if rows > 0 && first < end && first+rows > offset {
			w.Object("", func() {
				w.Int("offset", first)
				w.Int("rows", rows)
				w.Int("lines", lines)
				w.String("reason", reason)
			})
		}
	}
	w.Array("folds", func() {
		for _, e := range edits {
			reason := e.fold()
			if reason != "" {
				fold(e.offset, e.rows, e.lines(), reason)
			}
			for ; len(ends) > 0 && ends[0].offset < e.offset+e.rows; ends = ends[1:] {
				if reason != "" || e.is(staysOpen) {
					continue
				}
				first := ends[0].offset
				for _, stop := range append(slices.Clip(ends[0].changed), first+ends[0].rows) {
					fold(first, stop-first, stop-first, "moved")
					first = stop + 1
				}
			}
		}
	})
}
