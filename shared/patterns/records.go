package patterns

import (
	"cmp"

	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

// lineTotals counts each added and deleted line once, and beside that those left to read.
type lineTotals struct{ generated, patterns, moved, unique, left int64 }

func (l *lineTotals) all() int64 { return l.generated + l.patterns + l.moved + l.unique }

func (l *lineTotals) add(more *lineTotals) {
	*l = lineTotals{l.generated + more.generated, l.patterns + more.patterns, l.moved + more.moved, l.unique + more.unique, l.left + more.left}
}

func (l *lineTotals) code(c *wire.Codec) {
	for _, n := range []*int64{&l.generated, &l.patterns, &l.moved, &l.unique, &l.left} {
		c.Int(n)
	}
}

const summaryTag = "SUMM"

// rules must rise with every change to the bytes that some patch gives, or an earlier release's analysis reads as forged.
const rules = 1

type summary struct {
	rules                                            int64
	edits, unique, patterns, moves, hints, filesLeft int64
	lines                                            lineTotals
	limits                                           []string
}

func (s *summary) code(c *wire.Codec) {
	for _, n := range []*int64{&s.rules, &s.edits, &s.unique, &s.patterns, &s.moves, &s.hints, &s.filesLeft} {
		c.Int(n)
	}
	s.lines.code(c)
	wire.List(c, &s.limits, func(limit *string, c *wire.Codec) { c.String(limit) })
}

// A spot is a row of a file. Tables in patch order are keyed by it.
type spot struct{ file, offset int64 }

func (s *spot) code(c *wire.Codec, previous spot) {
	if c.Delta(&s.file, previous.file); s.file != previous.file {
		previous.offset = 0
	}
	c.Delta(&s.offset, previous.offset)
}

func (s spot) keys() table.Keys { return table.Keys{s.file, s.offset} }

func (s spot) compare(other spot) int {
	if s.file != other.file {
		return cmp.Compare(s.file, other.file)
	}
	return cmp.Compare(s.offset, other.offset)
}

// The flags of an edit.
const (
	inPattern = 1 << iota
	isExample
	isGenerated
	isHinted
	// staysOpen marks an edit of which no row is folded.
	staysOpen
)

type edit struct {
	spot
	rows, deleted, added, line int64
	flags                      int64
	pattern                    int64 // from 1: its own if inPattern, and else the nearest or 0
	moved                      int64 // its lines that moved unchanged
}

func (e *edit) is(flag int64) bool { return e.flags&flag != 0 }

func (e *edit) lines() int64 { return e.deleted + e.added }

// fold says why the whole edit is folded, or "".
func (e *edit) fold() string {
	switch {
	case e.is(staysOpen):
		return ""
	case e.is(isGenerated):
		return "generated"
	case e.is(inPattern):
		return "pattern"
	default:
		return ""
	}
}

func (e *edit) totals() (t lineTotals) {
	switch {
	case e.is(isGenerated):
		t.generated = e.lines()
	case e.is(inPattern):
		t.patterns = e.lines()
	default:
		t.moved, t.unique = e.moved, e.lines()-e.moved
	}
	if e.is(staysOpen) {
		t.left = e.lines()
	} else {
		t.left = t.unique
	}
	return t
}

// code gives each number against what it usually is, so that most are zero and compress well.
func (e *edit) code(previous *edit, c *wire.Codec) {
	end := spot{previous.file, previous.offset + previous.rows}
	e.spot.code(c, end)
	c.Int(&e.deleted)
	c.Int(&e.added)
	c.Delta(&e.rows, e.lines())
	line := e.offset
	if e.file == previous.file {
		line += previous.line + previous.added - end.offset
	}
	c.Delta(&e.line, line)
	c.Int(&e.flags)
	c.Int(&e.pattern)
	c.Int(&e.moved)
}

type pattern struct {
	id, label, path                 string // the path is the example's
	kind, count, files, lines, near int64
	firstPlace, firstNear           int64
	example                         edit
}

func (p *pattern) code(previous *pattern, c *wire.Codec) {
	c.String(&p.id)
	c.String(&p.label)
	c.Suffix(&p.path, previous.path)
	for _, n := range []*int64{&p.kind, &p.count, &p.files, &p.lines, &p.near} {
		c.Int(n)
	}
	c.Delta(&p.firstPlace, previous.firstPlace+previous.count)
	c.Delta(&p.firstNear, previous.firstNear+previous.near)
	p.example.code(&previous.example, c)
}

type extent struct {
	spot
	rows, line int64
}

func (e *extent) code(previous *extent, c *wire.Codec) {
	e.spot.code(c, previous.spot)
	c.Int(&e.rows)
	c.Int(&e.line)
}

type move struct {
	from, to extent
	edited   int64
}

func (m *move) code(previous *move, c *wire.Codec) {
	m.from.code(&previous.from, c)
	m.to.code(&previous.to, c)
	c.Int(&m.edited)
}

// A moveEnd is one end of the move with an index.
type moveEnd struct {
	extent
	move    int64
	arrives bool
	changed []int64
}

func (m *moveEnd) code(previous *moveEnd, c *wire.Codec) {
	m.extent.code(&previous.extent, c)
	c.Delta(&m.move, previous.move)
	c.Bool(&m.arrives)
	last := m.offset
	wire.List(c, &m.changed, func(offset *int64, c *wire.Codec) {
		c.Delta(offset, last)
		last = *offset
	})
}

// A hint's offset counts from 1, and is 0 for a whole file.
type hint struct {
	spot
	rule, reason string
}

func (h *hint) code(previous *hint, c *wire.Codec) {
	h.spot.code(c, previous.spot)
	c.Suffix(&h.rule, previous.rule)
	c.Suffix(&h.reason, previous.reason)
}

type remainder struct {
	read         bool
	left, folded int64
	patterns     []int64 // empty unless ticking them covers the file
}

func (r *remainder) code(_ *remainder, c *wire.Codec) {
	c.Bool(&r.read)
	c.Int(&r.left)
	c.Int(&r.folded)
	wire.List(c, &r.patterns, func(index *int64, c *wire.Codec) { c.Int(index) })
}

type folder struct {
	path                                  string
	files, firstFile, firstChild, folders int64
	lines                                 lineTotals
}

func (f *folder) code(previous *folder, c *wire.Codec) {
	c.Suffix(&f.path, previous.path)
	for _, n := range []*int64{&f.files, &f.firstFile, &f.firstChild, &f.folders} {
		c.Int(n)
	}
	f.lines.code(c)
}
