// Package moves finds code that a change deletes in one place and adds in another, also where it was indented, wrapped or
// renamed on the way. It only pairs the lines; package compare says what differs between them.
package moves

import (
	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/tokendiff"
	"github.com/quire-review/quire/shared/internal/tokens"
)

const (
	// A block is found by this many equal tokens from the start of a line.
	seedTokens = 8
	// A move has at least minLines equal lines of real code. One with largeLines is taken before smaller ones can take
	// lines out of it.
	minLines, largeLines = 3, 12
	// maxCandidates is how many places with one seed are tried, and maxCompared over how many tokens. They keep the
	// search linear however often a block repeats.
	maxCandidates, maxCompared = 8, 400
	// workPerToken bounds the search as a whole.
	workPerToken = 100
)

// A pass takes the blocks that have some equal lines of real code at least. Those that start a paragraph go first, or a
// block would take the last lines of a function that merely ends like the one above it.
type pass struct {
	least      int
	paragraphs bool
}

var passes = []pass{{largeLines, true}, {minLines, true}, {largeLines, false}, {minLines, false}}

// End is adjacent deleted or added lines, from First up to End.
type End struct {
	Side       *compare.Side
	First, End int
}

// Move is one moved block. No line is in two.
type Move struct{ From, To End }

// Tokens returns those of both ends.
func (m *Move) Tokens() tokendiff.Piece {
	from, to := m.From, m.To
	return tokendiff.Piece{A: from.Side.Start(from.First), AEnd: from.Side.Start(from.End), B: to.Side.Start(to.First), BEnd: to.Side.Start(to.End)}
}

// A place is a line of a side.
type place struct {
	*side
	line int
}

type seed struct {
	commit int
	ids    [seedTokens]tokens.ID
}

type finder struct {
	dictionary *tokens.Dictionary
	renamed    func(tokens.ID) tokens.ID
	seeds      map[seed][]place
	blocks     []block
	work       int // what is left
}

// Find returns the moves in no order. renamed gives an old token as it would be on the new side. complete is false if
// the search was given up.
func Find(dictionary *tokens.Dictionary, oldSides, newSides []*compare.Side, renamed func(tokens.ID) tokens.ID) (found []Move, complete bool) {
	f := finder{dictionary: dictionary, renamed: renamed, seeds: map[seed][]place{}, work: 1 << 22}
	for _, before := range oldSides {
		f.index(newSide(before, true))
	}
	if len(f.seeds) == 0 {
		return nil, true
	}
	var targets []*side
	for _, after := range newSides {
		targets = append(targets, newSide(after, false))
		f.work += workPerToken * len(after.IDs)
	}
	for _, each := range passes {
		for _, to := range targets {
			f.search(to, each)
		}
	}
	for i := range f.blocks {
		b := &f.blocks[i]
		f.takeEdges(b)
		found = append(found, Move{End{b.from.Side, b.fromLines[0], b.fromLines[1]}, End{b.to.Side, b.toLines[0], b.toLines[1]}})
	}
	return found, f.work > 0
}

// seedAt returns the tokens from a line on, if a block can start there.
func (f *finder) seedAt(at place) (key seed, ok bool) {
	if !at.edited[at.line] || at.taken[at.line] {
		return key, false
	}
	start := at.Start(at.line)
	if start+seedTokens > at.Start(at.runEnd(at.line, seedTokens*2)) {
		return key, false
	}
	key.commit = at.Commit
	copy(key.ids[:], at.IDs[start:])
	return key, true
}

func (f *finder) index(from *side) {
	for line := range from.Lines {
		if key, ok := f.seedAt(place{from, line}); ok {
			for i, id := range key.ids {
				key.ids[i] = f.renamed(id)
			}
			f.seeds[key] = append(f.seeds[key], place{from, line})
		}
	}
}

func (f *finder) search(to *side, each pass) {
	least := each.least
	for line := 0; line < len(to.Lines) && f.work > 0; line++ {
		if each.paragraphs && !to.startsParagraph(line) {
			continue
		}
		from, found := f.best(place{to, line})
		if !found {
			continue
		}
		at := place{to, line}
		if !each.paragraphs {
			f.growUp(&from, &at)
		}
		b := f.grow(from, at)
		if b.substance >= least {
			b.take()
			f.blocks = append(f.blocks, b)
		}
		// Each line of a long block that was refused would only grow it again.
		if b.substance >= least || b.toLines[1]-line > 2*largeLines {
			line = b.toLines[1] - 1
		}
	}
}

// best returns the free deleted line from which the most tokens equal those from an added one on.
func (f *finder) best(to place) (from place, found bool) {
	key, ok := f.seedAt(to)
	candidates := f.seeds[key]
	if !ok || len(candidates) == 0 {
		return from, false
	}
	for len(candidates) > 0 && candidates[0].taken[candidates[0].line] {
		candidates = candidates[1:]
		f.seeds[key] = candidates
	}
	b, bEnd := to.Start(to.line), to.Start(to.runEnd(to.line, maxCompared/4))
	longest, tried := 0, 0
	for i := 0; i < len(candidates) && tried < maxCandidates; i++ {
		c := candidates[i]
		if f.work--; c.taken[c.line] {
			continue
		}
		if tried++; editedInPlace(c, to) {
			continue
		}
		a, aEnd := c.Start(c.line), c.Start(c.runEnd(c.line, maxCompared/4))
		if n := f.equalRun(c.IDs[a:min(aEnd, a+maxCompared)], to.IDs[b:bEnd]); n > longest {
			from, longest = c, n
		}
	}
	return from, longest >= seedTokens
}

// editedInPlace reports whether two lines are better explained by where they stand.
func editedInPlace(from, to place) bool {
	if from.Segments[from.line] == to.Segments[to.line] {
		return !from.loose[from.line] || !to.loose[to.line]
	}
	return !from.loose[from.line] && !to.loose[to.line]
}

func (f *finder) equalRun(before, after []tokens.ID) (n int) {
	for n < min(len(before), len(after)) && (before[n] == after[n] || f.renamed(before[n]) == after[n]) {
		n++
	}
	f.work -= n + 1
	return n
}
