package moves

import (
	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/tokens"
)

type seededLine struct {
	line    int
	sources *sources
}

// sources is the deleted lines that start alike, but for the first that have been taken.
type sources struct{ places []place }

// A side is one side of a file during the search.
type side struct {
	*compare.Side
	// edited marks the changed lines with a token that has no partner where it stands, and loose those with many.
	edited, loose, taken []bool
	// seeded lists the added lines that start as some deleted line does.
	seeded []seededLine
}

func newSide(s *compare.Side, old bool) *side {
	n := len(s.Lines)
	made := &side{Side: s, edited: make([]bool, n), loose: make([]bool, n), taken: make([]bool, n)}
	var segment *compare.Segment
	next := 0 // the first of its pieces that may reach this line
	for line := range s.Lines {
		if s.Segments[line] == nil || !s.Lines[line].Changed {
			continue
		}
		if segment != s.Segments[line] {
			segment, next = s.Segments[line], 0
		}
		start, end, changed := s.Start(line), s.Start(line+1), 0
		for i := next; i < len(segment.Pieces); i++ {
			first, stop := segment.Pieces[i].Side(old)
			if first >= end {
				break
			}
			changed, next = changed+max(min(stop, end)-max(first, start), 0), i
		}
		made.edited[line], made.loose[line] = changed > 0, 3*changed > end-start
	}
	return made
}

// free reports whether a line can join a block that has its neighbour.
func (s *side) free(line, neighbour int) bool {
	if line < 0 || line >= len(s.Lines) || !s.Lines[line].Changed || s.taken[line] {
		return false
	}
	return int(s.Lines[line].Row-s.Lines[neighbour].Row) == line-neighbour
}

func (s *side) startsParagraph(line int) bool {
	return line == 0 || s.Lines[line-1].Blank || !s.Lines[line-1].Changed
}

// runEnd returns the end of the free lines from one on. It stops once it has so many lines, or enough tokens.
func (s *side) runEnd(line, lines, enough int) int {
	end := line + 1
	for end-line < lines && s.Start(end)-s.Start(line) < enough && s.free(end, line) {
		end++
	}
	return end
}

// isCode reports whether a line is evidence of a move. Unrelated code shares its brackets, imports and stock phrases.
func (f *finder) isCode(ids []tokens.ID) bool {
	for i, id := range ids {
		switch {
		case i < 2 && f.dictionary.Has(id, "import", "include", "using", "package", "from", "use"):
			return false
		case id.Class() == tokens.Name && !f.dictionary.Has(id, "err"):
			return true
		case id.Class() == tokens.ValueWord && (len(ids) > i+1 && ids[len(ids)-1].Class() != tokens.Quote),
			id.Class() == tokens.ProseWord && ids[len(ids)-1].Class() == tokens.Space:
			return true
		}
	}
	return false
}
