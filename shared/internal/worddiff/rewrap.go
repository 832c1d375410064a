package worddiff

import "bytes"

const (
	// maxPassageEdits bounds the work on two runs of lines.
	maxPassageEdits = 256
	// A match of fewer than minMatchTokens is taken for chance if at least minGapTokens differ on both sides of it.
	minMatchTokens = 3
	minGapTokens   = 4
)

// LineSpan is a range of bytes in one of several lines.
type LineSpan struct {
	Line int
	Span
}

// Rewrapped compares the old and the new lines of a passage as two streams of words, in which blanks and line breaks
// do not count. byLine is the sum of what Compare found in common line by line. Unless the streams explain the
// change better than that, ok is false.
func (d *Differ) Rewrapped(texts [2][][]byte, byLine int) (spans [2][]LineSpan, ok bool) {
	var sizes [2]int
	for side, lines := range texts {
		for _, text := range lines {
			sizes[side] += Solid(text)
		}
	}
	if byLine == min(sizes[0], sizes[1]) {
		return spans, false
	}
	markers := min(d.readPassage(0, texts[0]), d.readPassage(1, texts[1]))
	if !explainsMore(d.commonInAnyOrder()+markers, byLine, sizes) {
		return spans, false
	}
	d.match(texts, maxPassageEdits)
	if !explainsMore(d.dropChanceMatches()+markers, byLine, sizes) {
		return spans, false
	}
	return [2][]LineSpan{d.unmatchedSpans(0), d.unmatchedSpans(1)}, true
}

// explainsMore decides for the streams if they have half of all the text in common, or else most of the shorter side
// and half of what the lines left over there.
func explainsMore(common, byLine int, sizes [2]int) bool {
	if common <= byLine {
		return false
	}
	if 4*common >= sizes[0]+sizes[1] {
		return true
	}
	shorter := min(sizes[0], sizes[1])
	return 4*common >= 3*shorter && 2*(common-byLine) >= shorter-byLine
}

// readPassage cuts lines into tokens. It leaves out a comment's marker that only repeats that of the line above, and
// returns the bytes of those. Words behind a marker match only words behind the same one, so that code which becomes
// part of a comment is still marked.
func (d *Differ) readPassage(side int, lines [][]byte) (skipped int) {
	tokens := d.tokens[side][:0]
	var above []byte
	for i, text := range lines {
		marker, end := commentMarker(text)
		start := 0
		if len(marker) > 0 && bytes.Equal(marker, above) {
			start = end
			skipped += len(marker)
		}
		tokens = appendTokens(tokens, text, start, i, hashOf(marker, 0))
		above = marker
	}
	d.tokens[side] = tokens
	return skipped
}

// commentMarker returns the marker with which a line of a comment or a quotation starts, and where it ends.
func commentMarker(text []byte) (marker []byte, end int) {
	start := 0
	for start < len(text) && isBlank(text[start]) {
		start++
	}
	end = start
	for end < len(text) && !isBlank(text[end]) {
		end++
	}
	switch string(text[start:end]) {
	case "//", "///", "//!", "#", "*", "--", ";;", "%", ">":
		if end < len(text) {
			return text[start:end], end
		}
	}
	return nil, 0
}

// commonInAnyOrder is a cheap upper bound on the bytes that can match.
func (d *Differ) commonInAnyOrder() (common int) {
	var counts [512]uint16
	for i := range d.tokens[0] {
		counts[d.tokens[0][i].hash>>23]++
	}
	for i := range d.tokens[1] {
		t := &d.tokens[1][i]
		if count := &counts[t.hash>>23]; *count > 0 {
			*count--
			common += t.size()
		}
	}
	return common
}

// A matchRun is tokens that match one after another.
type matchRun struct{ a, b, tokens int }

// nextRun returns the first run from an old token on. At the end it is empty, and lies past both sides.
func (d *Differ) nextRun(from int) matchRun {
	a := d.tokens[0]
	for from < len(a) && a[from].partner == unmatched {
		from++
	}
	if from == len(a) {
		return matchRun{a: from, b: len(d.tokens[1])}
	}
	run := matchRun{a: from, b: a[from].partner}
	for from+run.tokens < len(a) && a[from+run.tokens].partner == run.b+run.tokens {
		run.tokens++
	}
	return run
}

func (r matchRun) gapTo(next matchRun) int { return max(next.a-r.a, next.b-r.b) - r.tokens }

// dropChanceMatches undoes short matches amid changes, and returns the bytes that still match.
func (d *Differ) dropChanceMatches() (common int) {
	var previous matchRun
	for run := d.nextRun(0); run.tokens > 0; {
		next := d.nextRun(run.a + run.tokens)
		alone := previous.gapTo(run) >= minGapTokens && run.gapTo(next) >= minGapTokens
		byChance := run.tokens < minMatchTokens && alone
		for i := range run.tokens {
			a, b := &d.tokens[0][run.a+i], &d.tokens[1][run.b+i]
			if byChance {
				a.partner, b.partner = unmatched, unmatched
			} else {
				common += a.size()
			}
		}
		previous, run = run, next
	}
	return common
}

// unmatchedSpans joins the unmatched tokens that follow each other on a line.
func (d *Differ) unmatchedSpans(side int) (spans []LineSpan) {
	tokens := d.tokens[side]
	for i := range tokens {
		t := &tokens[i]
		switch {
		case t.partner != unmatched:
		case i > 0 && tokens[i-1].partner == unmatched && tokens[i-1].line == t.line:
			spans[len(spans)-1].End = t.End
		default:
			spans = append(spans, LineSpan{t.line, t.Span})
		}
	}
	return spans
}
