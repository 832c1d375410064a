// Package units measures UTF-8 text as a browser does: in UTF-16 units, with each maximal invalid
// sequence read as one U+FFFD.
package units

import (
	"unicode/utf8"

	"github.com/quire-review/quire/shared/internal/word"
)

// Decode returns the first character of text, which is not empty, and its size in bytes.
func Decode(text []byte) (rune, int) {
	r, size := utf8.DecodeRune(text)
	if r != utf8.RuneError || size > 1 {
		return r, size
	}
	// Go replaces each byte of a cut sequence; browsers replace the sequence once.
	for size < len(text) && !utf8.FullRune(text[:size+1]) {
		size++
	}
	return r, size
}

// Advance returns the size and the units of the longest prefix of text that has at most limit units.
// It never splits a surrogate pair.
func Advance(text []byte, limit int64) (size int, units int64) {
	for size < len(text) && units < limit {
		if len(text)-size >= word.Size && limit-units >= word.Size && word.At(text, size)&word.Highs == 0 {
			size, units = size+word.Size, units+word.Size
			continue
		}
		n, width := 1, int64(1)
		if text[size] >= utf8.RuneSelf {
			if _, n = Decode(text[size:]); n == utf8.UTFMax {
				width = 2
			}
		}
		if units+width > limit {
			break
		}
		size, units = size+n, units+width
	}
	return size, units
}

// Count returns the units in text.
func Count(text []byte) int64 {
	if isASCII(text) {
		return int64(len(text))
	}
	_, units := Advance(text, int64(len(text)))
	return units
}

// Boundary returns the last position up to i at which a character starts.
func Boundary(text []byte, i int) int {
	for back := 0; back < utf8.UTFMax && back <= i; back++ {
		if utf8.RuneStart(text[i-back]) {
			return i - back
		}
	}
	return i
}

func isASCII(text []byte) bool {
	var seen uint64
	if len(text) < word.Size {
		for _, b := range text {
			seen |= uint64(b)
		}
		return seen&word.Highs == 0
	}
	for i := 0; i+word.Size < len(text); i += word.Size {
		seen |= word.At(text, i)
	}
	return (seen|word.At(text, len(text)-word.Size))&word.Highs == 0
}
