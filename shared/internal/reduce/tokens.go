package reduce

import (
	"github.com/quire-review/quire/shared/internal/word"
)

type class uint8

// Whitespace is a token only where it has meaning. Every line that is not blank ends with a lineBreak.
const (
	sign class = iota
	letters
	blanks
	indent
	lineBreak
)

var classes = func() (classes [256]class) {
	for b := range classes {
		if lower := b | 0x20; b >= 0x80 || b == '_' || isDigit(byte(b)) || 'a' <= lower && lower <= 'z' {
			classes[b] = letters
		}
	}
	classes[' '], classes['\t'] = blanks, blanks
	return classes
}()

func isDigit(b byte) bool { return b-'0' < 10 }

// exactBytes is the longest token that its id spells out. The id of a longer one is a hash.
const exactBytes = 7

type token struct {
	id         uint64 // the class is in the top byte
	start, end int32
}

func (t token) class() class { return class(t.id >> 56) }

// side is the deleted or the added lines of an edit.
type side struct {
	text      []byte // each line ends with LF
	noNewline bool
	open      quote // carried from row to row of a hunk

	tokens []token
	ends   []int // for each line that is not blank, the tokens up to its end
	empty  struct{ lines, blanks, returns int }
}

func (s *side) bytes(t token) []byte { return s.text[t.start:t.end] }

func (s *side) tokenize(lang language) {
	s.tokens, s.ends = s.tokens[:0], s.ends[:0]
	s.empty.lines, s.empty.blanks, s.empty.returns = 0, 0, 0
	s.open = lang.carry(s.open)
	size := len(s.text)
	s.text = append(s.text, make([]byte, word.Size)...) // so that add can read a word anywhere
	for start := 0; start < size; {
		end := start + word.IndexByte(s.text[start:], '\n')
		s.tokenizeLine(start, end, lang)
		start = end + 1
	}
	s.text = s.text[:size]
}

func (s *side) tokenizeLine(start, newline int, lang language) {
	end := newline
	if end > start && s.text[end-1] == '\r' {
		end--
	}
	line := s.text[:end]
	at := skip(line, start, blanks)
	switch inString := s.open.mark != 0; {
	case at == end && !inString:
		s.empty.lines++
		s.empty.blanks += end - start
		s.empty.returns += newline - end
		return
	case at > start && (inString || lang&indentMatters != 0):
		s.add(indent, start, at)
	}
	for escaped := -1; at < end; {
		kind, next := classes[line[at]], at+1
		switch kind {
		case letters:
			next = skip(line, next, letters)
			for next+1 < end && line[next] == '.' && isDigit(line[next-1]) && isDigit(line[next+1]) {
				next = skip(line, next+1, letters)
			}
		case blanks:
			if next = skip(line, next, blanks); s.open.mark == 0 && !lang.keeps(line, at, next) {
				at = next
				continue
			}
		default:
			switch b := line[at]; {
			case at == escaped:
			case b == '\\' && s.open.mark != '`':
				escaped = next
			case b == '"' || b == '\'' || b == '`':
				next = s.takeQuote(line, at, lang)
			case next < end && isOperator(b, line[next]):
				next++
			}
		}
		s.add(kind, at, next)
		at = next
	}
	s.open = lang.carry(s.open)
	s.add(lineBreak, newline, newline+1)
	s.ends = append(s.ends, len(s.tokens))
}

func skip(text []byte, at int, kind class) int {
	for at < len(text) && classes[text[at]] == kind {
		at++
	}
	return at
}

// keeps reports whether blanks that follow a token, outside a string, have meaning.
func (l language) keeps(line []byte, start, end int) bool {
	if end < len(line) {
		return l&blanksMatter != 0
	}
	return l&trailingMatters != 0 || line[start-1] == '\\'
}

// isOperator keeps "<" to "<=" apart from "=" to "==", which would both be an added "=".
func isOperator(first, second byte) bool {
	switch first {
	case '&', '|', '+', '-':
		return second == first || second == '='
	case '=', '!', '<', '>', ':', '*', '/', '%', '^':
		return second == '='
	}
	return false
}

func (s *side) add(kind class, start, end int) {
	const mix = 0x9e3779b97f4a7c15
	size, id := end-start, word.At(s.text, start)
	if size <= exactBytes {
		id &= 1<<(8*size) - 1
	} else {
		id = ((id*mix>>7 ^ id ^ word.At(s.text, end-word.Size)*mix) + uint64(size)) * mix >> 8
	}
	s.tokens = append(s.tokens, token{id | uint64(kind)<<56, int32(start), int32(end)})
}
