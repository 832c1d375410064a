package anchor

import "slices"

// maxGrowth is by how many lines a replacement may be longer than what it replaces.
const maxGrowth = 100

// A slot is what stands between a pattern's surroundings. It is empty if they have closed up.
type slot struct {
	span
	// crowded says that the surroundings which gave way had the pattern's text too.
	crowded bool
}

func (s slot) empty() bool { return s.first > s.last }

func (p *pattern) slot(t *text) (slot, bool) {
	top, above, okAbove := p.landmark(t, p.Above)
	bottom, below, okBelow := p.landmark(t, p.Below)
	if !okAbove || !okBelow || top >= bottom || bottom-top > int64(above+below+len(p.Lines)+maxGrowth) {
		return slot{}, false
	}
	for ; above > 0 && top+1 < bottom && p.Above[above-1] != unknown && p.Above[above-1] == t.keys[top+1]; above-- {
		top++
	}
	for ; below > 0 && top+1 < bottom && p.Below[below-1] != unknown && p.Below[below-1] == t.keys[bottom-1]; below-- {
		bottom--
	}
	if slices.Contains(t.run(top+1, 1, bottom-top-1), unknown) {
		return slot{}, false
	}
	return slot{span{top + 1, bottom - 1}, slices.Contains(p.Above[:above], p.Lines[0]) || slices.Contains(p.Below[:below], p.Lines[0])}, true
}

// landmark returns the nearest surrounding line that occurred once and still does, and its position in keys.
func (p *pattern) landmark(t *text, keys []key) (number int64, position int, ok bool) {
	for i, k := range keys {
		if p.marks(k) && len(t.numbers[k]) == 1 {
			return t.numbers[k][0], i, true
		}
	}
	return 0, 0, false
}
