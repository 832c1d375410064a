package anchor

import (
	"slices"

	"github.com/quire-review/quire/internal/api"
)

const (
	// neighbours is how many lines on each side are a pattern's surroundings.
	neighbours = 8
	// reach is how far from the lines a pattern looks for others with the same text.
	reach = 5000
	// distinctLetters is how many letters and digits make lines recognisable without their surroundings.
	distinctLetters = 12
	// distinctLines is how many lines with words do so, even in a file that is only partly known.
	distinctLines = 3
	// maxGrowth is by how many lines a replacement may be longer than what it replaces.
	maxGrowth = 100
	// maxCandidates bounds the work in a file that says the same thing over and over.
	maxCandidates = 5000
)

// A pattern is some lines and their surroundings.
type pattern struct {
	Lines []key `json:"lines"`
	// Above and Below lead away from the lines.
	Above []key `json:"above"`
	Below []key `json:"below"`
	// Repeated has the surrounding lines that occur more than once, and so mark no spot.
	Repeated []key `json:"repeated,omitempty"`
	// Rival is the best score of another occurrence of the lines: a match that does no better may be that one.
	Rival int `json:"rival,omitempty"`
	// Distinct says that the lines occur once in their file, and say enough to be known alone.
	Distinct bool `json:"distinct,omitempty"`
	// Lead is a digest of what stands above, which tells equals apart for as long as it does not change.
	Lead key `json:"lead"`
}

func newPattern(t *text, s span, quote []api.QuotedLine) pattern {
	p := pattern{
		Lines: t.run(s.first, 1, s.last-s.first+1), Above: t.run(s.first-1, -1, neighbours), Below: t.run(s.last+1, 1, neighbours),
		Lead: lead(t, s.first),
	}
	for _, k := range slices.Concat(p.Above, p.Below) {
		if k.wordy() && len(t.numbers[k]) > 1 && !slices.Contains(p.Repeated, k) {
			p.Repeated = append(p.Repeated, k)
		}
	}
	found := p.occurrences(t)
	for _, other := range found {
		if other != s {
			p.Rival = max(p.Rival, p.score(t, other))
		}
	}
	said := letters(quote)
	p.Distinct = len(found) == 1 && (t.whole && said >= distinctLetters || p.wordyLines() >= distinctLines)
	if !t.whole && said < 2*distinctLetters { // the rest of the file may have a rival
		p.Rival = max(p.Rival, 1)
	}
	return p
}

func (p *pattern) wordyLines() (count int) {
	for _, k := range p.Lines {
		if k.wordy() {
			count++
		}
	}
	return count
}

func letters(quote []api.QuotedLine) (count int) {
	for _, line := range quote {
		for _, r := range line.Text {
			if isWord(r) {
				count++
			}
		}
	}
	return count
}

func lead(t *text, line int64) (digest key) {
	for _, k := range t.run(line-1, -1, min(line, reach)) {
		digest = (digest*31 + k) % (1 << 52)
	}
	return digest
}

// occurrences finds the lines, whatever is around them. Lines that the pattern never saw match any.
func (p *pattern) occurrences(t *text) (found []span) {
	rarest := 0
	for i, k := range p.Lines {
		if k != unknown && len(t.numbers[k]) < len(t.numbers[p.Lines[rarest]]) {
			rarest = i
		}
	}
	starts := t.numbers[p.Lines[rarest]]
	if len(starts) > maxCandidates {
		return nil
	}
next:
	for _, number := range starts {
		first := number - int64(rarest)
		for i, k := range p.Lines {
			if k != unknown && k != t.keys[first+int64(i)] {
				continue next
			}
		}
		found = append(found, span{first, first + int64(len(p.Lines)) - 1})
	}
	return found
}

// score counts the lines with words among the surroundings that still adjoin a span.
func (p *pattern) score(t *text, s span) int {
	return adjoining(t, p.Above, s.first-1, -1) + adjoining(t, p.Below, s.last+1, 1)
}

func adjoining(t *text, keys []key, from, step int64) (count int) {
	for i, k := range keys {
		if k == unknown || k != t.keys[from+int64(i)*step] {
			break
		}
		if k.wordy() {
			count++
		}
	}
	return count
}

// match finds the lines in a text, unless there is doubt. line is where they began.
func (p *pattern) match(t *text, line int64) (span, bool) {
	found := p.occurrences(t)
	slot, framed := p.slot(t)
	if framed {
		inside := slices.DeleteFunc(slices.Clone(found), func(s span) bool { return s.first < slot.first || s.last > slot.last })
		if len(inside) == 1 && !slot.crowded {
			return inside[0], true
		}
		// Something else stands in their spot, so the same text elsewhere is not them.
		if !slot.empty() {
			found = inside
		}
	}
	best, score, tied := span{}, -1, false
	for _, s := range found {
		if n := p.score(t, s); n > score {
			best, score, tied = s, n, false
		} else if n == score {
			tied = true
		}
	}
	unmoved := span{line, line + int64(len(p.Lines)) - 1}
	switch {
	case len(found) == 1 && p.Distinct:
		return best, true
	case framed && slot.empty():
		return span{}, false
	case !tied && score > p.Rival:
		return best, true
	}
	return unmoved, slices.Contains(found, unmoved) && p.score(t, unmoved) == score && score >= p.Rival && lead(t, line) == p.Lead
}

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
		if k.wordy() && len(t.numbers[k]) == 1 && !slices.Contains(p.Repeated, k) {
			return t.numbers[k][0], i, true
		}
	}
	return 0, 0, false
}
