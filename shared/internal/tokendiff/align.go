// Package tokendiff finds the pieces in which two runs of tokens differ. All between the pieces is equal.
package tokendiff

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/tokens"
)

const (
	// maxCells bounds the table of one exact alignment. A longer stretch is first cut at anchors.
	maxCells = 16 << 10

	// The best alignment changes the fewest tokens, then has the fewest pieces, then replaces one for one.
	tokenCost   = 16
	pieceCost   = 12
	replaceCost = 2*tokenCost - 1
)

// Piece is the old tokens from A to AEnd, and the new ones from B to BEnd.
type Piece struct{ A, AEnd, B, BEnd int }

// Size returns how many tokens it has on both sides together.
func (p Piece) Size() int { return p.AEnd - p.A + p.BEnd - p.B }

// Side returns its old or its new tokens.
func (p Piece) Side(old bool) (start, end int) {
	if old {
		return p.A, p.AEnd
	}
	return p.B, p.BEnd
}

// Replaces reports whether it has tokens on both sides.
func (p Piece) Replaces() bool { return p.A < p.AEnd && p.B < p.BEnd }

// Single reports whether it is one token on each side.
func (p Piece) Single() bool { return p.AEnd-p.A == 1 && p.BEnd-p.B == 1 }

// Append adds a piece after others, and joins it with one that it touches.
func Append(pieces []Piece, p Piece) []Piece {
	if last := len(pieces) - 1; last >= 0 && pieces[last].AEnd == p.A && pieces[last].BEnd == p.B {
		pieces[last].AEnd, pieces[last].BEnd = p.AEnd, p.BEnd
		return pieces
	}
	if p.Size() == 0 {
		return pieces
	}
	return append(pieces, p)
}

// cell is the least cost of all that follows, after an unchanged token and after a changed one.
type cell struct{ afterKept, afterChanged int32 }

// Aligner keeps its buffers from one alignment to the next. Its zero value is ready.
type Aligner struct {
	Old, New []tokens.ID
	pieces   []Piece
	table    []cell
	counts   []int32
}

// Align appends the pieces within a stretch.
func (x *Aligner) Align(pieces []Piece, stretch Piece) []Piece {
	x.pieces = pieces
	x.align(stretch, anchorDepth)
	return x.pieces
}

// LeastChange returns how many tokens of a stretch no alignment can keep, since the other side lacks them.
func (x *Aligner) LeastChange(stretch Piece) (changed int) {
	before, after := x.Old[stretch.A:stretch.AEnd], x.New[stretch.B:stretch.BEnd]
	for _, id := range before {
		if id.Word() >= len(x.counts) {
			x.counts = append(x.counts, make([]int32, 2*id.Word()+1-len(x.counts))...)
		}
		x.counts[id.Word()]++
	}
	changed = stretch.Size()
	for _, id := range after {
		if id.Word() < len(x.counts) && x.counts[id.Word()] > 0 {
			x.counts[id.Word()]--
			changed -= 2
		}
	}
	for _, id := range before {
		x.counts[id.Word()] = 0
	}
	return changed
}

func (x *Aligner) trim(r Piece) Piece {
	for r.Replaces() && x.Old[r.A] == x.New[r.B] {
		r.A, r.B = r.A+1, r.B+1
	}
	for r.Replaces() && x.Old[r.AEnd-1] == x.New[r.BEnd-1] {
		r.AEnd, r.BEnd = r.AEnd-1, r.BEnd-1
	}
	return r
}

func fitsTable(r Piece) bool { return int64(r.AEnd-r.A)*int64(r.BEnd-r.B) <= maxCells }

// align cuts a long stretch at unique anchors while depth lasts, and after that at the nearest ones.
func (x *Aligner) align(r Piece, depth int) {
	if r = x.trim(r); !fitsTable(r) && depth > 0 {
		if anchors := x.uniqueAnchors(r); len(anchors) > 0 {
			for _, at := range anchors {
				if at.a >= r.A && at.b >= r.B {
					x.align(Piece{r.A, at.a, r.B, at.b}, depth-1)
					r.A, r.B = at.a+anchorTokens, at.b+anchorTokens
				}
			}
			x.align(r, depth-1)
			return
		}
	}
	for !fitsTable(r) {
		at, found := x.nearestAnchor(r)
		if !found {
			at, found = x.denseAnchor(r)
		}
		if !found {
			x.pieces = Append(x.pieces, r)
			return
		}
		x.alignExactly(Piece{r.A, at.a, r.B, at.b})
		r = x.trim(Piece{at.a, r.AEnd, at.b, r.BEnd})
	}
	x.alignExactly(r)
}

func (x *Aligner) alignExactly(r Piece) {
	if !r.Replaces() || r.Single() {
		x.pieces = Append(x.pieces, r)
		return
	}
	width := x.fillTable(x.Old[r.A:r.AEnd], x.New[r.B:r.BEnd])
	for at, changed := 0, false; r.Replaces(); {
		cost := x.table[at].afterChanged
		if !changed {
			cost = x.table[at].afterKept
		}
		if x.Old[r.A] == x.New[r.B] && x.table[at+width+1].afterKept == cost {
			r.A, r.B, at, changed = r.A+1, r.B+1, at+width+1, false
			continue
		}
		replace := x.table[at+width+1].afterChanged + replaceCost
		drop, add := x.table[at+width].afterChanged+tokenCost, x.table[at+1].afterChanged+tokenCost
		dropped, added := 1, 1
		if drop < replace && drop <= add {
			added = 0
		} else if add < replace {
			dropped = 0
		}
		x.pieces = Append(x.pieces, Piece{r.A, r.A + dropped, r.B, r.B + added})
		r.A, r.B, at, changed = r.A+dropped, r.B+added, at+dropped*width+added, true
	}
	x.pieces = Append(x.pieces, r)
}

func (x *Aligner) fillTable(a, b []tokens.ID) (width int) {
	width = len(b) + 1
	x.table = slices.Grow(x.table[:0], (len(a)+1)*width)[:(len(a)+1)*width]
	rest := func(count int) cell {
		return cell{int32(count*tokenCost + min(count, 1)*pieceCost), int32(count * tokenCost)}
	}
	below := x.table[len(a)*width:]
	for j := range below {
		below[j] = rest(len(b) - j)
	}
	for i := len(a) - 1; i >= 0; i-- {
		row, id := x.table[i*width:][:width], a[i]
		right, diagonal := rest(len(a)-i), below[len(b)]
		row[len(b)] = right
		for j := len(b) - 1; j >= 0; j-- {
			down := below[j]
			cost := min(min(down.afterChanged, right.afterChanged)+tokenCost, diagonal.afterChanged+replaceCost)
			right = cell{cost + pieceCost, cost}
			if id == b[j] {
				right = cell{min(right.afterKept, diagonal.afterKept), min(cost, diagonal.afterKept)}
			}
			row[j], diagonal = right, down
		}
		below = row
	}
	return width
}
