package diff

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/quire-review/quire/shared/internal/table"
)

const (
	// FrameSize is the bytes of patch in one frame of an archive. The first row of each gets a checkpoint.
	FrameSize = 128 << 10
	// checkpointRows is the most rows between two checkpoints.
	checkpointRows = 500
)

// builder collects the files and rows that the indexer finds.
type builder struct {
	files       *table.Builder[File]
	checkpoints *table.Builder[cursor]
	paths       []pathEntry
	summary     Summary // of closed files
	warnings    int

	// file is the last file. It stays open until the next begins, which may be its second half.
	file *File
	at   cursor
	// A checkpoint is due at this row or this position, whichever comes first.
	dueRow, duePosition int64
}

// addRow adds l to the open file, as the kind that the cursor gives it.
func (b *builder) addRow(l *line, kind Kind) {
	if l.position != b.at.position || b.at.row >= b.dueRow || l.position >= b.duePosition {
		b.at.position = l.position
		b.checkpoints.Add(b.at)
		b.dueRow, b.duePosition = b.at.row+checkpointRows, (l.position/FrameSize+1)*FrameSize
	}
	b.at.advance(kind, l.text, l.length)
	switch kind {
	case KindAdded:
		b.file.Additions++
	case KindDeleted:
		b.file.Deletions++
	}
}

// setColumns changes how rows are read from here on, which the next row's checkpoint must record.
func (b *builder) setColumns(columns int64) {
	if b.at.columns != columns {
		b.at.columns, b.dueRow = columns, b.at.row
	}
}

// restartLines begins the line numbers of a file, or of its second half.
func (b *builder) restartLines() {
	b.at.endEdit()
	b.at.before, b.at.after, b.at.columns, b.dueRow = 1, 1, 1, b.at.row
}

func (x *Indexer) openFile(file File) {
	x.closeFile()
	switch {
	case x.summary.Files == MaxFiles:
		x.fail(fmt.Errorf("%w: it has more than %d files", ErrTooLarge, MaxFiles))
	case max(len(file.Path), len(file.PreviousPath)) > MaxPathBytes:
		x.fail(fmt.Errorf("%w: the path of file %d is longer than %d bytes",
			ErrTooLarge, x.summary.Files+1, MaxPathBytes))
	case x.files.Size()+x.checkpoints.Size() > maxIndexBytes:
		x.fail(fmt.Errorf("%w: its index would pass %d MiB", ErrTooLarge, maxIndexBytes>>20))
	}
	x.restartLines()
	file.FirstRow, file.FirstSplitRow = x.at.row, x.at.split
	x.file = &file
}

// measuredFile returns the open file with the rows that it has so far.
func (b *builder) measuredFile() File {
	file := *b.file
	file.Rows, file.SplitRows = b.at.row-file.FirstRow, b.at.splitRows()-file.FirstSplitRow
	file.LastLine = max(file.LastLine, b.at.before-1, b.at.after-1)
	return file
}

func (b *builder) closeFile() {
	if b.file == nil {
		return
	}
	file := b.measuredFile()
	b.file = nil
	b.paths = append(b.paths, newPathEntry(file.Path, b.summary.Files))
	b.files.Add(file)
	b.summary.add(&file)
}

func (s *Summary) add(file *File) {
	s.Files++
	s.Additions += file.Additions
	s.Deletions += file.Deletions
	s.Rows += file.Rows
	s.SplitRows += file.SplitRows
	if file.Omitted != "" {
		s.Omitted++
	}
	if file.Commit != nil {
		s.Commits++
	}
}

// warn records a fault at a line of the patch, in the open file.
func (b *builder) warn(number int64, fault string) {
	fault = "line " + strconv.FormatInt(number, 10) + " of the patch: " + fault
	if b.file.Warning == "" {
		b.file.Warning = fault
	}
	b.addWarning(b.file.Path + ", " + fault)
}

func (b *builder) addWarning(warning string) {
	if b.warnings++; b.warnings <= maxWarnings {
		b.summary.Warnings = append(b.summary.Warnings, warning)
	}
}

func (b *builder) totals() Summary {
	summary := b.summary
	if more := b.warnings - maxWarnings; more > 0 {
		note := strconv.Itoa(more) + " more warnings; each file shows its first"
		summary.Warnings = append(slices.Clip(summary.Warnings), note)
	}
	return summary
}
