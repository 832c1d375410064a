// Package folding decides which changed lines a reviewer can skip, and why each of the others needs a look. It works on
// a batch of files at a time, so that its memory does not grow with the review.
package folding

import (
	"slices"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/edits"
)

const (
	// MaxEditBytes is the largest edit that is compared, and the size past which a file is cut into parts.
	MaxEditBytes = 4 << 20
	// rowBytes is what a row counts towards that, beside its text.
	rowBytes = 8
)

// Span is adjacent rows of one side of a file.
type Span struct {
	File               int
	Offset, Rows, Line int64
}

// LineAt returns the number of the line in one of its rows.
func (s Span) LineAt(offset int64) int64 { return s.Line + offset - s.Offset }

// Edit is a run of deleted rows and the added rows that follow it.
type Edit struct {
	Offset, Rows   int64
	Deleted, Added Span
	// Uncompared says that it was too large.
	Uncompared bool

	// The rest is its verdict. Near is a rule from which it departs, from 1.
	Runs   []Run
	Hinted bool
	Near   int32
}

type row struct {
	kind          diff.Kind
	offset        int32
	start, end    int32 // in the part's text
	before, after int64
}

// Part is a file, or some edits of a very large one.
type Part struct {
	File diff.File
	// First and Last mark the parts at the ends of the file.
	First, Last bool
	Edits       []Edit
	Generated   bool
	// Unparsed is why it is judged by its tokens alone.
	Unparsed Unparsed
	// Hinted says that a hint is about the whole file.
	Hinted bool
	// Unchanged has the rows that the patch leaves as they are, but whose meaning has changed.
	Unchanged []Run

	commit   int
	rows     []row
	text     []byte
	lines    [2][][]byte // the old and the new ones, until they are tokens
	whole    bool
	old, new compare.Side
	segments []compare.Segment
}

// Gatherer is given every file, edit and unchanged row of a walk, and makes parts of them. Its zero value is ready.
type Gatherer struct {
	// Done has the finished parts, for the caller to take.
	Done []*Part

	part    *Part
	commits int
	edits   []Edit
	rows    []row
	text    []byte
	// rowsBefore and textBefore are the part's sizes at the start of the current edit.
	rowsBefore, textBefore int
}

// File starts a file.
func (g *Gatherer) File(file *diff.File) {
	g.End()
	if file.Commit != nil {
		g.commits++
	}
	g.start(file)
	g.part.First = true
}

// End finishes the last file.
func (g *Gatherer) End() {
	if g.part != nil {
		g.part.Last = true
		g.finish()
	}
}

// start lends the part the buffers of the one before, so that only a copy of the right size is made for each.
func (g *Gatherer) start(file *diff.File) {
	g.part = &Part{File: *file, commit: g.commits, Edits: g.edits[:0], rows: g.rows[:0], text: g.text[:0]}
}

func (g *Gatherer) finish() {
	p := g.part
	g.edits, g.rows, g.text = p.Edits, p.rows, p.text
	p.Edits, p.rows, p.text = slices.Clone(p.Edits), slices.Clone(p.rows), slices.Clone(p.text)
	g.Done = append(g.Done, p)
	g.part = nil
}

func (g *Gatherer) cut() {
	file := g.part.File
	g.finish()
	g.start(&file)
}

// Context takes a row outside edits.
func (g *Gatherer) Context(offset int64, r *diff.Row) {
	if g.part.sizeFrom(0, 0) > MaxEditBytes {
		g.cut()
	}
	if r.Kind == diff.KindContext || r.Kind == diff.KindHunk {
		g.part.add(row{kind: r.Kind, offset: int32(offset), before: r.Before, after: r.After}, r.Text)
	}
}

// Edit takes an edit, or a piece of one.
func (g *Gatherer) Edit(e *edits.Edit) {
	if e.First && g.part.sizeFrom(0, 0) > MaxEditBytes {
		g.cut()
	}
	p := g.part
	if e.First {
		p.Edits = append(p.Edits, Edit{Offset: e.Offset})
		g.rowsBefore, g.textBefore = len(p.rows), len(p.text)
	}
	edit := &p.Edits[len(p.Edits)-1]
	edit.Rows = e.Rows
	p.extend(&edit.Deleted, e.Deleted, e.Deletions)
	p.extend(&edit.Added, e.Added, e.Additions)
	if !edit.Uncompared {
		p.addLines(diff.KindDeleted, e.Deleted)
		p.addLines(diff.KindAdded, e.Added)
	}
	if p.sizeFrom(g.rowsBefore, g.textBefore) > MaxEditBytes {
		edit.Uncompared = true
		p.rows, p.text = p.rows[:g.rowsBefore], p.text[:g.textBefore]
	}
	if e.Last && edit.Uncompared {
		g.cut()
	}
}

func (p *Part) sizeFrom(rows, text int) int { return (len(p.rows)-rows)*rowBytes + len(p.text) - text }

func (p *Part) extend(side *Span, lines []edits.Line, count int64) {
	if side.Rows == 0 && len(lines) > 0 {
		*side = Span{File: p.File.Index, Offset: lines[0].Offset, Line: lines[0].Number}
	}
	side.Rows = count
}

func (p *Part) addLines(kind diff.Kind, lines []edits.Line) {
	for i := range lines {
		line := &lines[i]
		if line.From == 0 {
			p.add(row{kind: kind, offset: int32(line.Offset), before: line.Number, after: line.Number}, line.Text)
			continue
		}
		p.text = append(p.text, line.Text...)
		p.rows[len(p.rows)-1].end = int32(len(p.text))
	}
}

func (p *Part) add(r row, text []byte) {
	r.start = int32(len(p.text))
	p.text = append(p.text, text...)
	r.end = int32(len(p.text))
	p.rows = append(p.rows, r)
}
