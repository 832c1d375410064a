package worddiff

import (
	"unicode"
	"unicode/utf8"
)

const unmatched = -1

// A token is a word, or one other character with its combining marks. Blanks lie between tokens.
type token struct {
	Span
	line    int
	hash    uint32
	partner int // the same token on the other side, or unmatched
}

func (t *token) size() int { return t.End - t.Start }

type class uint8

const (
	single class = iota // a token of its own
	letter
	blank
	combining // belongs to the character before it
)

const zeroWidthJoiner = 0x200D

// byteClasses counts every byte past ASCII as a letter.
var byteClasses = func() (classes [256]class) {
	for b := range classes {
		lower := b | 0x20
		if b >= utf8.RuneSelf || b == '_' || '0' <= b && b <= '9' || 'a' <= lower && lower <= 'z' {
			classes[b] = letter
		}
	}
	classes[' '], classes['\t'], classes['\r'] = blank, blank, blank
	return classes
}()

func isBlank(b byte) bool { return byteClasses[b] == blank }

// classOf classifies a character past ASCII.
func classOf(r rune) class {
	switch {
	case 0x3400 <= r && r <= 0x9FFF: // most of Han, before the slower tables
		return single
	case unicode.IsMark(r), r == 0x200C, r == zeroWidthJoiner,
		r == 0x0E33, r == 0x0EB3, // the vowel AM of Thai and Lao
		r == 0xFF9E, r == 0xFF9F, // the voicing marks of half-width kana
		0x1F3FB <= r && r <= 0x1F3FF, // skin tones
		0xE0020 <= r && r <= 0xE007F: // the tags of a flag
		return combining
	case writtenWithoutSpaces(r):
		return single
	case unicode.IsLetter(r), unicode.IsDigit(r), r == utf8.RuneError,
		0x1F1E6 <= r && r <= 0x1F1FF: // two of these spell a flag
		return letter
	default:
		return single
	}
}

func writtenWithoutSpaces(r rune) bool {
	return 0x0E00 <= r && r <= 0x109F || // Thai, Lao, Tibetan, Myanmar
		0x1780 <= r && r <= 0x17FF || // Khmer
		0x2E80 <= r && r <= 0xA4CF || // kana, Bopomofo, Han, Yi
		0xF900 <= r && r <= 0xFAFF || // Han
		0xFF66 <= r && r <= 0xFF9D || // half-width kana
		0x20000 <= r && r <= 0x3FFFF // Han
}

// appendTokens appends the tokens of text from start on. Tokens with different seeds get different hashes.
func appendTokens(tokens []token, text []byte, start, line int, seed uint32) []token {
	for start < len(text) {
		if isBlank(text[start]) {
			start++
			continue
		}
		end := tokenEnd(text, start)
		tokens = append(tokens, token{Span{start, end}, line, hashOf(text[start:end], seed), unmatched})
		start = end
	}
	return tokens
}

func hashOf(text []byte, seed uint32) uint32 {
	hash := seed
	for _, b := range text {
		hash = (hash + uint32(b) + 1) * 0x9E3779B1
	}
	return hash
}

func tokenEnd(text []byte, start int) int {
	first, end := byteClasses[text[start]], start+1
	if text[start] >= utf8.RuneSelf {
		r, size := utf8.DecodeRune(text[start:])
		first, end = classOf(r), start+size
	}
	var previous rune
	for end < len(text) {
		if b := text[end]; b < utf8.RuneSelf {
			if first != letter || byteClasses[b] != letter {
				break
			}
			end++
			continue
		}
		r, size := utf8.DecodeRune(text[end:])
		next := classOf(r)
		continues := next == combining || next == letter && first == letter || previous == zeroWidthJoiner
		if !continues {
			break
		}
		previous = r
		end += size
	}
	return end
}

// surelyApart reports whether no token spans the place before text[i]. It decodes nothing, so it says no beside any
// character past ASCII.
func surelyApart(text []byte, i int) bool {
	if i == 0 || i == len(text) {
		return true
	}
	before, after := text[i-1], text[i]
	if before >= utf8.RuneSelf || after >= utf8.RuneSelf {
		return false
	}
	return byteClasses[before] != letter || byteClasses[after] != letter
}
