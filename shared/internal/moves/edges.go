package moves

import (
	"cmp"
	"math"
	"slices"

	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// edgeLines is how many differing lines at a block's start or end still belong to it.
const edgeLines = 3

// takeAbove adds the equal lines above a block that starts within a function, where no other block has wanted them.
func (f *finder) takeAbove(b *block) {
	from, to := place{b.from, b.fromLines[0]}, place{b.to, b.toLines[0]}
	if from.Lines[from.line].Indented && to.Lines[to.line].Indented {
		f.growUp(&from, &to)
		b.fromLines[0], b.toLines[0] = from.line, to.line
		b.take()
	}
}

// alike reports whether two lines share at least half of their words.
func (f *finder) alike(before, after []tokens.ID) bool {
	const longest = 100
	before, after = before[:min(len(before), longest)], after[:min(len(after), longest)]
	words, shared := 0, 0
	for _, id := range before {
		if id.Class() != tokens.Sign {
			words++
			if slices.ContainsFunc(after, func(other tokens.ID) bool { return f.names.match(id, other) }) {
				shared++
			}
		}
	}
	return shared > 0 && 2*shared >= words
}

// takeEdges adds what is left of a block's first and last paragraph, so that an edited signature or last line shows as
// an edit inside the move.
func (f *finder) takeEdges(b *block) {
	for edge, by := range []int{-1, 1} {
		fromLast, toLast := b.fromLines[edge]-edge, b.toLines[edge]-edge
		fromRest, toRest := b.from.restOfParagraph(fromLast, by), b.to.restOfParagraph(toLast, by)
		if fromRest == 0 && b.to.isBrackets(toLast+by) || toRest == 0 && b.from.isBrackets(fromLast+by) {
			continue // git has kept that line of the other end, for its like in the code beside it
		}
		if fromRest > edgeLines || toRest > edgeLines {
			if fromRest == 0 || toRest == 0 || !f.alike(b.from.Of(fromLast+by), b.to.Of(toLast+by)) {
				continue
			}
			fromRest, toRest = 1, 1
		}
		b.fromLines[edge] += by * fromRest
		b.toLines[edge] += by * toRest
		b.take()
	}
}

func (s *side) isBrackets(line int) bool {
	isWord := func(id tokens.ID) bool { return id.Class() != tokens.Sign && id.Class() != tokens.Space }
	return line >= 0 && line < len(s.Lines) && !slices.ContainsFunc(s.Of(line), isWord)
}

// restOfParagraph counts the free lines beyond one up to a blank line, and stops once they are too many for an edge.
func (s *side) restOfParagraph(line, by int) (n int) {
	for n <= edgeLines && s.free(line+by*(n+1), line) && !s.Lines[line+by*(n+1)].Blank {
		n++
	}
	return n
}

// joinNeighbours makes one block of two that follow each other at both ends. Only then is their nesting compared.
func joinNeighbours(blocks []block) (joined []block) {
	order.Stable(blocks, func(a, b block) int {
		return cmp.Or(a.to.File-b.to.File, cmp.Compare(a.to.Lines[a.toLines[0]].Row, b.to.Lines[b.toLines[0]].Row))
	})
	for _, b := range blocks {
		if n := len(joined) - 1; n >= 0 && joined[n].from == b.from && joined[n].to == b.to &&
			b.from.follows(joined[n].fromLines[1], b.fromLines[0]) && b.to.follows(joined[n].toLines[1], b.toLines[0]) {
			joined[n].fromLines[1], joined[n].toLines[1] = b.fromLines[1], b.toLines[1]
		} else {
			joined = append(joined, b)
		}
	}
	return joined
}

// follows reports whether only a few free lines lie between the end of one block and the start of another.
func (s *side) follows(end, start int) bool {
	if start < end || start-end > edgeLines || int(s.Lines[start].Row-s.Lines[end-1].Row) != start-end+1 {
		return false
	}
	return start == end || s.free(end, end-1) && s.runEnd(end, start-end, math.MaxInt) == start
}
