package linediff

import "bytes"

// A run is the changed lines from start to end, after a number of unchanged ones.
type run struct{ start, end, unchangedBefore int }

// slide moves each run of changed lines, where equal lines at its ends let it, to the place that reads best: joined
// with its neighbours, opposite a change of the other side, or else between blocks of code.
func (s *side) slide(other *side) {
	opposite := map[int]bool{} // by the number of unchanged lines before a change of the other side
	unchanged := 0
	for _, changed := range other.changed {
		if changed {
			opposite[unchanged] = true
		} else {
			unchanged++
		}
	}
	for r := (run{}); r.start < len(s.lines); {
		if s.changed[r.start] {
			s.place(&r, opposite)
		}
		r = run{r.end + 1, r.end + 1, r.unchangedBefore + 1}
	}
}

func (s *side) place(r *run, opposite map[int]bool) {
	const farthestShift = 100
	s.absorb(r)
	shifts := 0
	for size := 0; size != r.end-r.start; { // a run that has grown may slide farther
		size = r.end - r.start
		for s.up(r) {
			continue
		}
		for shifts = 0; s.down(r); {
			shifts++
		}
	}
	best, least := 0, 0
	for shift := range min(shifts, farthestShift) + 1 {
		if opposite[r.unchangedBefore-shift] {
			best = shift
			break
		}
		if cost := s.cutCost(r.start-shift) + s.cutCost(r.end-shift); shift == 0 || cost < least {
			best, least = shift, cost
		}
	}
	for range best {
		s.up(r)
	}
}

// absorb extends a run over the changed lines that touch it.
func (s *side) absorb(r *run) {
	for r.start > 0 && s.changed[r.start-1] {
		r.start--
	}
	for r.end < len(s.lines) && s.changed[r.end] {
		r.end++
	}
}

func (s *side) up(r *run) bool {
	if r.start == 0 || s.ids[r.start-1] != s.ids[r.end-1] {
		return false
	}
	*r = run{r.start - 1, r.end - 1, r.unchangedBefore - 1}
	s.changed[r.start], s.changed[r.end] = true, false
	s.absorb(r)
	return true
}

func (s *side) down(r *run) bool {
	if r.end == len(s.lines) || s.ids[r.start] != s.ids[r.end] {
		return false
	}
	s.changed[r.start], s.changed[r.end] = false, true
	*r = run{r.start + 1, r.end + 1, r.unchangedBefore + 1}
	s.absorb(r)
	return true
}

// cutCost is low for a cut before a line that is little indented, and lower still beside a blank line.
func (s *side) cutCost(line int) int {
	const perIndent, afterBlank, beforeBlank = 4, -2, -1
	cost := 0
	if line == 0 || isBlank(s.lines[line-1]) {
		cost = afterBlank
	}
	if line < len(s.lines) && isBlank(s.lines[line]) {
		cost = min(cost, beforeBlank)
		line++
	}
	if line < len(s.lines) {
		cost += perIndent * (len(s.lines[line]) - len(bytes.TrimLeft(s.lines[line], " \t")))
	}
	return cost
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }
