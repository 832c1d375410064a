package moves

import "slices"

const (
	// A move has at least minLines equal lines that are no filler, with minWeight bytes between them.
	minLines  = 3
	minWeight = 50
	// maxGap is the most lines in a row that can differ inside a block, on either side.
	maxGap = 12
	// The equal lines beyond a gap must weigh gapWeight, and gapLineWeight more for each line of the gap.
	gapWeight, gapLineWeight = 8, 5
	// smallGap is the most lines that can differ just before a block's closing brace.
	smallGap = 2
)

// pair is a deleted and an added line, by their positions.
type pair struct{ from, to int }

func (p pair) plus(from, to int) pair { return pair{p.from + from, p.to + to} }

// stretch is equal lines in a row.
type stretch struct {
	pair
	lines int
}

// block is stretches in order, with gaps between them.
type block []stretch

func (b block) end() pair {
	last := b[len(b)-1]
	return last.plus(last.lines, last.lines)
}

func (f *Finder) matches(p pair) bool {
	return p.to >= f.search.floor && f.deleted.at(p.from).matches(f.added.at(p.to))
}

// grow returns the block around two matching lines. It is valid until the next call.
func (f *Finder) grow(seed pair) block {
	for f.matches(seed.plus(-1, -1)) {
		seed = seed.plus(-1, -1)
	}
	b := f.search.block[:0]
	if above, ok := f.bridge(seed.plus(-1, -1), -1); ok {
		b = f.follow(b, above, -1)
		slices.Reverse(b)
	}
	f.search.block = f.follow(b, seed, 1)
	return f.search.block
}

// follow appends the stretches from two matching lines on, downwards if by is 1 and upwards if it is -1.
func (f *Finder) follow(b block, at pair, by int) block {
	for more := true; more; at, more = f.bridge(at, by) {
		s := stretch{pair: at}
		for ; f.matches(at); at = at.plus(by, by) {
			if s.lines++; by < 0 {
				s.pair = at
			}
		}
		b = append(b, s)
		f.search.work += s.lines
	}
	return b
}

// bridge returns the nearest place beyond two differing lines where the block goes on.
func (f *Finder) bridge(at pair, by int) (pair, bool) {
	deleted, added := f.deleted.freeLines(at.from, by), f.added.freeLines(at.to, by)
	f.search.work += deleted * added
	for gap := 1; gap <= deleted+added-2; gap++ {
		for dropped := max(0, gap-added+1); dropped <= min(gap, deleted-1); dropped++ {
			if next := at.plus(by*dropped, by*(gap-dropped)); f.matches(next) && f.resumes(at, next, max(dropped, gap-dropped), by) {
				return next, true
			}
		}
	}
	return at, false
}

// freeLines counts the lines from i on that a gap and the line after it could take.
func (s *side) freeLines(i, by int) (n int) {
	for n <= maxGap && s.at(i+n*by).free() {
		n++
	}
	return n
}

// resumes reports whether the equal lines from next on are too many for chance, after a gap that starts at start.
func (f *Finder) resumes(start, next pair, gap, by int) bool {
	weight, needed := 0, gapWeight+gap*gapLineWeight
	for n := 0; n < maxCompared && weight < needed && f.matches(next); n++ {
		weight += f.added.at(next.to).weight()
		next = next.plus(by, by)
	}
	if weight >= needed {
		return true
	}
	// A few short lines do where they end the run, unless a blank line has set the gap apart from the block.
	endsRun := !(f.deleted.at(next.from) | f.added.at(next.to)).free()
	return endsRun && gap <= smallGap && weight > 0 && f.added.at(start.to-by).weight() > 0
}

// substance counts a block's equal lines that are no filler and no repeat of the one before. It is 0 for a block
// that is too slight, or more changed than kept.
func (f *Finder) substance(b block) (lines int) {
	var equal, weight int
	var last uint64
	for _, s := range b {
		equal += s.lines
		for i := range s.lines {
			if l := f.added.at(s.to + i); l&filler == 0 && l.body() != last {
				lines, weight, last = lines+1, weight+l.weight(), l.body()
			}
		}
	}
	if end := b.end(); weight < minWeight || 2*equal < max(end.from-b[0].from, end.to-b[0].to) {
		return 0
	}
	return lines
}
