package compare

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/tokendiff"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// slide settles a piece that only adds or only drops tokens. Where the code beside it repeats its ends, it
// could lie in several places: "/v2" in "a/v2/b" is also "v2/". The choice must not depend on that code.
func slide(before, after *Side, stretch tokendiff.Piece, pieces []tokendiff.Piece, i int) {
	p := &pieces[i]
	if p.Replaces() {
		return
	}
	left, right := p.A-stretch.A, stretch.AEnd-p.AEnd
	if i > 0 {
		left = p.A - pieces[i-1].AEnd - 1
	}
	if i+1 < len(pieces) {
		right = pieces[i+1].A - p.AEnd - 1
	}
	s, start, end := before, p.A, p.AEnd
	if start == end {
		s, start, end = after, p.B, p.BEnd
	}
	by := 0
	for by < right && s.IDs[start+by] == s.IDs[end+by] {
		by++
	}
	best, bestFitness := by, -1
	for ; by > -left && s.IDs[start+by-1] == s.IDs[end+by-1]; by-- {
		if bestFitness < 0 {
			bestFitness = s.fitness(start+by, end+by)
		}
		if fitness := s.fitness(start+by-1, end+by-1); fitness > bestFitness {
			best, bestFitness = by-1, fitness
		}
	}
	*p = tokendiff.Piece{A: p.A + best, AEnd: p.AEnd + best, B: p.B + best, BEnd: p.BEnd + best}
}

// fitness prefers lines that the patch changes, then whole lines, then a start that does not cut a dotted name or a
// path.
func (s *Side) fitness(start, end int) (score int) {
	if s.Lines[s.LineOf(start)].Changed && s.Lines[s.LineOf(end-1)].Changed {
		score += 16
	}
	if s.StartsLine(start) && s.StartsLine(end) {
		score += 8
	}
	if s.IDs[start].Nesting() >= 0 {
		score += 4
	}
	connects := func(token int) bool { return s.IDs[token].Word() == '.' || s.IDs[token].Word() == '/' }
	if start == 0 || !connects(start-1) {
		score += 2
	}
	if !connects(start) {
		score++
	}
	return score
}

// splitNames makes a piece of each name where a few names in a row replace as many, as when two renames meet.
func splitNames(before, after *Side, pieces []tokendiff.Piece) []tokendiff.Piece {
	const most = 4
	isName := func(id tokens.ID) bool { return id.Class() == tokens.Name }
	splits := func(p tokendiff.Piece) bool {
		return p.AEnd-p.A == p.BEnd-p.B && !p.Single() && p.AEnd-p.A <= most && ChangesOnly(before, after, p, isName)
	}
	if !slices.ContainsFunc(pieces, splits) {
		return pieces
	}
	var split []tokendiff.Piece
	for _, p := range pieces {
		for splits(p) {
			split = append(split, tokendiff.Piece{A: p.A, AEnd: p.A + 1, B: p.B, BEnd: p.B + 1})
			p.A, p.B = p.A+1, p.B+1
		}
		split = append(split, p)
	}
	return split
}

// A cutter makes segments. Its lines are the first that are in none yet.
type cutter struct {
	old, new         *Side
	oldLine, newLine int
	current          tokendiff.Piece
	segments         []Segment
}

// cut ends a segment wherever both sides start a line outside a piece. It leaves out lines that are wholly unchanged.
func cut(before, after *Side, stretch tokendiff.Piece, pieces []tokendiff.Piece) []Segment {
	c := cutter{old: before, new: after, current: stretch}
	c.oldLine, c.newLine = max(before.LineOf(stretch.A), 0), max(after.LineOf(stretch.B), 0)
	c.segments = make([]Segment, 0, min(len(pieces), max(len(before.Lines), len(after.Lines)))*3/4+1)
	a, b, first := stretch.A, stretch.B, 0
	for next := 0; next <= len(pieces); next++ {
		equalEnd := stretch.AEnd
		if next < len(pieces) {
			equalEnd = pieces[next].A
		}
		for ; a <= equalEnd; a, b = a+1, b+1 {
			if before.lineStarts[a] && after.lineStarts[b] && (a > c.current.A || b > c.current.B) {
				c.endAt(a, b, pieces[first:next:next])
				first = next
			}
		}
		if next < len(pieces) {
			a, b = pieces[next].AEnd, pieces[next].BEnd
		}
	}
	for i := range c.segments {
		s := &c.segments[i]
		before.assign(s, s.A, s.AEnd)
		after.assign(s, s.B, s.BEnd)
	}
	return c.segments
}

func (c *cutter) endAt(a, b int, pieces []tokendiff.Piece) {
	c.current.AEnd, c.current.BEnd = a, b
	rows := c.old.passChanged(&c.oldLine, a) + c.new.passChanged(&c.newLine, b)
	if rows > 0 || len(pieces) > 0 {
		segment := Segment{Old: c.old, New: c.new, Piece: c.current, Pieces: pieces, Rows: rows, Open: len(pieces) > 0}
		c.segments = append(c.segments, segment)
	}
	c.current = tokendiff.Piece{A: a, B: b}
}

// passChanged moves past the lines that start before a token, and counts the changed ones that have tokens.
func (s *Side) passChanged(line *int, end int) (changed int) {
	for ; s.Start(*line) < end; *line++ {
		if s.Lines[*line].Changed && s.Start(*line) < s.Start(*line+1) {
			changed++
		}
	}
	return changed
}

func (s *Side) assign(segment *Segment, start, end int) {
	if start == end {
		return
	}
	for line := s.LineOf(start); s.Start(line) < end; line++ {
		if s.Start(line) < s.Start(line+1) {
			s.Segments[line] = segment
		}
	}
}
