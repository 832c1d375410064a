package compare

import (
	"slices"
	"sort"

	"github.com/quire-review/quire/shared/internal/tokendiff"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// A projection is one side's tree as seen through the tokens that have a partner: those that are equal, or replaced one
// for one. Partners have the same rank.
type projection struct {
	*Side
	start, end int
	// ranks has for each token of the stretch, and for its end, how many tokens before it have a partner.
	ranks []int32
	// paired has the token of each rank.
	paired []int32
	shapes []shape
}

// A shape is a node by the ranks that it covers.
type shape struct {
	*tokens.Node
	low, high int32
	// intact says that no token inside it came or went, and that it has its operator still.
	intact bool
}

// reshaping lists the tokens of each side at which the trees differ.
type reshaping struct{ old, new []int }

// compareTrees finds where the same tokens stand in another tree.
// What follows from a changed token is left to that token.
func compareTrees(before, after *Side, stretch tokendiff.Piece, pieces []tokendiff.Piece, inPlace bool) reshaping {
	a, b := project(before, true, stretch, pieces), project(after, false, stretch, pieces)
	a.findShapes(b)
	b.findShapes(a)
	found := reshaping{a.unmatched(b), b.unmatched(a)}
	found.compareBlocks(a, b, pieces, inPlace)
	return found
}

func project(s *Side, old bool, stretch tokendiff.Piece, pieces []tokendiff.Piece) *projection {
	start, end := stretch.Side(old)
	p := &projection{Side: s, start: start, end: end}
	p.ranks, p.paired = make([]int32, 0, end-start+1), make([]int32, 0, end-start)
	token := start
	passTo := func(stop int, paired bool) {
		for ; token < stop; token++ {
			p.ranks = append(p.ranks, int32(len(p.paired)))
			if paired {
				p.paired = append(p.paired, int32(token))
			}
		}
	}
	for _, piece := range pieces {
		first, stop := piece.Side(old)
		passTo(first, true)
		passTo(stop, piece.Single())
	}
	passTo(end, true)
	p.ranks = append(p.ranks, int32(len(p.paired)))
	return p
}

// partner returns the token of the other side that stands for one of this side, or -1.
func (p *projection) partner(token int32, other *projection) int32 {
	at := int(token) - p.start
	if at < 0 || int(token) >= p.end || p.ranks[at] == p.ranks[at+1] {
		return -1
	}
	return other.paired[p.ranks[at]]
}

func (p *projection) findShapes(other *projection) {
	first := sort.Search(len(p.Nodes), func(i int) bool { return int(p.Nodes[i].First) >= p.start })
	for i := first; i < len(p.Nodes) && int(p.Nodes[i].First) < p.end; i++ {
		node := &p.Nodes[i]
		end := min(int(node.Last)+1, p.end)
		low, high := p.ranks[int(node.First)-p.start], p.ranks[max(end-p.start, 0)]
		if low >= high {
			continue
		}
		intact := high-low == node.Last+1-node.First
		if intact && node.Operator >= 0 {
			operator := p.partner(node.Operator, other)
			intact = operator >= 0 && p.IDs[node.Operator] == other.IDs[operator]
		}
		p.shapes = append(p.shapes, shape{node, low, high, intact})
	}
}

// unmatched returns the ends of the nodes that the other side lacks. Both sides have their shapes in the same order, so
// one pass does.
func (p *projection) unmatched(other *projection) (found []int) {
	rest, sameStart := other.shapes, other.shapes
	for _, s := range p.shapes {
		for len(sameStart) > 0 && sameStart[0].low < s.low {
			sameStart = sameStart[1:]
		}
		for len(rest) > 0 && (rest[0].low < s.low || rest[0].low == s.low && rest[0].high > s.high) {
			rest = rest[1:]
		}
		if s.Block || hasShape(rest, s) {
			continue
		}
		operatorChanged := s.Operator >= 0 && p.partner(s.Operator, other) < 0
		groupsNothing := !s.intact && s.high-s.low == 1
		if operatorChanged || groupsNothing {
			continue
		}
		found = append(found, min(int(s.Last), p.end-1))
		if !startsAlike(sameStart, s) {
			found = append(found, int(s.First))
		}
	}
	return found
}

// startsAlike reports whether the other side has such a node too, so that only its end differs.
func startsAlike(shapes []shape, wanted shape) bool {
	const deepest = 16
	for _, s := range shapes[:min(len(shapes), deepest)] {
		if s.low == wanted.low && s.Kind == wanted.Kind {
			return true
		}
	}
	return false
}

func hasShape(shapes []shape, wanted shape) bool {
	for _, s := range shapes {
		if s.low != wanted.low || s.high != wanted.high {
			break
		}
		if s.Kind == wanted.Kind || !s.intact || !wanted.intact {
			return true
		}
	}
	return false
}

// compareBlocks finds the statements that are in another block than before. Blocks whose openers have no partners, as
// around moved code, correspond as their first common statement does.
func (r *reshaping) compareBlocks(a, b *projection, pieces []tokendiff.Piece, inPlace bool) {
	toNew, toOld := map[int32]int32{}, map[int32]int32{}
	known := func(p, other *projection, block int32) bool {
		return p.partner(block, other) >= 0 || inPlace && block == tokens.Root
	}
	rest, brackets := b.statementsFrom(b.start), loneBrackets(a.Side, b.Side, pieces)
	for _, was := range a.statementsFrom(a.start) {
		if int(was.First) >= a.end {
			break
		}
		first := a.partner(was.First, b)
		for len(rest) > 0 && rest[0].First < first {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].First != first {
			continue
		}
		is := rest[0]
		oldKnown, newKnown := known(a, b, was.Block), known(b, a, is.Block)
		stayed := oldKnown && newKnown && a.partner(was.Block, b) == is.Block
		if !oldKnown && !newKnown {
			stayed = firstSeen(toNew, was.Block, is.Block) && firstSeen(toOld, is.Block, was.Block)
		}
		if stayed {
			continue
		}
		r.old, r.new = append(r.old, int(was.First)), append(r.new, int(is.First))
		// Code that came or went with its braces shows itself.
		// A brace that only moved is easily missed, and a layout has none.
		if b.ByLayout || oldKnown && newKnown && hasBetween(brackets, is.Block, is.First) {
			b.LeftBlock = append(b.LeftBlock, b.LineOf(int(is.First)))
		}
	}
}

// loneBrackets returns, as tokens of the new side, where a small piece adds or drops a bracket without its pair.
func loneBrackets(before, after *Side, pieces []tokendiff.Piece) (places []int32) {
	const small = 8
	nesting := func(ids []tokens.ID) (sum int) {
		for _, id := range ids {
			sum += id.Nesting()
		}
		return sum
	}
	for _, p := range pieces {
		if p.Size() <= small && nesting(before.IDs[p.A:p.AEnd]) != nesting(after.IDs[p.B:p.BEnd]) {
			places = append(places, int32(p.B))
		}
	}
	return places
}

// hasBetween reports whether one of some ordered places lies after a token, up to another.
func hasBetween(places []int32, after, upTo int32) bool {
	i, _ := slices.BinarySearch(places, after+1)
	return i < len(places) && places[i] <= upTo
}

func (p *projection) statementsFrom(token int) []tokens.Statement {
	first := sort.Search(len(p.Statements), func(i int) bool { return int(p.Statements[i].First) >= token })
	return p.Statements[first:]
}

// firstSeen reports whether a key has the value that it had when it was first seen.
func firstSeen(seen map[int32]int32, key, value int32) bool {
	if _, known := seen[key]; !known {
		seen[key] = value
	}
	return seen[key] == value
}

// mark opens the segments in which the trees differ.
func (r *reshaping) mark(before, after *Side) {
	for _, token := range r.old {
		before.markReshaped(token)
	}
	for _, token := range r.new {
		after.markReshaped(token)
	}
}

func (s *Side) markReshaped(token int) {
	line := s.LineOf(token)
	if s.Segments[line] == nil { // an unchanged line: a bracket that matters may stand alone beside it
		s.Segments[line] = &Segment{Old: s, New: s}
	}
	s.Segments[line].Reshaped, s.Segments[line].Open = true, true
}
