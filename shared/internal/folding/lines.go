package folding

import (
	"cmp"

	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// islandLines is the most formatted lines between two open ones that are shown with them.
// A fold would take as much room.
const islandLines = 2

// eachUnchanged visits the old and new line of each unchanged row.
func (p *Part) eachUnchanged(visit func(before, after int)) {
	a := 0
	for b := range p.new.Lines {
		if p.new.Lines[b].Changed {
			continue
		}
		for a < len(p.old.Lines) && p.old.Lines[a].Changed {
			a++
		}
		if a < len(p.old.Lines) && p.new.Lines[b].Row != tokens.NoRow {
			visit(a, b)
		}
		a++
	}
}

// compareIndentation finds, without a tree, the unchanged lines that stay behind when the statement above them is
// indented anew.
func (p *Part) compareIndentation(dictionary *tokens.Dictionary) {
	indent := func(side *compare.Side, token int) int {
		if id := side.IDs[token]; id.Class() == tokens.Space {
			return len(dictionary.Text(id))
		}
		return 0
	}
	p.eachUnchanged(func(before, after int) {
		first := p.new.Start(after)
		if len(p.new.Of(after)) < 2 || len(p.old.Of(before)) < 2 || first == 0 || p.new.IDs[first].IsProse() {
			return
		}
		above := p.new.Segments[p.new.LineOf(first-1)]
		if above == nil || !above.Replaces() || above.BEnd != first || p.new.IDs[first-1].Class() != tokens.Space {
			return
		}
		own := indent(&p.new, first)
		crossed := cmp.Compare(indent(&p.old, above.A), own) != cmp.Compare(indent(&p.new, above.B), own)
		if crossed && len(above.Pieces) == 1 && above.Pieces[0].Size() <= 2 {
			p.new.LeftBlock = append(p.new.LeftBlock, after)
		}
	})
}

// openPartnersOfUnchanged minds the unchanged rows that the comparison pairs otherwise than the patch does. If one side
// of such a row came or went, it cannot show that itself, so the changed rows that stand for its other side do.
func (p *Part) openPartnersOfUnchanged() {
	p.eachUnchanged(func(before, after int) {
		was, is := p.old.Segments[before], p.new.Segments[after]
		if was == nil || is == nil || was == is {
			return
		}
		for _, pair := range [][2]*compare.Segment{{was, is}, {is, was}} {
			if lost, kept := pair[0], pair[1]; lost.Open && !lost.Replaces() && len(lost.Pieces) > 0 {
				kept.Open = true
			}
		}
	})
}

func openIslands(side *compare.Side) {
	lastOpen := -1 // within this run of changed lines
	for line, s := range side.Segments {
		switch {
		case !side.Lines[line].Changed:
			lastOpen = -1
		case s != nil && s.Open:
			for between := lastOpen + 1; lastOpen >= 0 && line-lastOpen-1 <= islandLines && between < line; between++ {
				island := side.Segments[between]
				if island != nil && !island.Moved && len(island.Pieces) == 0 && island.Rows <= 2*islandLines {
					island.Open = true
				}
			}
			lastOpen = line
		}
	}
}

// settleEmptyLines gives each changed line without tokens the segment that decides it, if it is more than formatting.
func settleEmptyLines(side *compare.Side) {
	for first := 0; first < len(side.Lines); first++ {
		end := first
		for end < len(side.Lines) && len(side.Of(end)) == 0 && (end == first || !side.Lines[end].StartsHunk) {
			end++
		}
		if end == first {
			continue
		}
		above, below := neighbourAt(side, first-1), neighbourAt(side, end)
		for line := first; line < end; line++ {
			if l := &side.Lines[line]; l.Changed && !l.Reordered {
				side.Segments[line] = decidingSegment(l, above, below, line-first+1, end-line)
			}
		}
		first = end - 1
	}
}

// A neighbour is the nearest line with tokens.
type neighbour struct {
	*compare.Segment
	line tokens.Line
}

func neighbourAt(side *compare.Side, line int) neighbour {
	if line < 0 || line >= len(side.Lines) {
		return neighbour{}
	}
	return neighbour{side.Segments[line], side.Lines[line]}
}

// inEdit reports whether the neighbour, some lines away, is in the same edit as a line.
func (n neighbour) inEdit(l *tokens.Line, distance int) bool {
	return n.Segment != nil && n.line.Changed && max(n.line.Row-l.Row, l.Row-n.line.Row) == int32(distance)
}

func decidingSegment(l *tokens.Line, above, below neighbour, fromAbove, fromBelow int) *compare.Segment {
	if above.Segment == below.Segment {
		return above.Segment
	}
	if !l.Blank { // a bracket or a separator that was taken for needless
		for _, n := range []neighbour{above, below} {
			if n.Segment != nil && n.Open {
				return n.Segment
			}
		}
	}
	// A blank line goes with the code above it, or else with that below.
	if above.inEdit(l, fromAbove) && (above.Open || above.Moved) {
		return above.Segment
	}
	if below.inEdit(l, fromBelow) && (below.Open || below.Moved) {
		return below.Segment
	}
	return nil
}

func isCommentSign(id tokens.ID) bool { return id.Class() == tokens.ProseSign }

func differs(s *compare.Segment) bool {
	return s != nil && s.Open && !s.Broken && (s.Reshaped || s.ChangesMoreThan(isCommentSign))
}

// changedInMeaning returns the unchanged new lines that need a look, with the reason.
func (p *Part) changedInMeaning() map[int]Reason {
	found := map[int]Reason{}
	for _, line := range p.new.LeftBlock {
		found[line] = OtherBlock
	}
	// A difference that no changed row shows must still show somewhere.
	shown := false
	for _, side := range []*compare.Side{&p.old, &p.new} {
		for line, s := range side.Segments {
			shown = shown || s != nil && s.Open && side.Lines[line].Changed
		}
	}
	p.eachUnchanged(func(before, after int) {
		was, is := p.old.Segments[before], p.new.Segments[after]
		switch {
		case found[after] != 0:
		case p.new.Lines[after].Misplaced:
			found[after] = Misplaced
		case is != nil && is == was && is.Rows == 0 && is.ChangesMoreThan(isCommentSign):
			found[after] = ReadsOtherwise
		case !shown && (differs(is) || differs(was)):
			found[after] = ReadsOtherwise
		}
	})
	return found
}
