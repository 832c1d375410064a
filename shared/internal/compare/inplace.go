package compare

import (
	"math"
	"slices"

	"github.com/quire-review/quire/shared/internal/tokendiff"
)

// apartLines is how many unchanged lines in a row are taken at the patch's word. Fewer may be chance, such as the blank
// lines and braces that git pairs up wrongly in code that was indented anew.
const apartLines = 7

// A walk goes down the lines of both sides. Unchanged lines pair up in order.
type walk struct {
	old, new *Side
	a, b     int
}

func (w *walk) done() bool { return w.a == len(w.old.Lines) && w.b == len(w.new.Lines) }

func (w *walk) atChange() bool {
	return w.a == len(w.old.Lines) || w.b == len(w.new.Lines) || w.old.Lines[w.a].Changed || w.new.Lines[w.b].Changed
}

func (w *walk) atHunk() bool {
	return w.a < len(w.old.Lines) && w.old.Lines[w.a].StartsHunk ||
		w.b < len(w.new.Lines) && w.new.Lines[w.b].StartsHunk
}

// next passes one edit or one unchanged line, and returns its tokens.
func (w *walk) next() tokendiff.Piece {
	a, b := w.a, w.b
	if w.atChange() {
		w.a, w.b = endOfChange(w.old, a), endOfChange(w.new, b)
	}
	if w.a == a && w.b == b {
		w.a, w.b = min(a+1, len(w.old.Lines)), min(b+1, len(w.new.Lines))
	}
	return tokendiff.Piece{A: w.old.Start(a), AEnd: w.old.Start(w.a), B: w.new.Start(b), BEnd: w.new.Start(w.b)}
}

func endOfChange(s *Side, line int) int {
	for line < len(s.Lines) && s.Lines[line].Changed {
		line++
	}
	return line
}

// alignInPlace aligns each group of neighbouring edits. If that changes far more than it must, git may have paired up
// two copies of a longer passage, and each hunk is aligned as one group.
func (c *Comparer) alignInPlace(before, after *Side, all tokendiff.Piece) []tokendiff.Piece {
	const slack = 200 // tokens
	pieces := c.alignGroups(before, after, apartLines)
	if size := sizeOf(pieces); size > slack && size > 2*c.aligner.LeastChange(all)+slack {
		return c.alignGroups(before, after, math.MaxInt)
	}
	return pieces
}

func (c *Comparer) alignGroups(before, after *Side, apart int) []tokendiff.Piece {
	pieces := c.all[:0]
	for w := (walk{old: before, new: after}); !w.done(); {
		c.anchorings = c.anchorings[:0]
		edits := 0
		for unchanged := 0; !w.done() && unchanged < apart && (len(c.anchorings) == 0 || !w.atHunk()); unchanged++ {
			if w.atChange() {
				edits, unchanged = edits+1, -1
			}
			c.anchorings = append(c.anchorings, w.next())
		}
		pieces = c.alignGroup(pieces, edits)
	}
	c.all = pieces
	return slices.Clone(pieces)
}

func sizeOf(pieces []tokendiff.Piece) (size int) {
	for _, p := range pieces {
		size += p.Size()
	}
	return size
}

// alignGroup follows the patch, but for the stretches where ignoring its unchanged lines changes far fewer tokens.
func (c *Comparer) alignGroup(pieces []tokendiff.Piece, edits int) []tokendiff.Piece {
	c.anchored = c.anchored[:0]
	for _, step := range c.anchorings {
		c.anchored = c.aligner.Align(c.anchored, step)
	}
	first, last := c.anchorings[0], c.anchorings[len(c.anchorings)-1]
	group := tokendiff.Piece{A: first.A, AEnd: last.AEnd, B: first.B, BEnd: last.BEnd}
	anchored, free := c.anchored, c.anchored
	if edits > 1 && len(anchored) > 0 && sizeOf(anchored) > c.aligner.LeastChange(group) {
		c.free = c.aligner.Align(c.free[:0], group)
		free = c.free
	}
	anchoredEnd, freeEnd := 0, 0
	for _, step := range c.anchorings {
		anchoredEnd, freeEnd = endedBy(anchored, anchoredEnd, step), endedBy(free, freeEnd, step)
		if !passesThrough(anchored, anchoredEnd, step, group) || !passesThrough(free, freeEnd, step, group) {
			continue
		}
		for _, p := range better(anchored[:anchoredEnd], free[:freeEnd]) {
			pieces = tokendiff.Append(pieces, p)
		}
		anchored, free, anchoredEnd, freeEnd = anchored[anchoredEnd:], free[freeEnd:], 0, 0
		group.A, group.B = step.AEnd, step.BEnd
	}
	return pieces
}

// endedBy counts the pieces that end with a step or before it, of which some are known.
func endedBy(pieces []tokendiff.Piece, known int, step tokendiff.Piece) int {
	for known < len(pieces) && pieces[known].AEnd <= step.AEnd && pieces[known].BEnd <= step.BEnd {
		known++
	}
	return known
}

// passesThrough reports whether an alignment of a stretch puts the two ends of a step beside each other.
func passesThrough(pieces []tokendiff.Piece, ended int, step, stretch tokendiff.Piece) bool {
	a, b := stretch.A, stretch.B
	if ended > 0 {
		a, b = pieces[ended-1].AEnd, pieces[ended-1].BEnd
	}
	withinPiece := ended < len(pieces) && (pieces[ended].A < step.AEnd || pieces[ended].B < step.BEnd)
	return step.AEnd-a == step.BEnd-b && !withinPiece
}

func better(anchored, free []tokendiff.Piece) []tokendiff.Piece {
	if 4*sizeOf(free) < 3*sizeOf(anchored) {
		return free
	}
	return anchored
}
