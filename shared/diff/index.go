package diff

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/units"
	"github.com/quire-review/quire/shared/internal/wire"
)

// Sections gives the sections of a stored index.
type Sections interface {
	// Whole returns a section, checked against its checksum if it has one.
	Whole(tag string) ([]byte, error)
	// Ranged returns a section for reading in pieces.
	Ranged(tag string) (*io.SectionReader, error)
}

// Index finds files and rows by reading a few small blocks. It is not safe for concurrent use.
type Index struct {
	Summary Summary

	files       *table.Table[File]
	paths       *table.Table[pathEntry]
	checkpoints *table.Table[cursor]
	marks       *table.Table[mark]
	// sortPaths makes paths for a snapshot, which is seldom asked for one.
	sortPaths func() *table.Table[pathEntry]
}

// OpenIndex reads the summary and the heads of an index's tables.
func OpenIndex(sections Sections) (*Index, error) {
	x := new(Index)
	summary, err := sections.Whole(summaryTag)
	if err != nil {
		return nil, err
	}
	if x.files, err = table.Open(fileTable, sections); err != nil {
		return nil, err
	}
	if x.paths, err = table.Open(pathTable, sections); err != nil {
		return nil, err
	}
	if x.checkpoints, err = table.Open(checkpointTable, sections); err != nil {
		return nil, err
	}
	if x.marks, err = table.Open(markTable, sections); err != nil {
		return nil, err
	}
	if !wire.Decode(summary, x.Summary.code) || x.Summary.Files != x.files.Len() {
		return nil, fmt.Errorf("%w: its summary is damaged", ErrCorrupt)
	}
	return x, nil
}

// File returns the file at a position in the patch, from 0.
func (x *Index) File(i int) (File, error) {
	if i < 0 || i >= x.files.Len() {
		return File{}, fmt.Errorf("file %d is %w, which has %d files", i, ErrNotFound, x.files.Len())
	}
	stored, err := x.files.At(i)
	if err != nil {
		return File{}, err
	}
	file := *stored
	file.Index = i
	return file, nil
}

// Find returns the first file with a path. A path that is not UTF-8 is also found as JSON spells it.
func (x *Index) Find(path string) (File, error) {
	if x.paths == nil {
		x.paths = x.sortPaths()
	}
	wanted := newPathEntry(path, 0)
	before, err := x.paths.Last(func(_ int, keys table.Keys) bool { return keys[0] < int64(wanted) })
	if err != nil {
		return File{}, err
	}
	for i := before + 1; i < x.paths.Len(); i++ {
		entry, err := x.paths.At(i)
		if err != nil {
			return File{}, err
		}
		if entry.hash() != wanted.hash() {
			break
		}
		if file, err := x.File(entry.file()); err != nil || readable(file.Path) == readable(path) {
			return file, err
		}
	}
	return File{}, fmt.Errorf("the file %q is %w", path, ErrNotFound)
}

// readable replaces invalid UTF-8 as pages do.
func readable(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	var text strings.Builder
	for rest := []byte(path); len(rest) > 0; {
		r, size := units.Decode(rest)
		text.WriteRune(r)
		rest = rest[size:]
	}
	return text.String()
}

// Locate returns the file and row at a position in the whole patch, where every file's rows follow a
// heading of gap rows. The offset is negative within a heading. A position past the end gives the last row.
// With split, both count side-by-side rows.
func (x *Index) Locate(position, gap int64, split bool) (file File, offset int64, err error) {
	key := byRow
	if split {
		key = bySplitRow
	}
	i, err := x.files.Last(func(i int, keys table.Keys) bool { return keys[key]+int64(i)*gap <= position })
	if err != nil {
		return file, 0, err
	}
	file, err = x.File(max(i, 0))
	first, rows := file.FirstRow, file.Rows
	if split {
		first, rows = file.FirstSplitRow, file.SplitRows
	}
	return file, min(position-first-int64(file.Index+1)*gap, rows-1), err
}
