package folding

import (
	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/hints"
	"github.com/quire-review/quire/shared/internal/moves"
	"github.com/quire-review/quire/shared/internal/rules"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// What a batch holds is weighed in tokens.
const (
	lineWeight    = 4
	segmentWeight = 40
	editWeight    = 20
	partWeight    = 120
)

// Batch is the files in which rules and moves are sought together. Its zero value is empty.
type Batch struct {
	Parts []*Part
	// Weight is about its memory, in units of eight bytes.
	Weight int

	dictionary tokens.Dictionary
	lexer      tokens.Lexer
	spareLines [2][][]byte
	comparer   compare.Comparer
	renames    *rules.Renames
	moves      []moves.Move
	moved      [][]compare.Segment // of each move
}

// Add compares a part where it stands. streams is what a parser made of its two sources, or nil.
func (b *Batch) Add(p *Part, streams *[2][]byte) {
	if !p.Generated && len(p.Edits) > 0 {
		if !p.whole {
			p.lines = b.spareLines
		}
		p.tokenise(&b.lexer, &b.dictionary, streams)
		b.spareLines = p.lines
		p.segments = b.comparer.InPlace(&p.old, &p.new)
		if p.new.ByLayout && !p.new.Parsed {
			p.compareIndentation(&b.dictionary)
		}
	}
	p.rows, p.text, p.lines = nil, nil, [2][][]byte{}
	b.Parts = append(b.Parts, p)
	b.Weight += partWeight + editWeight*len(p.Edits) + segmentWeight*len(p.segments)
	for _, side := range []*compare.Side{&p.old, &p.new} {
		side.ForgetUnchangedTree()
		b.Weight += len(side.IDs) + 2*len(side.Nodes) + lineWeight*len(side.Lines)
	}
}

func (b *Batch) sides() (before, after []*compare.Side) {
	for _, p := range b.Parts {
		if len(p.segments) > 0 {
			before, after = append(before, &p.old), append(after, &p.new)
		}
	}
	return before, after
}

// candidates returns the segments that rules could fold.
func (b *Batch) candidates() (all []*compare.Segment) {
	add := func(segments []compare.Segment) {
		for i := range segments {
			if s := &segments[i]; s.Rows > 0 && !s.Broken {
				all = append(all, s)
			}
		}
	}
	for _, p := range b.Parts {
		add(p.segments)
	}
	for _, segments := range b.moved {
		add(segments)
	}
	return all
}

// FindMoves comes after the last Add. It reports false if the search was given up.
func (b *Batch) FindMoves() (complete bool) {
	before, after := b.sides()
	b.renames = rules.FindRenames(&b.dictionary, b.candidates())
	b.moves, complete = moves.Find(&b.dictionary, before, after, b.renames)
	for i := range b.moves {
		m := &b.moves[i]
		for _, end := range []moves.End{m.From, m.To} {
			for _, s := range end.Side.Segments[end.First:end.End] {
				if s != nil {
					s.Broken, s.Open = true, true
				}
			}
		}
		segments := b.comparer.Moved(m.From.Side, m.To.Side, m.Tokens())
		for i := range segments {
			segments[i].Moved = true
		}
		b.moved = append(b.moved, segments)
	}
	return complete
}

// Outcome is what a batch found. The verdicts on lines are in its parts.
type Outcome struct {
	// Rules starts with Formatting and ImportOrder, which may have no places.
	Rules    []Rule
	Moves    []Move
	Findings []*Finding // in patch order
	// Survivors are the tests that seemed lost, but were only reformatted or renamed.
	Survivors []hints.Spot
}

// Decide comes after FindMoves. shown reports whether an earlier batch has left an example of a rule open.
func (b *Batch) Decide(hinted hints.SoFar, shown func(spelling []byte) bool) *Outcome {
	before, _ := b.sides()
	segments := b.candidates()
	if len(b.moves) > 0 { // moved code has been compared anew
		b.renames = rules.FindRenames(&b.dictionary, segments)
	}
	learned := rules.Apply(&b.dictionary, segments, b.renames, before)
	for _, p := range b.Parts {
		p.openPartnersOfUnchanged()
		openIslands(&p.old)
		openIslands(&p.new)
	}
	o := &Outcome{Rules: append(builtInRules(), describeRules(learned, shown)...)}
	o.Survivors = b.findSurvivors(hinted)
	w := verdictWriter{Outcome: o, hinted: hinted.Places}
	for _, p := range b.Parts {
		w.writePart(p)
	}
	o.Moves = describeMoves(b.moves)
	return o
}

// findSurvivors returns the lost tests whose lines fold and have new lines that stand for them. Of the others, it adds
// the first in each edit to the hinted places.
func (b *Batch) findSurvivors(hinted hints.SoFar) (survivors []hints.Spot) {
	hasLost := map[int]bool{}
	for _, lost := range hinted.LostTests {
		hasLost[lost[0].File] = true
	}
	living := map[hints.Spot]bool{}
	for _, p := range b.Parts {
		for line := 0; line < len(p.old.Segments) && hasLost[p.File.Index]; line++ {
			if s := p.old.Segments[line]; s != nil && !s.Open && s.Replaces() {
				living[hints.Spot{File: p.File.Index, Offset: int64(p.old.Lines[line].Row)}] = true
			}
		}
	}
	for _, lost := range hinted.LostTests {
		first := true
		for _, test := range lost {
			if living[test] {
				survivors = append(survivors, test)
			} else if first && test.File >= b.Parts[0].File.Index {
				hinted.Places[test], first = true, false
			}
		}
	}
	return survivors
}
