package linediff

const (
	// A search for the middle gives up after about searchBudget divided by the number of lines edits, which bounds the
	// work for a file. It always allows leastEdits.
	searchBudget = 1 << 26
	leastEdits   = 256
)

// A point is a number of lines of each sequence.
type point struct{ a, b int }

// A matcher finds a longest common subsequence by Myers' algorithm, in linear space.
type matcher struct {
	a, b     sequence
	maxEdits int
	// reach has, for the search from the start and the one from the end, how many lines of a each diagonal has passed.
	reach [2][]int
}

// markChanges marks the lines that two sequences share as unchanged.
func markChanges(a, b sequence, budget int) {
	lines := len(a.ids) + len(b.ids)
	m := matcher{a: a, b: b, maxEdits: min(lines, max(leastEdits, budget/(lines+1)))}
	for i := range m.reach {
		m.reach[i] = make([]int, 2*m.maxEdits+3)
	}
	m.match(point{}, point{len(a.ids), len(b.ids)})
}

func (m *matcher) match(from, to point) {
	for {
		for from.a < to.a && from.b < to.b && m.a.ids[from.a] == m.b.ids[from.b] {
			m.keep(from)
			from = point{from.a + 1, from.b + 1}
		}
		for from.a < to.a && from.b < to.b && m.a.ids[to.a-1] == m.b.ids[to.b-1] {
			to = point{to.a - 1, to.b - 1}
			m.keep(to)
		}
		if from.a == to.a || from.b == to.b {
			return
		}
		middle := m.middle(from, to)
		m.match(from, middle)
		from = middle
	}
}

func (m *matcher) keep(at point) {
	m.a.keep(at.a)
	m.b.keep(at.b)
}

// middle returns a point on a shortest way between two others, found by searching from both until the searches meet.
// If that takes too many edits, it returns the farthest point that either reached.
func (m *matcher) middle(from, to point) point {
	size := point{to.a - from.a, to.b - from.b}
	absolute := func(direction int, p point) point {
		if direction == 0 {
			return point{from.a + p.a, from.b + p.b}
		}
		return point{to.a - p.a, to.b - p.b}
	}
	centre := m.maxEdits + 1 // the place of diagonal 0, where a diagonal is the lines of a less those of b
	farthest, distance := from, 0
	for edits := 0; edits <= m.maxEdits; edits++ {
		for direction, reach := range m.reach {
			reach[centre-edits-1], reach[centre+edits+1] = unreached, unreached
			for turn := edits; turn >= -edits; turn -= 2 {
				diagonal := turn * (1 - 2*direction) // this order settles ties as git does
				p, ok := nextPoint(reach[centre+diagonal-1:], diagonal, edits, size)
				if !ok {
					reach[centre+diagonal] = unreached
					continue
				}
				// Going backwards, the next line is the one before the point.
				for p.a < size.a && p.b < size.b {
					at := absolute(direction, p)
					if m.a.ids[at.a-direction] != m.b.ids[at.b-direction] {
						break
					}
					p = point{p.a + 1, p.b + 1}
				}
				reach[centre+diagonal] = p.a
				opposite, oppositeEdits := size.a-size.b-diagonal, edits-1+direction
				comparable := max(opposite, -opposite) <= oppositeEdits && (opposite+oppositeEdits)%2 == 0
				if comparable && p.a+m.reach[1-direction][centre+opposite] >= size.a {
					return absolute(direction, p)
				}
				if p.a+p.b > distance {
					farthest, distance = absolute(direction, p), p.a+p.b
				}
			}
		}
	}
	return farthest
}

// unreached stands for a diagonal that has left the sequences. No number of lines makes up for it.
const unreached = -1 << 30

// nextPoint returns how far one more edit gets on a diagonal. neighbours starts at the diagonal below it.
func nextPoint(neighbours []int, diagonal, edits int, size point) (p point, ok bool) {
	if edits == 0 {
		return point{}, true
	}
	byDeleting, byAdding := neighbours[0]+1, neighbours[2]
	if byDeleting > size.a {
		byDeleting = unreached
	}
	if byAdding-diagonal > size.b {
		byAdding = unreached
	}
	p.a = max(byDeleting, byAdding)
	p.b = p.a - diagonal
	return p, p.a >= 0
}
