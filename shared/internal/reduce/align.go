package reduce

import (
	"bytes"
	"slices"
)

const (
	// maxCells bounds the table of one alignment. A longer stretch is first cut at anchors: runs of
	// anchorTokens equal tokens, at most anchorReach changed tokens away.
	maxCells     = 4096
	anchorTokens = 4
	anchorReach  = 64

	// The best alignment changes the fewest tokens, then has the fewest pieces, then replaces one for one.
	tokenCost   = 16
	pieceCost   = 4
	replaceCost = 2*tokenCost - 1
)

// piece is the tokens from a to aEnd of the old side, replaced by those from b to bEnd of the new.
type piece struct{ a, aEnd, b, bEnd int }

func (p piece) replaces() bool { return p.a < p.aEnd && p.b < p.bEnd }

// cell is the least cost of all that follows, after an unchanged token and after a changed one.
type cell struct{ afterKept, afterChanged int32 }

// aligner finds the pieces in which two sides differ. All between them is equal, byte for byte.
type aligner struct {
	old, new side
	pieces   []piece
	table    []cell
}

func (x *aligner) same(a, b int) bool { return equal(&x.old, a, &x.new, b) }

func equal(s *side, i int, t *side, j int) bool {
	a, b := s.tokens[i], t.tokens[j]
	return a.id == b.id && a.end-a.start == b.end-b.start && (a.end-a.start <= exactBytes || bytes.Equal(s.bytes(a), t.bytes(b)))
}

// align compares line with line where both sides have as many, so that a run reduces as its lines do.
func (x *aligner) align() {
	x.pieces = x.pieces[:0]
	if len(x.old.ends) == len(x.new.ends) {
		var line piece
		for i, end := range x.old.ends {
			line = piece{line.aEnd, end, line.bEnd, x.new.ends[i]}
			x.alignRange(line)
		}
	} else {
		x.alignRange(piece{0, len(x.old.tokens), 0, len(x.new.tokens)})
	}
	for i := range x.pieces {
		x.slide(i)
	}
	x.joinDotted()
}

func (x *aligner) alignRange(r piece) {
	for {
		for r.a < r.aEnd && r.b < r.bEnd && x.same(r.a, r.b) {
			r.a, r.b = r.a+1, r.b+1
		}
		for r.replaces() && x.same(r.aEnd-1, r.bEnd-1) {
			r.aEnd, r.bEnd = r.aEnd-1, r.bEnd-1
		}
		if int64(r.aEnd-r.a)*int64(r.bEnd-r.b) <= maxCells {
			x.alignExactly(r)
			return
		}
		a, b, found := x.anchor(r)
		if !found {
			x.change(r)
			return
		}
		x.alignExactly(piece{r.a, a, r.b, b})
		r.a, r.b = a, b
	}
}

func (x *aligner) anchor(r piece) (a, b int, found bool) {
	for reach := 1; reach <= anchorReach; reach++ {
		for a, b = r.a, r.b+reach; b >= r.b && a+anchorTokens <= r.aEnd; a, b = a+1, b-1 {
			run := 0
			for run < anchorTokens && b+run < r.bEnd && x.same(a+run, b+run) {
				run++
			}
			if run == anchorTokens {
				return a, b, true
			}
		}
	}
	return 0, 0, false
}

func (x *aligner) alignExactly(r piece) {
	if !r.replaces() || r.aEnd-r.a == 1 && r.bEnd-r.b == 1 {
		x.change(r)
		return
	}
	width := x.fillTable(x.old.tokens[r.a:r.aEnd], x.new.tokens[r.b:r.bEnd])
	for at, changed := 0, false; r.replaces(); {
		cost := x.table[at].afterChanged
		if !changed {
			cost = x.table[at].afterKept
		}
		if x.same(r.a, r.b) && x.table[at+width+1].afterKept == cost {
			r.a, r.b, at, changed = r.a+1, r.b+1, at+width+1, false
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
		x.change(piece{r.a, r.a + dropped, r.b, r.b + added})
		r.a, r.b, at, changed = r.a+dropped, r.b+added, at+dropped*width+added, true
	}
	x.change(r)
}

func (x *aligner) fillTable(a, b []token) (width int) {
	width = len(b) + 1
	x.table = slices.Grow(x.table[:0], (len(a)+1)*width)[:(len(a)+1)*width]
	rest := func(tokens int) cell {
		return cell{int32(tokens*tokenCost + min(tokens, 1)*pieceCost), int32(tokens * tokenCost)}
	}
	below := x.table[len(a)*width:]
	for j := range below {
		below[j] = rest(len(b) - j)
	}
	for i := len(a) - 1; i >= 0; i-- {
		row, id := x.table[i*width:][:width], a[i].id
		right, diagonal := rest(len(a)-i), below[len(b)]
		row[len(b)] = right
		for j := len(b) - 1; j >= 0; j-- {
			down := below[j]
			cost := min(min(down.afterChanged, right.afterChanged)+tokenCost, diagonal.afterChanged+replaceCost)
			right = cell{cost + pieceCost, cost}
			if id == b[j].id {
				right = cell{min(right.afterKept, diagonal.afterKept), min(cost, diagonal.afterKept)}
			}
			row[j], diagonal = right, down
		}
		below = row
	}
	return width
}

func (x *aligner) change(p piece) {
	if last := len(x.pieces) - 1; last >= 0 && x.pieces[last].aEnd == p.a && x.pieces[last].bEnd == p.b {
		x.pieces[last].aEnd, x.pieces[last].bEnd = p.aEnd, p.bEnd
	} else if p.a < p.aEnd || p.b < p.bEnd {
		x.pieces = append(x.pieces, p)
	}
}
