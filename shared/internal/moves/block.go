package moves

import (
	"math"
	"slices"

	"github.com/quire-review/quire/shared/internal/tokens"
)

const (
	// maxGap is the most tokens in a row that can differ inside a block, on both sides together.
	maxGap = 200
	// After a gap, resumeTokens must be equal, and one more for every gapPerToken of the gap.
	resumeTokens, gapPerToken = 4, 8
	// reachLines is how far a block looks ahead at once.
	reachLines = 8
)

// A block is a move in the making.
type block struct {
	from, to           *side
	fromLines, toLines [2]int
	// substance counts its equal lines of real code. It is 0 if more differs than is kept.
	substance int
}

func (b *block) take() {
	for line := b.fromLines[0]; line < b.fromLines[1]; line++ {
		b.from.taken[line] = true
	}
	for line := b.toLines[0]; line < b.toLines[1]; line++ {
		b.to.taken[line] = true
	}
}

// A cursor is a token of the free lines that follow a seed.
type cursor struct {
	place
	token int
	end   int // the line up to which they are known to be free
}

// ahead returns the free tokens from the cursor on: all, or at least as many as a gap needs.
func (c *cursor) ahead() []tokens.ID {
	for c.Start(c.end)-c.token < 2*maxGap && c.free(c.end, c.line) {
		c.end = c.runEnd(c.end, reachLines, math.MaxInt)
	}
	return c.IDs[c.token:c.Start(c.end)]
}

// grow returns the block around a seed. It ends at the last place where both sides end a line within equal tokens.
func (f *finder) grow(from, to place) block {
	a, b := cursor{from, from.Start(from.line), from.line}, cursor{to, to.Start(to.line), to.line}
	firstA, firstB := a.token, b.token
	endA, endB, equal, equalAtEnd, substance, substanceAtEnd := firstA, firstB, 0, 0, 0, 0
	var previous []tokens.ID
	for lineStart := b.token; ; {
		n := f.equalRun(a.ahead(), b.ahead())
		if n == 0 {
			// A gap much longer than what is equal so far would hardly leave a block that is mostly kept.
			if !f.bridge(&a, &b, min(maxGap, 4*equal)) {
				break
			}
			lineStart = b.token
			if !to.StartsLine(b.token) {
				lineStart = -1
			}
		}
		for range n {
			a.token, b.token = a.token+1, b.token+1
			equal++
			if !to.StartsLine(b.token) {
				continue
			}
			if lineStart >= 0 {
				if line := to.IDs[lineStart:b.token]; !slices.Equal(previous, line) && f.isCode(line) {
					substance, previous = substance+1, line
				}
			}
			lineStart = b.token
			if from.StartsLine(a.token) {
				endA, endB, equalAtEnd, substanceAtEnd = a.token, b.token, equal, substance
			}
		}
	}
	grown := block{from: from.side, to: to.side}
	grown.fromLines, grown.toLines = [2]int{from.line, from.line + 1}, [2]int{to.line, to.line + 1}
	if endA > firstA && 2*equalAtEnd >= max(endA-firstA, endB-firstB) {
		grown.fromLines[1], grown.toLines[1] = from.LineOf(endA-1)+1, to.LineOf(endB-1)+1
		grown.substance = substanceAtEnd
		if grown.substance == minLines-1 && f.goesOnUnchanged(&grown) {
			grown.substance++
		}
	}
	return grown
}

// goesOnUnchanged reports whether a block ends only because the patch has kept its next line, pairing it with its like
// in other code. That line is evidence too.
func (f *finder) goesOnUnchanged(b *block) bool {
	from, to := b.fromLines[1], b.toLines[1]
	if from == len(b.from.Lines) || to == len(b.to.Lines) || b.from.Lines[from].Changed == b.to.Lines[to].Changed {
		return false
	}
	return slices.Equal(b.from.Of(from), b.to.Of(to)) && f.isCode(b.to.Of(to))
}

// growUp takes in the equal lines above a seed, which were too short or too common to be one.
func (f *finder) growUp(from, to *place) {
	for a, b := from.line, to.line; ; {
		a, b = from.tokenLineAbove(a), to.tokenLineAbove(b)
		if a < 0 || b < 0 || len(from.Of(a)) != len(to.Of(b)) || f.equalRun(from.Of(a), to.Of(b)) < len(to.Of(b)) {
			return
		}
		from.line, to.line = a, b
	}
}

// tokenLineAbove returns the nearest free line above one that has tokens, or -1.
func (s *side) tokenLineAbove(line int) int {
	for above := line - 1; s.free(above, line); above-- {
		if len(s.Of(above)) > 0 {
			return above
		}
	}
	return -1
}

// bridge moves to the nearest place where the block goes on. A difference in the first line of a paragraph on both
// sides ends the block instead, since what follows may come from anywhere.
func (f *finder) bridge(a, b *cursor, longest int) bool {
	before, after := a.ahead(), b.ahead()
	if len(before) == 0 || len(after) == 0 ||
		a.startsParagraph(a.LineOf(a.token)) && b.startsParagraph(b.LineOf(b.token)) {
		return false
	}
	// A whole equal line is the better sign, since similar lines share stretches of tokens.
	return f.resume(a, b, longest, true) || f.resume(a, b, longest, false)
}

func (f *finder) resume(a, b *cursor, longest int, atLines bool) bool {
	before, after := a.ahead(), b.ahead()
	for gap := 1; gap <= longest && gap < len(before)+len(after); gap++ {
		for dropped := max(0, gap-len(after)+1); dropped <= min(gap, len(before)-1); dropped++ {
			added, needed := gap-dropped, resumeTokens+gap/gapPerToken
			f.work--
			if atLines && !b.StartsLine(b.token+added) || !f.names.match(before[dropped], after[added]) {
				continue
			}
			if atLines {
				needed = max(needed, len(b.Of(b.LineOf(b.token+added))))
			}
			if f.equalRun(before[dropped:min(dropped+needed, len(before))], after[added:]) == needed {
				a.token, b.token = a.token+dropped, b.token+added
				return true
			}
		}
	}
	return false
}
