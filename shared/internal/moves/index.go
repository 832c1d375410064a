package moves

import (
	"math/bits"
	"slices"
)

const (
	// maxCandidates is how many places with the same two lines are compared, and maxCompared over how many lines.
	// They keep the search linear however often a block repeats.
	maxCandidates = 8
	maxCompared   = 64
)

// index finds deleted lines by their anchor: a line that is no filler, and the one after it.
type index struct {
	lines *side
	first int
	// slots has the first position of each anchor, and next the following one of each position, or 0.
	slots, next []int32
	shift       int
}

func (s *side) anchor(i int) (key uint64, ok bool) {
	head, tail := s.at(i), s.at(i+1)
	return (head.body()*spread + tail.body()) * spread, head&(filler|taken) == 0 && tail.free()
}

// reset makes room for the lines from first to end.
func (x *index) reset(lines *side, first, end int) {
	size := bits.Len(uint((end - first) * 5 / 4))
	x.lines, x.first, x.shift = lines, first, 64-size
	x.slots = slices.Grow(x.slots[:0], 1<<size)[:1<<size]
	x.next = slices.Grow(x.next[:0], end-first)[:end-first]
	clear(x.slots)
}

func (x *index) slot(key uint64) *int32 {
	for i := int(key >> x.shift); ; i = (i + 1) & (len(x.slots) - 1) {
		if x.slots[i] == 0 {
			return &x.slots[i]
		}
		if held, _ := x.lines.anchor(int(x.slots[i])); held == key {
			return &x.slots[i]
		}
	}
}

// add is called from the last line to the first, so that equal blocks pair up in order.
func (x *index) add(i int) {
	if key, ok := x.lines.anchor(i); ok {
		slot := x.slot(key)
		x.next[i-x.first], *slot = *slot, int32(i)
	}
}

// best returns the free deleted line from which the most lines equal the added ones from to on, or 0.
func (x *index) best(added *side, to int) (from, work int) {
	key, ok := added.anchor(to)
	if !ok {
		return 0, 0
	}
	link, longest := x.slot(key), 0
	for tried := 0; *link != 0 && tried < maxCandidates; work++ {
		candidate := int(*link)
		next := &x.next[candidate-x.first]
		if _, free := x.lines.anchor(candidate); !free && *next != 0 {
			*link = *next // the last one stays, since a slot must keep its anchor
			continue
		}
		n := 0
		for n < maxCompared && x.lines.at(candidate+n).matches(added.at(to+n)) {
			n++
		}
		if n > max(longest, 1) {
			from, longest = candidate, n
		}
		link, tried, work = next, tried+1, work+n
	}
	return from, work
}
