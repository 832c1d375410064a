package outline

import (
	"cmp"
	"slices"
	"sort"

	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/internal/syntax"
	"github.com/quire-review/quire/shared/diff"
)

// A file is one that the analysis gave to the parser. If that refused it, it has no symbols.
type file struct {
	diff.File
	text          []byte // of the new side
	before, after []syntax.Symbol

	added, deleted []row
	// cuts has, for each deleted row, the new line above it.
	cuts []row
	// shown has each row of the new side, and each hunk's header as the line before its first.
	shown []row
}

// A row is a line with its offset among the file's rows.
type row struct {
	line   int
	offset int64
	// edit is the offset of the first row of a changed line's edit.
	edit     int64
	isHeader bool
}

func (f *file) readRows(view *sides.View) (err error) {
	if f.File, err = view.Patch.Find(f.Path); err != nil {
		return err
	}
	var offset, edit int64
	return view.EachRow(&f.File, func(r *diff.Row, _ *diff.Scanner) error {
		switch r.Kind {
		case diff.KindDeleted:
			f.deleted = append(f.deleted, row{line: int(r.Before), offset: offset, edit: edit})
			if len(f.shown) > 0 {
				f.cuts = append(f.cuts, f.shown[len(f.shown)-1])
			}
		case diff.KindAdded:
			f.added = append(f.added, row{line: int(r.After), offset: offset, edit: edit})
		case diff.KindHunk:
			f.shown = append(f.shown, row{line: int(r.After+r.Skipped) - 1, offset: offset, isHeader: true})
		}
		if r.Kind.HasAfter() {
			f.shown = append(f.shown, row{line: int(r.After), offset: offset})
		}
		offset++
		if r.Kind == diff.KindContext || r.Kind == diff.KindHunk {
			edit = offset
		}
		return nil
	})
}

// firstWithin returns the first of the rows that lies on the lines from first to last.
func firstWithin(rows []row, first, last int) (row, bool) {
	i, _ := slices.BinarySearchFunc(rows, first, func(r row, line int) int { return cmp.Compare(r.line, line) })
	if i == len(rows) || rows[i].line > last {
		return row{}, false
	}
	return rows[i], true
}

// locate returns the row of a new line. One outside the patch has the hunk below it, or else the last row.
func (f *file) locate(line int) (offset int64, outside bool) {
	r, found := firstWithin(f.shown, line, int(f.LastLine))
	if !found {
		return f.Rows - 1, true
	}
	return r.offset, r.isHeader
}

// touches reports whether one of the new lines from first to last was added, or lines were deleted between them.
func (f *file) touches(first, last int) bool {
	if _, isAdded := firstWithin(f.added, first, last); isAdded {
		return true
	}
	_, isCut := firstWithin(f.cuts, first, last-1)
	return isCut
}

// isTestAt reports whether a new line lies in a symbol that is marked as a test.
func (f *file) isTestAt(line int) bool {
	next := sort.Search(len(f.after), func(i int) bool { return f.after[i].FirstLine > line })
	return next > 0 && f.after[next-1].Test && line <= f.after[next-1].LastLine
}
