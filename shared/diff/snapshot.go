package diff

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/table"
)

// Snapshot returns the index of what has been written so far, for reading while indexing goes on. Its last
// file may still gain rows.
func (x *Indexer) Snapshot() *Index {
	index := &Index{Summary: x.totals(), checkpoints: x.checkpoints.Snapshot(), marks: x.lines.marks.Snapshot()}
	var open []File
	var openPath []pathEntry
	if x.file != nil {
		open, openPath = []File{x.measuredFile()}, []pathEntry{newPathEntry(x.file.Path, x.summary.Files)}
		index.Summary.add(&open[0])
	}
	index.files = x.files.Snapshot(open...)
	closed := x.paths
	index.sortPaths = func() *table.Table[pathEntry] {
		entries := slices.Concat(closed, openPath)
		slices.Sort(entries)
		return table.NewBuilder(pathTable).Snapshot(entries...)
	}
	return index
}
