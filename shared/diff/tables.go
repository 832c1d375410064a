package diff

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

const summaryTag = "SUMM"

func (s *Summary) code(c *wire.Codec) {
	c.Int(&s.Bytes)
	c.Count(&s.Files)
	c.Count(&s.Omitted)
	c.Count(&s.Appended)
	c.Count(&s.Commits)
	c.Int(&s.Additions, &s.Deletions, &s.Rows, &s.SplitRows)
	wire.List(c, &s.Warnings, func(warning *string, c *wire.Codec) { c.String(warning) })
}

// statusCodes gives each status its stored number.
var statusCodes = [...]Status{Unknown, Added, Modified, Deleted, Renamed, Copied, TypeChanged, Untracked}

func (s *Status) code(c *wire.Codec) {
	n := max(slices.Index(statusCodes[:], *s), 0)
	c.Count(&n)
	if n >= len(statusCodes) {
		n = 0
	}
	*s = statusCodes[n]
}

var fileTable = &table.Layout[File]{
	Tag: "file", PerBlock: 128,
	Keys: func(f *File) table.Keys { return table.Keys{f.FirstRow, f.FirstSplitRow} },
	Code: func(f, previous *File, c *wire.Codec) {
		c.Suffix(&f.Path, previous.Path)
		c.Suffix(&f.PreviousPath, f.Path)
		f.Status.code(c)
		c.Bool(&f.Binary)
		c.Int(&f.Additions, &f.Deletions)
		c.Suffix(&f.OldMode, previous.OldMode)
		c.Suffix(&f.NewMode, previous.NewMode)
		c.Delta(&f.FirstRow, previous.FirstRow+previous.Rows)
		c.Delta(&f.FirstSplitRow, previous.FirstSplitRow+previous.SplitRows)
		c.Int(&f.Rows, &f.SplitRows, &f.LastLine)
		c.String(&f.Blobs)
		c.String(&f.Omitted)
		c.String(&f.Warning)
		codeCommit(&f.Commit, c)
	},
}

func codeCommit(commit **Commit, c *wire.Codec) {
	present := *commit != nil
	if c.Bool(&present); !present {
		return
	}
	if *commit == nil {
		*commit = new(Commit)
	}
	c.Record(func() {
		c.String(&(*commit).ID)
		c.String(&(*commit).Subject)
		c.String(&(*commit).Author)
		c.String(&(*commit).Date)
	})
}

// A pathEntry is a path's hash above the position of its file, so that sorted entries list the files
// of one path in patch order.
type pathEntry int64

const pathFileBits = 24

func newPathEntry(path string, file int) pathEntry {
	path = readable(path)
	hash := uint32(2166136261) // FNV-1a
	for i := range len(path) {
		hash = (hash ^ uint32(path[i])) * 16777619
	}
	return pathEntry(hash)<<pathFileBits | pathEntry(file)
}

func (e pathEntry) file() int   { return int(e & (1<<pathFileBits - 1)) }
func (e pathEntry) hash() int64 { return int64(e >> pathFileBits) }

var pathTable = &table.Layout[pathEntry]{
	Tag: "path", PerBlock: 512,
	Keys: func(e *pathEntry) table.Keys { return table.Keys{int64(*e)} },
	Code: func(e, previous *pathEntry, c *wire.Codec) { c.Delta((*int64)(e), int64(*previous)) },
}

// The keys of the checkpoint table.
const (
	byRow = iota
	bySplitRow
)

var checkpointTable = &table.Layout[cursor]{
	Tag: "rows", PerBlock: 256,
	Keys: func(at *cursor) table.Keys { return table.Keys{byRow: at.row, bySplitRow: at.split} },
	Code: func(at, previous *cursor, c *wire.Codec) {
		c.Delta(&at.row, previous.row)
		c.Delta(&at.position, previous.position)
		c.Delta(&at.split, previous.split)
		c.Int(&at.left, &at.right, &at.before, &at.after, &at.columns)
	},
}

// A mark is a place in a long line where a character starts. The first mark of a line is its start.
type mark struct {
	position  int64
	units     int64 // UTF-16 units before it in all long lines together
	restBytes int64 // from here to the end of the line
	restUnits int64
}

// The keys of the mark table.
const (
	byPosition = iota
	byUnits
)

var markTable = &table.Layout[mark]{
	Tag: "long", PerBlock: 256,
	Keys: func(m *mark) table.Keys { return table.Keys{byPosition: m.position, byUnits: m.units} },
	Code: func(m, previous *mark, c *wire.Codec) {
		c.Delta(&m.position, previous.position)
		c.Delta(&m.units, previous.units)
		c.Int(&m.restBytes, &m.restUnits)
	},
}
