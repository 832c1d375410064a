package anchor

import (
	"slices"

	"github.com/quire-review/quire/internal/model"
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
	// maxCandidates bounds the work in a file that says the same thing over and over.
	maxCandidates = 5000
)

// A linePattern is some lines and their surroundings.
type linePattern struct {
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

func newPattern(t *fileLines, s span, quote []model.QuotedLine) linePattern {
	p := linePattern{
		Lines: t.run(s.first, 1, s.last-s.first+1),
		Above: t.run(s.first-1, -1, neighbours),
		Below: t.run(s.last+1, 1, neighbours),
		Lead:  lead(t, s.first),
	}
	for _, k := range slices.Concat(p.Above, p.Below) {
		if k.hasWords() && len(t.numbers[k]) > 1 && !slices.Contains(p.Repeated, k) {
			p.Repeated = append(p.Repeated, k)
		}
	}
	found := p.occurrences(t)
	for _, other := range found {
		if other != s {
			p.Rival = max(p.Rival, p.score(t, other))
		}
	}
	if len(found) == 0 { // there are too many to compare
		p.Rival = 2 * neighbours
	}
	said := letters(quote)
	p.Distinct = len(found) == 1 && (t.whole && said >= distinctLetters || len(withWords(p.Lines)) >= distinctLines)
	if !t.whole && said < 2*distinctLetters { // the rest of the file may have a rival
		p.Rival = max(p.Rival, 1)
	}
	return p
}

func withWords(keys []key) []key {
	return slices.DeleteFunc(slices.Clone(keys), func(k key) bool { return !k.hasWords() })
}

func letters(quote []model.QuotedLine) (count int) {
	for _, line := range quote {
		for _, r := range line.Text {
			if isWord(r) {
				count++
			}
		}
	}
	return count
}

func lead(t *fileLines, line int64) (digest key) {
	for _, k := range t.run(line-1, -1, min(line, reach)) {
		digest = (digest*31 + k) % (1 << 52)
	}
	return digest
}

// occurrences finds the lines, whatever is around them. Lines that the pattern never saw match any.
func (p *linePattern) occurrences(t *fileLines) (found []span) {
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
		found = append(found, span{first: first, last: first + int64(len(p.Lines)) - 1})
	}
	return found
}

// adjoining returns the lines with words among the surroundings that still adjoin a span.
func (p *linePattern) adjoining(t *fileLines, s span) []key {
	return withWords(slices.Concat(agreeing(t, p.Above, s.first-1, -1), agreeing(t, p.Below, s.last+1, 1)))
}

func (p *linePattern) score(t *fileLines, s span) int { return len(p.adjoining(t, s)) }

func agreeing(t *fileLines, keys []key, from, step int64) []key {
	for i, k := range keys {
		if k == unknown || k != t.keys[from+int64(i)*step] {
			return keys[:i]
		}
	}
	return keys
}

// marks reports whether a surrounding line tells one spot from all others.
func (p *linePattern) marks(k key) bool { return k.hasWords() && !slices.Contains(p.Repeated, k) }

// intact reports whether a span has the lines, among all of their surroundings.
func (p *linePattern) intact(t *fileLines, s span) bool {
	return slices.Equal(slices.Concat(p.Above, p.Lines, p.Below),
		slices.Concat(t.run(s.first-1, -1, neighbours), t.run(s.first, 1, int64(len(p.Lines))+neighbours)))
}

// standsOut reports whether the lines had no equal with the same surroundings. They must be intact in the span.
func (p *linePattern) standsOut(t *fileLines, s span) bool {
	return p.Distinct || p.score(t, s) > p.Rival
}

// undisturbed reports whether the lines are still in the span where they began. Among equals, one that slid there would
// look the same, so nothing above may have changed either.
func (p *linePattern) undisturbed(t *fileLines, s span) bool {
	return p.intact(t, s) && (p.standsOut(t, s) || lead(t, s.first) == p.Lead)
}

// match finds the lines in a text, unless there is doubt. line is where they began.
func (p *linePattern) match(t *fileLines, line int64) (span, bool) {
	unmoved := span{first: line, last: line + int64(len(p.Lines)) - 1}
	if p.undisturbed(t, unmoved) {
		return unmoved, true
	}
	found := p.occurrences(t)
	slot, framed := p.slot(t)
	if framed {
		isOutside := func(s span) bool { return s.first < slot.first || s.last > slot.last }
		inside := slices.DeleteFunc(slices.Clone(found), isOutside)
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
	switch {
	case len(found) == 1 && p.Distinct:
		return best, true
	case framed && slot.empty():
		return span{}, false
	case !tied && score > p.Rival && slices.ContainsFunc(p.adjoining(t, best), p.marks):
		return best, true
	}
	amongBest := slices.Contains(found, unmoved) && p.score(t, unmoved) == score
	return unmoved, amongBest && score >= p.Rival && lead(t, line) == p.Lead
}
