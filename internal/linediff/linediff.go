// Package linediff writes the hunks between two texts in the form of git diff, for a server that has no git.
package linediff

import (
	"bytes"
	"math/bits"
	"slices"
)

// A side is one of the two texts.
type side struct {
	lines   [][]byte // each with its line end
	ids     []int    // equal lines have equal ids, on both sides
	changed []bool
}

// Hunks returns the hunks that turn before into after, with three lines of context.
func Hunks(before, after []byte) []byte {
	return writeHunks(compare(linesOf(before), linesOf(after), searchBudget))
}

func linesOf(text []byte) [][]byte { return slices.Collect(bytes.Lines(text)) }

// compare marks the lines that differ.
func compare(before, after [][]byte, budget int) (a, b *side) {
	ids := map[string]int{}
	a, b = newSide(before, ids), newSide(after, ids)
	markChanges(a.candidates(b, len(ids)), b.candidates(a, len(ids)), budget)
	a.slide(b)
	b.slide(a)
	return a, b
}

// newSide starts with every line changed.
func newSide(lines [][]byte, ids map[string]int) *side {
	s := &side{lines: lines}
	for _, line := range s.lines {
		id, known := ids[string(line)]
		if !known {
			id = len(ids)
			ids[string(line)] = id
		}
		s.ids = append(s.ids, id)
	}
	s.changed = slices.Repeat([]bool{true}, len(s.lines))
	return s
}

// A sequence is the lines of a side that may be unchanged.
type sequence struct {
	*side
	ids, positions []int
}

func (s sequence) keep(i int) { s.changed[s.positions[i]] = false }

// candidates leaves out the lines that the other side lacks, which makes most diffs cheap. It also leaves out a common
// line, such as a blank one, that is lost among them: keeping that would cut a rewritten passage into scraps.
func (s *side) candidates(other *side, distinct int) sequence {
	occurrences := make([]int, distinct)
	for _, id := range other.ids {
		occurrences[id]++
	}
	const maxCommon = 1024
	common := min(1<<((bits.Len(uint(len(s.ids)))+1)/2), maxCommon) // about the square root of the number of lines
	found := sequence{side: s}
	for i, id := range s.ids {
		if occurrences[id] == 0 || occurrences[id] >= common && s.isLost(i, occurrences, common) {
			continue
		}
		found.ids = append(found.ids, id)
		found.positions = append(found.positions, i)
	}
	return found
}

// isLost reports whether a common line has new lines on both sides, and few common ones among those.
func (s *side) isLost(line int, occurrences []int, common int) bool {
	const reach, newPerCommon = 100, 3
	commonLines, newLines := 0, 0
	for _, step := range []int{-1, 1} {
		commonLines++
		newBefore := newLines
		for i := line + step; i >= max(line-reach, 0) && i <= min(line+reach, len(s.ids)-1); i += step {
			count := occurrences[s.ids[i]]
			if count == 0 {
				newLines++
			} else if count >= common {
				commonLines++
			} else {
				break
			}
		}
		if newLines == newBefore {
			return false
		}
	}
	return newLines > newPerCommon*commonLines
}
