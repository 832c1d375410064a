package reduce

// slide settles a piece that only adds or only drops tokens. Where the code beside it repeats its ends, it
// could lie in several places: "/v2" in "a/v2/b" is also "v2/". The choice must not depend on that code.
func (x *aligner) slide(i int) {
	p := &x.pieces[i]
	if p.replaces() {
		return
	}
	left, right := p.a, len(x.old.tokens)-p.aEnd
	if i > 0 {
		left = p.a - x.pieces[i-1].aEnd - 1
	}
	if i+1 < len(x.pieces) {
		right = x.pieces[i+1].a - p.aEnd - 1
	}
	s, start, end := &x.old, p.a, p.aEnd
	if start == end {
		s, start, end = &x.new, p.b, p.bEnd
	}
	by := 0
	for by < right && equal(s, start+by, s, end+by) {
		by++
	}
	best := by
	for by > -left && equal(s, start+by-1, s, end+by-1) {
		if by--; s.fitness(start+by, end+by) > s.fitness(start+best, end+best) {
			best = by
		}
	}
	*p = piece{p.a + best, p.aEnd + best, p.b + best, p.bEnd + best}
}

// fitness prefers whole lines, and then a start that does not cut a dotted name or a path.
func (s *side) fitness(start, end int) (score int) {
	if s.tokens[end-1].class() == lineBreak && (start == 0 || s.tokens[start-1].class() == lineBreak) {
		score += 4
	}
	if start == 0 || !s.tokens[start-1].connects() {
		score += 2
	}
	if !s.tokens[start].connects() {
		score++
	}
	return score
}

func (t token) connects() bool { return t.id == '.' || t.id == '/' }

// joinDotted makes one piece of "log.Printf" to "slog.Info", so that doing half of it is another change.
func (x *aligner) joinDotted() {
	joined := x.pieces[:0]
	for _, p := range x.pieces {
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			if p.a == last.aEnd+1 && x.old.tokens[last.aEnd].id == '.' && p.replaces() && last.replaces() && !x.samePiece(*last, p) {
				last.aEnd, last.bEnd = p.aEnd, p.bEnd
				continue
			}
		}
		joined = append(joined, p)
	}
	x.pieces = joined
}

func (x *aligner) samePiece(p, q piece) bool {
	return x.old.repeats(p.a, p.aEnd, q.a, q.aEnd) && x.new.repeats(p.b, p.bEnd, q.b, q.bEnd)
}

func (s *side) repeats(start, end, again, againEnd int) bool {
	if end-start != againEnd-again {
		return false
	}
	for i := range end - start {
		if !equal(s, start+i, s, again+i) {
			return false
		}
	}
	return true
}

// dropRepeatedLines turns the one piece of an edit that adds or drops the same line several times into that line.
func (x *aligner) dropRepeatedLines() {
	if len(x.old.ends) > 0 == (len(x.new.ends) > 0) {
		return
	}
	s, end := &x.old, &x.pieces[0].aEnd
	if len(s.ends) == 0 {
		s, end = &x.new, &x.pieces[0].bEnd
	}
	for i := 1; i < len(s.ends); i++ {
		if !s.repeats(0, s.ends[0], s.ends[i-1], s.ends[i]) {
			return
		}
	}
	*end = s.ends[0]
}
