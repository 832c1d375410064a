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

func (p *linePattern) slot(t *fileLines) (slot, bool) {
	top, above, okAbove := p.landmark(t, p.Above)
	bottom, below, okBelow := p.landmark(t, p.Below)
	if !okAbove || !okBelow || top >= bottom || bottom-top > int64(above+below+len(p.Lines)+maxGrowth) {
		return slot{}, false
	}
	// The slot shrinks from both landmarks for as long as the surroundings still stand there.
	stands := func(k key, number int64) bool { return k != unknown && k == t.keys[number] }
	for above > 0 && top+1 < bottom && stands(p.Above[above-1], top+1) {
		above--
		top++
	}
	for below > 0 && top+1 < bottom && stands(p.Below[below-1], bottom-1) {
		below--
		bottom--
	}
	if slices.Contains(t.run(top+1, 1, bottom-top-1), unknown) {
		return slot{}, false
	}
	crowded := slices.Contains(p.Above[:above], p.Lines[0]) || slices.Contains(p.Below[:below], p.Lines[0])
	return slot{span: span{first: top + 1, last: bottom - 1}, crowded: crowded}, true
}

// landmark returns the nearest surrounding line that occurred once and still does, and its position in keys.
func (p *linePattern) landmark(t *fileLines, keys []key) (number int64, position int, ok bool) {
	for i, k := range keys {
		if p.marks(k) && len(t.numbers[k]) == 1 {
			return t.numbers[k][0], i, true
		}
	}
	return 0, 0, false
}
