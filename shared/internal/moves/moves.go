// Package moves finds code that a change deletes in one place and adds in another, also where it was indented, wrapped
// or renamed on the way. It only pairs the lines; package compare says what differs between them.
package moves

import (
	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/rules"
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
	from, to := m.From.Side, m.To.Side
	return tokendiff.Piece{
		A: from.Start(m.From.First), AEnd: from.Start(m.From.End), B: to.Start(m.To.First), BEnd: to.Start(m.To.End),
	}
}

// A place is a line of a side.
type place struct {
	*side
	line int
}

type finder struct {
	dictionary *tokens.Dictionary
	names      names
	seeds      map[uint64]*sources
	blocks     []block
	work       int // what is left
}

// Find returns the moves in no order, and false if the search was given up.
func Find(dictionary *tokens.Dictionary, oldSides, newSides []*compare.Side, renames *rules.Renames) ([]Move, bool) {
	f := finder{dictionary: dictionary, seeds: map[uint64]*sources{}, work: 1 << 22}
	f.names = findNames(dictionary.Len(), oldSides, newSides, renames)
	for _, before := range oldSides {
		f.index(newSide(before, true))
	}
	if len(f.seeds) == 0 {
		return nil, true
	}
	var targets []*side
	for _, after := range newSides {
		targets = append(targets, newSide(after, false))
		f.findSeeds(targets[len(targets)-1])
		f.work += workPerToken * len(after.IDs)
	}
	for _, each := range passes {
		for _, to := range targets {
			f.search(to, each)
		}
	}
	for i := range f.blocks {
		f.takeAbove(&f.blocks[i])
		f.takeEdges(&f.blocks[i])
	}
	var found []Move
	for _, b := range joinNeighbours(f.blocks) {
		from, to := End{b.from.Side, b.fromLines[0], b.fromLines[1]}, End{b.to.Side, b.toLines[0], b.toLines[1]}
		found = append(found, Move{from, to})
	}
	return found, f.work > 0
}

// seedAt returns a hash of the tokens from a line on, if a block can start there.
// Lines of different commits never match.
func (f *finder) seedAt(at place, names []tokens.ID) (hash uint64, ok bool) {
	if !at.edited[at.line] || at.freeTokens(2*seedTokens+1, seedTokens) < seedTokens {
		return 0, false
	}
	start := at.Start(at.line)
	hash = uint64(at.Commit)
	for _, id := range at.IDs[start : start+seedTokens] {
		hash = (hash ^ hash>>32 ^ uint64(matchedAs(names, id))) * 0x9E3779B97F4A7C15
	}
	return hash, true
}

func (f *finder) index(from *side) {
	for line := range from.Lines {
		if hash, ok := f.seedAt(place{from, line}, f.names.old); ok {
			alike := f.seeds[hash]
			if alike == nil {
				alike = new(sources)
				f.seeds[hash] = alike
			}
			alike.places = append(alike.places, place{from, line})
		}
	}
}

func (f *finder) findSeeds(to *side) {
	for line := range to.Lines {
		if hash, ok := f.seedAt(place{to, line}, f.names.new); ok {
			if alike := f.seeds[hash]; alike != nil {
				to.seeded = append(to.seeded, seededLine{line, alike})
			}
		}
	}
}

func (f *finder) search(to *side, each pass) {
	passed := 0
	for _, seeded := range to.seeded {
		at := place{to, seeded.line}
		if at.line < passed || to.taken[at.line] || f.work <= 0 || each.paragraphs != to.startsParagraph(at.line) {
			continue
		}
		from, found := f.best(at, seeded.sources)
		if !found {
			continue
		}
		if !each.paragraphs {
			f.growUp(&from, &at)
		}
		b := f.grow(from, at)
		if b.substance >= each.least {
			b.take()
			f.blocks = append(f.blocks, b)
		}
		// Each line of a long block that was refused would only grow it again.
		if b.toLines[1]-at.line > 2*largeLines {
			passed = b.toLines[1]
		}
	}
}

// best returns the free deleted line from which the most tokens equal those from an added one on.
func (f *finder) best(to place, alike *sources) (from place, found bool) {
	for len(alike.places) > 0 && alike.places[0].taken[alike.places[0].line] {
		alike.places = alike.places[1:]
	}
	longest, tried := 0, 0
	for i := 0; i < len(alike.places) && tried < maxCandidates; i++ {
		c := alike.places[i]
		f.work--
		if c.taken[c.line] {
			continue
		}
		tried++
		if c.Commit != to.Commit || editedInPlace(c, to) {
			continue
		}
		a, b := c.Start(c.line), to.Start(to.line)
		n := f.equalRun(c.IDs[a:min(len(c.IDs), a+maxCompared)], to.IDs[b:])
		if n > longest {
			n = min(n, c.freeTokens(len(c.Lines), n), to.freeTokens(len(to.Lines), n))
		}
		if n > longest {
			from, longest = c, n
		}
	}
	return from, longest >= seedTokens
}

// freeTokens counts the tokens of the free lines from a place on, up to some lines or until it has some tokens.
func (p place) freeTokens(lines, wanted int) int {
	return p.Start(p.runEnd(p.line, lines, wanted)) - p.Start(p.line)
}

// editedInPlace reports whether two lines are better explained by where they stand.
func editedInPlace(from, to place) bool {
	if from.Segments[from.line] == to.Segments[to.line] {
		return !from.loose[from.line] || !to.loose[to.line]
	}
	return !from.loose[from.line] && !to.loose[to.line]
}

func (f *finder) equalRun(before, after []tokens.ID) (n int) {
	for n < min(len(before), len(after)) && f.names.match(before[n], after[n]) {
		n++
	}
	f.work -= n + 1
	return n
}
