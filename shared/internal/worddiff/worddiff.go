// Package worddiff finds the words in which two lines differ, or two runs of lines that were wrapped anew.
package worddiff

// maxLineEdits bounds the work on two lines. Past it, all between their common start and end is one change.
const maxLineEdits = 96

// Span is a range of bytes.
type Span struct{ Start, End int }

// Differ keeps its buffers from one comparison to the next.
type Differ struct {
	tokens [2][]token
	spans  [2][]Span
	reach  []int32
}

// Compare returns what differs in each line, valid until the next call, and counts the bytes other than blanks that
// both have. Lines with little in common have no spans, since marking nearly all of a line says nothing.
func (d *Differ) Compare(a, b []byte) (inA, inB []Span, common int) {
	start, tail := commonEnds(a, b)
	headA, headB := a[:len(a)-tail], b[:len(b)-tail]
	d.tokens[0] = appendTokens(d.tokens[0][:0], headA, start, 0, 0)
	d.tokens[1] = appendTokens(d.tokens[1][:0], headB, start, 0, 0)
	d.match([2][][]byte{{a}, {b}}, maxLineEdits)

	d.spans[0], d.spans[1] = d.spans[0][:0], d.spans[1][:0]
	common = Solid(a[:start]) + Solid(a[len(headA):])
	sharesWord := hasWord(a[:start]) || hasWord(a[len(headA):])
	doneA, doneB := start, start
	for i := range d.tokens[0] {
		inA := &d.tokens[0][i]
		if inA.partner == unmatched {
			continue
		}
		inB := &d.tokens[1][inA.partner]
		d.markBetween(a, b, Span{doneA, inA.Start}, Span{doneB, inB.Start})
		doneA, doneB = inA.End, inB.End
		common += inA.size()
		sharesWord = sharesWord || byteClasses[a[inA.Start]] == letter
	}
	d.markBetween(a, b, Span{doneA, len(headA)}, Span{doneB, len(headB)})

	changed := d.unmatchedBytes(0) + d.unmatchedBytes(1)
	if changed > 4*common || changed > common && !sharesWord {
		return nil, nil, 0
	}
	return d.spans[0], d.spans[1], common
}

// commonEnds returns how many bytes at the start and at the end need not be cut into tokens.
func commonEnds(a, b []byte) (start, tail int) {
	shorter := min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for !surelyApart(a, start) || !surelyApart(b, start) {
		start--
	}
	for tail < shorter-start && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && (!surelyApart(a, len(a)-tail) || !surelyApart(b, len(b)-tail)) {
		tail--
	}
	return start, tail
}

// markBetween marks what lies between two matches, without the blanks that both lines have at its ends.
func (d *Differ) markBetween(a, b []byte, inA, inB Span) {
	for inA.Start < inA.End && inB.Start < inB.End && isBlank(a[inA.Start]) && a[inA.Start] == b[inB.Start] {
		inA.Start++
		inB.Start++
	}
	for inA.Start < inA.End && inB.Start < inB.End && isBlank(a[inA.End-1]) && a[inA.End-1] == b[inB.End-1] {
		inA.End--
		inB.End--
	}
	if inA.Start < inA.End {
		d.spans[0] = append(d.spans[0], inA)
	}
	if inB.Start < inB.End {
		d.spans[1] = append(d.spans[1], inB)
	}
}

func (d *Differ) unmatchedBytes(side int) (n int) {
	for i := range d.tokens[side] {
		if t := &d.tokens[side][i]; t.partner == unmatched {
			n += t.size()
		}
	}
	return n
}

func hasWord(text []byte) bool {
	for _, b := range text {
		if byteClasses[b] == letter {
			return true
		}
	}
	return false
}
