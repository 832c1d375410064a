// Package worddiff finds the words in which two lines differ.
package worddiff

import (
	"bytes"
	"slices"
)

// maxCells bounds the table of one comparison. Past it, all between the common start and end is one change.
const maxCells = 4096

// Span is a range of bytes.
type Span struct{ Start, End int }

// Differ keeps its buffers from one comparison to the next.
type Differ struct {
	tokens [2][]Span
	spans  [2][]Span
	table  []uint16
}

// The classes of byte. A run of letters or of blanks is one token, and each other byte is its own.
const (
	other = iota
	letter
	blank
)

var classes = func() (classes [256]uint8) {
	for b := range classes {
		if lower := b | 0x20; b >= 0x80 || b == '_' || '0' <= b && b <= '9' || 'a' <= lower && lower <= 'z' {
			classes[b] = letter
		}
	}
	classes[' '], classes['\t'] = blank, blank
	return classes
}()

func joined(text []byte, i int) bool {
	return 0 < i && i < len(text) && classes[text[i]] != other && classes[text[i]] == classes[text[i-1]]
}

// Changes returns what differs in each line, valid until the next call. Lines with little in common have no spans,
// since marking nearly all of a line says nothing.
func (d *Differ) Changes(a, b []byte) (inA, inB []Span) {
	start, tail := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for joined(a, start) || joined(b, start) {
		start--
	}
	for tail < min(len(a), len(b))-start && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && (joined(a, len(a)-tail) || joined(b, len(b)-tail)) {
		tail--
	}
	texts := [2][]byte{a, b}
	for side, text := range texts {
		d.tokens[side], d.spans[side] = appendTokens(d.tokens[side][:0], text[:len(text)-tail], start), d.spans[side][:0]
	}
	d.compare(texts)
	if changed := d.solidBytes(0, a) + d.solidBytes(1, b); changed > 0 && 3*changed > 2*(solid(a)+solid(b)) {
		return nil, nil
	}
	return d.spans[0], d.spans[1]
}

func appendTokens(tokens []Span, text []byte, start int) []Span {
	for end := start + 1; end <= len(text); end++ {
		if !joined(text, end) {
			tokens, start = append(tokens, Span{start, end}), end
		}
	}
	return tokens
}

// compare marks the tokens that are not in a longest common subsequence.
func (d *Differ) compare(texts [2][]byte) {
	a, b := d.tokens[0], d.tokens[1]
	equal := func(i, j int) bool { return bytes.Equal(texts[0][a[i].Start:a[i].End], texts[1][b[j].Start:b[j].End]) }
	i, j := 0, 0
	if width := len(b) + 1; len(a) > 0 && len(b) > 0 && (len(a)+1)*width <= maxCells {
		d.table = slices.Grow(d.table[:0], (len(a)+1)*width)[:(len(a)+1)*width]
		clear(d.table)
		for i := len(a) - 1; i >= 0; i-- {
			for j := len(b) - 1; j >= 0; j-- {
				best := max(d.table[(i+1)*width+j], d.table[i*width+j+1])
				if texts[0][a[i].Start] == texts[1][b[j].Start] && equal(i, j) {
					best = d.table[(i+1)*width+j+1] + 1
				}
				d.table[i*width+j] = best
			}
		}
		for i < len(a) && j < len(b) {
			switch {
			case equal(i, j):
				i, j = i+1, j+1
			case d.table[(i+1)*width+j] >= d.table[i*width+j+1]:
				d.mark(0, texts[0], a[i])
				i++
			default:
				d.mark(1, texts[1], b[j])
				j++
			}
		}
	}
	for side, rest := range [2][]Span{a[i:], b[j:]} {
		if len(rest) > 0 {
			d.mark(side, texts[side], Span{rest[0].Start, rest[len(rest)-1].End})
		}
	}
}

// mark joins spans that only one blank parts, which reads as one change.
func (d *Differ) mark(side int, text []byte, token Span) {
	spans := d.spans[side]
	if n := len(spans); n > 0 && (spans[n-1].End == token.Start || spans[n-1].End+1 == token.Start && text[token.Start-1] == ' ') {
		spans[n-1].End = token.End
		return
	}
	d.spans[side] = append(spans, token)
}

func (d *Differ) solidBytes(side int, text []byte) (n int) {
	for _, span := range d.spans[side] {
		n += solid(text[span.Start:span.End])
	}
	return n
}

func solid(text []byte) (n int) {
	for _, b := range text {
		if !isSpace(b) {
			n++
		}
	}
	return n
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' }

// SameButForSpace reports whether two lines differ at most in blanks, tabs and CRs.
func SameButForSpace(a, b []byte) bool {
	for {
		a, b = bytes.TrimLeft(a, " \t\r"), bytes.TrimLeft(b, " \t\r")
		n := 0
		for n < min(len(a), len(b)) && a[n] == b[n] {
			n++
		}
		if n == 0 {
			return len(a) == 0 && len(b) == 0
		}
		a, b = a[n:], b[n:]
	}
}
