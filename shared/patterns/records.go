package patterns

import (
	"cmp"

	"github.com/quire-review/quire/shared/internal/folding"
	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

// lineTotals counts each added and deleted line once, and beside that those left to read.
type lineTotals struct{ generated, patterns, moved, unique, left int64 }

func (l *lineTotals) all() int64 { return l.generated + l.patterns + l.moved + l.unique }

func (l *lineTotals) add(more *lineTotals) {
	l.generated += more.generated
	l.patterns += more.patterns
	l.moved += more.moved
	l.unique += more.unique
	l.left += more.left
}

func (l *lineTotals) code(c *wire.Codec) {
	c.Int(&l.generated, &l.patterns, &l.moved, &l.unique, &l.left)
}

const summaryTag = "SUMM"

// Rules is the number of this release's rules. It must rise with every change to the bytes that some patch gives, or an
// earlier release's analysis reads as forged.
const Rules = 3

type summary struct {
	rules                                            int64
	edits, unique, patterns, moves, hints, filesLeft int64
	lines                                            lineTotals
	limits                                           []string

	// unchanged counts the lines among those left that the patch does not change, and spans all that are listed to
	// read.
	unchanged, spans, examples int64
	sentence                   string
	unparsed                   []int64 // files, by folding.Unparsed
}

func (s *summary) code(c *wire.Codec) {
	c.Int(&s.rules, &s.edits, &s.unique, &s.patterns, &s.moves, &s.hints, &s.filesLeft)
	s.lines.code(c)
	wire.List(c, &s.limits, func(limit *string, c *wire.Codec) { c.String(limit) })
	c.Int(&s.unchanged, &s.spans, &s.examples)
	c.String(&s.sentence)
	codeNumbers(c, &s.unparsed)
}

func codeNumbers(c *wire.Codec, numbers *[]int64) {
	wire.List(c, numbers, func(n *int64, c *wire.Codec) { c.Int(n) })
}

// A spot is a row of a file. Tables in patch order are keyed by it.
type spot struct{ file, offset int64 }

func (s *spot) code(c *wire.Codec, previous spot) {
	c.Delta(&s.file, previous.file)
	if s.file != previous.file {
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
	pattern                    int64 // a number: its own if inPattern, and else the nearest or 0
	moved                      int64 // its lines that moved unchanged
	folded                     int64
}

func (e *edit) is(flag int64) bool { return e.flags&flag != 0 }

func (e *edit) lines() int64 { return e.deleted + e.added }

// code gives each number against what it usually is, so that most are zero and compress well.
func (e *edit) code(previous *edit, c *wire.Codec) {
	end := spot{previous.file, previous.offset + previous.rows}
	e.spot.code(c, end)
	c.Int(&e.deleted, &e.added)
	c.Delta(&e.rows, e.lines())
	line := e.offset
	if e.file == previous.file {
		line += previous.line + previous.added - end.offset
	}
	c.Delta(&e.line, line)
	c.Int(&e.flags, &e.pattern, &e.moved, &e.folded)
}

// Other records name a pattern by its number, which counts from 1 in the order in which patterns were found. Its index
// is its place among them by size.
type pattern struct {
	id, label, path                 string // the path is the example's
	kind, count, files, lines, near int64
	firstPlace, firstNear           int64
	example                         edit

	rule                   int64 // a folding.Kind
	uses, listed, firstUse int64
	shown                  excerpt
}

func (p *pattern) code(previous *pattern, c *wire.Codec) {
	c.String(&p.id)
	c.String(&p.label)
	c.Suffix(&p.path, previous.path)
	c.Int(&p.kind, &p.count, &p.files, &p.lines, &p.near)
	c.Delta(&p.firstPlace, previous.firstPlace+previous.count)
	c.Delta(&p.firstNear, previous.firstNear+previous.near)
	p.example.code(&previous.example, c)
	c.Int(&p.rule, &p.uses, &p.listed)
	c.Delta(&p.firstUse, previous.firstUse+previous.listed)
	p.shown.code(&excerpt{}, c)
}

type extent struct {
	spot
	rows, line int64
}

func (e *extent) code(previous *extent, c *wire.Codec) {
	e.spot.code(c, previous.spot)
	c.Int(&e.rows, &e.line)
}

func extentOf(s folding.Span) extent { return extent{spot{int64(s.File), s.Offset}, s.Rows, s.Line} }

// An excerpt is some old rows and the new ones that stand for them. A side may have none.
type excerpt struct{ before, after extent }

func excerptOf(e folding.Excerpt) excerpt { return excerpt{extentOf(e.Before), extentOf(e.After)} }

func (e *excerpt) sides() (count int64) { return min(e.before.rows, 1) + min(e.after.rows, 1) }

// code gives each side against the one before it, and nothing of one without rows.
func (e *excerpt) code(previous *excerpt, c *wire.Codec) {
	last := previous.after
	if last.rows == 0 {
		last = previous.before
	}
	for _, side := range []*extent{&e.before, &e.after} {
		if c.Int(&side.rows); side.rows == 0 {
			continue
		}
		if side.spot.code(c, last.spot); side.file != last.file {
			last.line = 0
		}
		c.Delta(&side.line, last.line)
		last = *side
	}
}

// A use is a place where a rule applies. The uses of one rule are grouped by the name beside them.
type use struct {
	excerpt
	beside string
	alike  int64 // how many have that name
}

func (u *use) code(previous *use, c *wire.Codec) {
	u.excerpt.code(&previous.excerpt, c)
	c.Suffix(&u.beside, previous.beside)
	c.Delta(&u.alike, previous.alike)
}

// A finding is lines that are left to read for one reason.
type finding struct {
	excerpt
	reason    int64 // a folding.Reason
	pattern   int64 // a number, or 0
	firstSpan int64 // how many sides all findings before it have
}

func (f *finding) code(previous *finding, c *wire.Codec) {
	f.excerpt.code(&previous.excerpt, c)
	c.Delta(&f.reason, previous.reason)
	c.Int(&f.pattern)
	c.Delta(&f.firstSpan, previous.firstSpan+previous.sides())
}

// A run is adjacent rows of which there is more to say than that they changed.
type run struct {
	spot
	rows     int64
	moved    bool
	patterns []int64 // the numbers of those that explain it
	// reason is 0 if it folds. The rest is then empty, and otherwise that of its finding.
	reason, pattern int64
	unchanged       bool
	sides           excerpt
}

func (r *run) code(previous *run, c *wire.Codec) {
	r.spot.code(c, spot{previous.file, previous.offset + previous.rows})
	c.Int(&r.rows)
	c.Bool(&r.moved)
	codeNumbers(c, &r.patterns)
	if c.Int(&r.reason); r.reason != 0 {
		c.Int(&r.pattern)
		c.Bool(&r.unchanged)
		r.sides.code(&excerpt{}, c)
	}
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

// The sides of a hint. Before the third rules, a hint had neither a side nor a line.
const (
	beforeSide = iota + 1
	afterSide
)

// A hint's offset counts from 1, and is 0 for a whole file, as its line is.
type hint struct {
	spot
	rule, reason string
	side, line   int64
}

func (h *hint) code(previous *hint, c *wire.Codec) {
	h.spot.code(c, previous.spot)
	c.Suffix(&h.rule, previous.rule)
	c.Suffix(&h.reason, previous.reason)
	c.Int(&h.side, &h.line)
}

type remainder struct {
	read         bool
	left, folded int64
	patterns     []int64 // their numbers less one; empty unless ticking them covers the file
}

func (r *remainder) code(_ *remainder, c *wire.Codec) {
	c.Bool(&r.read)
	c.Int(&r.left, &r.folded)
	codeNumbers(c, &r.patterns)
}

type folder struct {
	path                                  string
	files, firstFile, firstChild, folders int64
	lines                                 lineTotals
}

func (f *folder) code(previous *folder, c *wire.Codec) {
	c.Suffix(&f.path, previous.path)
	c.Int(&f.files, &f.firstFile, &f.firstChild, &f.folders)
	f.lines.code(c)
}
