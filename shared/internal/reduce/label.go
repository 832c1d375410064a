package reduce

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxLabelPieces = 4
	maxExcerpt     = 40 // characters of one side of a piece
)

// label says in one line what the reduction changes.
func (r *reducer) label() string {
	var parts []string
	for _, c := range r.distinct[:min(len(r.distinct), maxLabelPieces)] {
		before, after := r.old.excerpt(c.a, c.aEnd), r.new.excerpt(c.b, c.bEnd)
		switch {
		case before == "":
			parts = append(parts, "+ "+after)
		case after == "":
			parts = append(parts, "− "+before)
		default:
			parts = append(parts, before+" → "+after)
		}
	}
	if more := len(r.distinct) - maxLabelPieces; more > 0 {
		parts = append(parts, strconv.Itoa(more)+" more")
	}
	for i, name := range layoutNames {
		if r.changes&(1<<i) != 0 {
			parts = append(parts, name)
		}
	}
	return strings.Join(parts, " · ")
}

func (s *side) excerpt(start, end int) string {
	if start == end {
		return ""
	}
	if t := s.tokens[start]; end == start+1 && t.class() > letters {
		return describeSpace(t.class(), string(s.bytes(t)))
	}
	if s.tokens[end-1].class() == lineBreak {
		end--
	}
	var text []rune
	for i := start; i < end && len(text) <= maxExcerpt; i++ {
		t := s.tokens[i]
		if i > start && t.class() != lineBreak && len(s.gap(i)) > 0 {
			text = append(text, ' ')
		}
		for rest := s.bytes(t); len(rest) > 0 && len(text) <= maxExcerpt; {
			char, size := utf8.DecodeRune(rest)
			text, rest = appendVisible(text, char), rest[size:]
		}
	}
	if len(text) > maxExcerpt {
		text = append(text[:maxExcerpt], '…')
	}
	return string(text)
}

func appendVisible(text []rune, char rune) []rune {
	switch {
	case char == '\n':
		return append(text, '↵')
	case char == '\t':
		return append(text, '⇥')
	case unicode.IsPrint(char):
		return append(text, char)
	}
	return append(text, []rune(strings.Trim(strconv.QuoteRuneToASCII(char), "'"))...)
}

func describeSpace(kind class, text string) string {
	if kind == lineBreak {
		return "line break"
	}
	var parts []string
	for _, unit := range [][2]string{{"\t", "tab"}, {" ", "space"}} {
		if n := strings.Count(text, unit[0]); n == 1 {
			parts = append(parts, "1 "+unit[1])
		} else if n > 1 {
			parts = append(parts, strconv.Itoa(n)+" "+unit[1]+"s")
		}
	}
	if kind == indent {
		return "indent of " + strings.Join(parts, " and ")
	}
	return strings.Join(parts, " and ")
}
