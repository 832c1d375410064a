package align

import "slices"

const (
	// A table has about maxCells at most, and strays by at least minSlack lines from the shifts that the lengths of
	// its sides call for.
	maxCells = 65536
	minSlack = 12

	// rowScore rewards any two lines that share a row, so that a chance match of "}" cannot stretch an edit far.
	rowScore = 80
	// neighbourScore decides between equal lines, such as the closing braces of a block and of a new one around it.
	neighbourScore = 10
)

type move uint8

const (
	pairBoth move = iota
	skipBoth
	skipLeft
	skipRight
)

// band returns the right lines that are tried with left line i, where the sides have n and m lines. Neither end falls
// as i rises.
func band(i, n, m int) (low, high int) {
	slack := max(minSlack, smallCells/n)
	diagonal, radius := i*m/n, maxCells/2/n
	low = max(0, i+min(m-n, 0)-slack, diagonal-radius)
	high = min(m, i+max(m-n, 0)+slack+1, diagonal+radius+1)
	return low, high
}

// pairBetween pairs the lines between two places so that their scores have the highest sum.
func (a *Aligner) pairBetween(from, to [2]int) {
	n, m := to[0]-from[0], to[1]-from[1]
	if n == 0 || m == 0 {
		return
	}
	if n == m && a.sameKeys(from, n) {
		for i := range n {
			a.pair(from[0]+i, from[1]+i)
		}
		return
	}
	a.fillMoves(from, n, m)
	moves, j := a.moves, 0
	for i := range n {
		low, high := band(i, n, m)
		own := moves[len(moves)-(high-low):]
		moves = moves[:len(moves)-len(own)]
		j = max(j, low)
		for j < high && own[j-low] == skipRight {
			j++
		}
		if j == high || own[j-low] == skipLeft {
			continue
		}
		if own[j-low] == pairBoth {
			a.pair(from[0]+i, from[1]+j)
		}
		j++
	}
}

func (a *Aligner) sameKeys(from [2]int, count int) bool {
	for i := range count {
		if a.left[from[0]+i].key != a.right[from[1]+i].key {
			return false
		}
	}
	return true
}

// fillMoves notes the best move from each cell of the band, with the last left line first.
func (a *Aligner) fillMoves(from [2]int, n, m int) {
	left, right := a.left[from[0]:][:n], a.right[from[1]:][:m]
	for j := range right {
		right[j].makeSketch()
	}
	a.best = slices.Grow(a.best[:0], m+1)
	best := a.best[:m+1] // the highest sum from each right line on, with the left lines that are done
	clear(best)
	a.moves = a.moves[:0]
	filled := m
	for i := n - 1; i >= 0; i-- {
		left[i].makeSketch()
		low, high := band(i, n, m)
		for ; filled > low; filled-- {
			best[filled-1] = best[filled]
		}
		start := len(a.moves)
		a.moves = slices.Grow(a.moves, high-low)[:start+high-low]
		diagonal := best[high]
		for j := high - 1; j >= low; j-- {
			sum, chosen := diagonal+rowScore, skipBoth
			if alike := likeness(&left[i], &right[j]); alike > 0 {
				sum, chosen = sum+a.score(from[0]+i, from[1]+j, alike), pairBoth
			}
			if best[j] > sum {
				sum, chosen = best[j], skipLeft
			}
			if best[j+1] > sum {
				sum, chosen = best[j+1], skipRight
			}
			diagonal, best[j] = best[j], sum
			a.moves[start+j-low] = chosen
		}
	}
}

// score squares the likeness, so that one good pair beats two poor ones, and gives short lines less weight.
func (a *Aligner) score(i, j, alike int) int32 {
	weight := 2 + min(2*a.left[i].size, 2*a.right[j].size, 38)
	score := alike * alike * weight / same
	if alike == same {
		score += neighbourScore * a.equalNeighbours(i, j)
	}
	return int32(score)
}

func (a *Aligner) equalNeighbours(i, j int) (count int) {
	if i > 0 && j > 0 && a.left[i-1].key == a.right[j-1].key {
		count++
	}
	if i+1 < len(a.left) && j+1 < len(a.right) && a.left[i+1].key == a.right[j+1].key {
		count++
	}
	return count
}
