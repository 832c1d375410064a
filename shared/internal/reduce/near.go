package reduce

import "slices"

const (
	// maxMarks is how many changed tokens of a reduction are kept to find the pattern nearest to it.
	maxMarks = 16
	// Only the largest patterns are candidates, and of those that share a mark, the largest few.
	nearPatterns = 1024
	nearPerMark  = 8
)

// mark is a hash of a changed token and its side, and odd for a word. It only ever suggests a pattern.
type mark uint32

func (r *reducer) appendMarks(marks []mark) []mark {
	first := len(marks)
	for _, c := range r.distinct {
		for added, tokens := range [2][]token{r.old.tokens[c.a:c.aEnd], r.new.tokens[c.b:c.bEnd]} {
			for _, t := range tokens[:min(len(tokens), maxMarks)] {
				if len(marks)-first == maxMarks {
					return marks
				}
				m := mark((t.id<<1|uint64(added))*0x9e3779b97f4a7c15>>33<<1) | mark(t.class())
				if t.class() <= letters && !slices.Contains(marks[first:], m) {
					marks = append(marks, m)
				}
			}
		}
	}
	return marks
}

// neighbours finds the pattern whose changed tokens an edit most nearly has.
type neighbours struct {
	marks  [][]mark // by pattern
	byMark map[mark][]int32
	found  []int32
}

func newNeighbours(marks [][]mark) *neighbours {
	n := &neighbours{marks: marks, byMark: map[mark][]int32{}}
	for pattern, own := range marks {
		// Sharing a bracket says nothing, so a pattern with words is found by its words.
		hasWords := slices.ContainsFunc(own, func(m mark) bool { return m&1 != 0 })
		for _, m := range own {
			if (m&1 != 0 || !hasWords) && len(n.byMark[m]) < nearPerMark {
				n.byMark[m] = append(n.byMark[m], int32(pattern))
			}
		}
	}
	return n
}

// nearest wants at least half of a pattern's tokens. Of equals it takes the largest pattern.
func (n *neighbours) nearest(marks []mark) int32 {
	n.found = n.found[:0]
	for _, m := range marks {
		for _, pattern := range n.byMark[m] {
			if !slices.Contains(n.found, pattern) {
				n.found = append(n.found, pattern)
			}
		}
	}
	best, bestScore := int32(None), -1
	for _, pattern := range n.found {
		score := 0
		for _, m := range n.marks[pattern] {
			if slices.Contains(marks, m) {
				score++
			} else {
				score--
			}
		}
		if score > bestScore || score == bestScore && pattern < best {
			best, bestScore = pattern, score
		}
	}
	return best
}
