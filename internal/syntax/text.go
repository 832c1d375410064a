package syntax

import "bytes"

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\n' || b == '\f' || b == '\v' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

func isWordByte(b byte) bool { return isLetter(b) || isDigit(b) || b == '_' || b == '$' || b >= 0x80 }

func isBlank(text []byte) bool { return len(trimEnd(text)) == 0 }

func trimEnd(text []byte) []byte {
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// indentation returns the spaces and tabs that text begins with.
func indentation(text []byte) []byte {
	return text[:len(text)-len(bytes.TrimLeft(text, " \t"))]
}

func commonPrefix(a, b []byte) []byte {
	size := 0
	for size < len(a) && size < len(b) && a[size] == b[size] {
		size++
	}
	return a[:size]
}

// commonIndentation returns what all lines of a text begin with, but the first and those that are blank.
func commonIndentation(text []byte) (margin []byte) {
	_, rest, _ := bytes.Cut(text, []byte("\n"))
	found := false
	for line := range bytes.Lines(rest) {
		if isBlank(line) {
			continue
		}
		if !found {
			margin, found = indentation(line), true
		}
		margin = commonPrefix(margin, line)
	}
	return margin
}
