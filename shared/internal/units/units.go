// Package units measures UTF-8 text as a browser does: in UTF-16 units, with each maximal invalid
// sequence read as one U+FFFD.
package units

import (
	"encoding/binary"
	"unicode/utf8"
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
		if len(text)-size >= 8 && limit-units >= 8 && binary.LittleEndian.Uint64(text[size:])&0x8080808080808080 == 0 {
			size, units = size+8, units+8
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
