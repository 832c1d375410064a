package diff

import (
	"bytes"
	"slices"

	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

// lookahead is how many later lines may decide what an ambiguous line is.
const lookahead = 8

type state uint8

const (
	inProse      state = iota // before, between or after files
	inHeader                  // after a "diff" line
	inHunk                    // after a hunk's header, even once its counts are used up
	inSubmodule               // in the log of a submodule
	inProperties              // in svn's property changes
	afterHunk                 // in prose, but the last file may go on
)

// Indexer reads a patch that is written to it in chunks of any size. It holds a few lines at most.
type Indexer struct {
	lines splitter
	held  []line // an ambiguous line and those that follow it
	state state
	err   error

	header  header
	hunk    hunk
	commits commitReader
	folders folders

	// These tell input that is no unified diff.
	foreign        foreign
	belowDashes    bool // the last line of prose starts with "--- "
	sawText        bool
	sawChange      bool
	unchangedHunks int

	builder
}

// NewIndexer starts an empty index.
func NewIndexer() *Indexer {
	return &Indexer{
		lines:   splitter{marks: table.NewBuilder(markTable)},
		builder: builder{files: table.NewBuilder(fileTable), checkpoints: table.NewBuilder(checkpointTable)},
	}
}

// Write indexes the next bytes of the patch.
func (x *Indexer) Write(chunk []byte) (int, error) {
	x.summary.Bytes += int64(len(chunk))
	for rest := chunk; len(rest) > 0 && x.err == nil; {
		var l line
		var complete bool
		if l, complete, rest = x.lines.next(x.takeRun(rest)); complete {
			x.take(l)
		}
	}
	if x.err != nil {
		return 0, x.err
	}
	return len(chunk), nil
}

func (x *Indexer) take(l line) {
	if len(x.held) == 0 && !x.ambiguous(l.text) {
		x.read(&l, nil)
		return
	}
	l.text = bytes.Clone(l.text)
	x.held = append(x.held, l)
	for len(x.held) > lookahead || len(x.held) > 0 && !x.ambiguous(x.held[0].text) {
		x.readHeld()
	}
}

func (x *Indexer) readHeld() {
	x.read(&x.held[0], x.held[1:])
	x.held = slices.Delete(x.held, 0, 1)
}

// ambiguous reports whether reading text takes the lines after it.
func (x *Indexer) ambiguous(text []byte) bool {
	if x.state == inHunk {
		return !x.isCountedRow(text) && !isHunkHeader(text) && !hasPrefix(text, "diff --git ") && !hasPrefix(text, `\`)
	}
	return hasPrefix(text, "--- ") || hasPrefix(text, "Index: ")
}

// read gives a line to the open hunk or header, and to the prose reader if that ends there.
func (x *Indexer) read(l *line, ahead []line) {
	switch {
	case x.state == inHunk && x.readHunkLine(l, ahead):
	case x.state == inHeader && x.readHeaderLine(l):
	case x.state == inProperties && x.readPropertiesLine(l):
	case x.state == inSubmodule && (hasPrefix(l.text, "  > ") || hasPrefix(l.text, "  < ")):
		x.addNote(l, inSubmodule)
	default:
		x.readProse(l, ahead)
	}
}

func (x *Indexer) fail(err error) {
	if x.err == nil {
		x.err = err
	}
}

// End ends the patch, so that a snapshot has all of it. Omit and Finish do that too.
func (x *Indexer) End() error {
	if x.lines.line.length > 0 {
		x.take(x.lines.endLine())
	}
	for len(x.held) > 0 {
		x.readHeld()
	}
	x.endInput()
	x.listUnplaced()
	x.judge()
	return x.err
}

// Omit ends the patch and lists a changed file that it does not hold, with the reason in file.Omitted.
func (x *Indexer) Omit(file File) error {
	if err := x.End(); err != nil {
		return err
	}
	if file.Omitted == "" {
		file.Omitted = "not in the patch"
	}
	x.summary.Appended++
	x.openFile(File{
		Path: file.Path, PreviousPath: file.PreviousPath, Status: file.Status, Binary: file.Binary,
		Additions: max(file.Additions, 0), Deletions: max(file.Deletions, 0), Omitted: file.Omitted,
	})
	return x.err
}

// Finish ends the patch and returns its index in stored form.
func (x *Indexer) Finish() (Parts, error) {
	if err := x.End(); err != nil {
		return nil, err
	}
	x.closeFile()
	var parts Parts
	emit := func(tag string, data []byte) { parts = append(parts, Part{tag, data}) }
	table.Store(pathTable, slices.Sorted(slices.Values(x.paths)), emit)
	x.lines.marks.Finish(emit)
	x.checkpoints.Finish(emit)
	x.files.Finish(emit)
	summary := x.totals()
	emit(summaryTag, wire.Encode(nil, summary.code))
	return parts, nil
}
