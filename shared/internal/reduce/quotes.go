package reduce

import (
	"bytes"

	"github.com/quire-review/quire/shared/internal/word"
)

// quote is the delimiter of the string that is open, if any.
type quote struct {
	mark   byte
	triple bool
}

// takeQuote opens or closes a string, and returns the end of the delimiter.
func (s *side) takeQuote(line []byte, at int, lang language) int {
	mark := line[at]
	triple := lang&tripleQuotes != 0 && at+2 < len(line) && line[at+1] == mark && line[at+2] == mark
	switch {
	case s.open.mark == 0 && (mark != '\'' || triple || !isApostrophe(line, at)):
		s.open = quote{mark, triple}
	case s.open.mark == mark && (triple || !s.open.triple):
		triple, s.open = s.open.triple, quote{}
	default:
		triple = false
	}
	if triple {
		return at + 3
	}
	return at + 1
}

// isApostrophe tells "don't" from a string, which may have a prefix such as r or rb.
func isApostrophe(line []byte, at int) bool {
	start := at
	for start > 0 && classes[line[start-1]] == letters {
		start--
	}
	return at-start > 2 || len(bytes.Trim(line[start:at], "bfruBFRULNE")) > 0
}

// follow keeps track of the strings that an unchanged line opens and closes.
func (s *side) follow(line []byte) {
	if word.IndexByte(line, '`') >= 0 || hasTriple(line, '"') || hasTriple(line, '\'') {
		s.text = append(append(s.text[:0], line...), '\n')
		s.tokenize(longBackticks | tripleQuotes)
	}
}

func hasTriple(line []byte, mark byte) bool {
	for at := word.IndexByte(line, mark); at >= 0 && at+2 < len(line); at++ {
		if line[at] == mark && line[at+1] == mark && line[at+2] == mark {
			return true
		}
	}
	return false
}

// carry returns the string that is still open on the next line.
func (l language) carry(open quote) quote {
	if open.triple && l&tripleQuotes != 0 || open.mark == '`' && l&longBackticks != 0 {
		return open
	}
	return quote{}
}
