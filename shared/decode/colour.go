package decode

import (
	"bufio"
	"bytes"
	"io"
)

const escape = 0x1b

// dropColour takes the colour codes out of a patch whose headers are coloured. In a row, git puts them only before
// and after the marker and the blanks at either end, so codes within its text are content and stay.
func dropColour(head []byte, source *bufio.Reader) (io.Reader, error) {
	if !hasColouredHeader(head) {
		return nil, nil
	}
	inHunk := false
	return eachLine(source, func(out []byte, p piece) []byte {
		start, text := len(out), p.text
		if p.first {
			out, text = appendBlankStart(out, text)
			line := append(out[start:len(out):len(out)], text[:min(len(text), 2)]...)
			isRow := len(line) > 0 && bytes.IndexByte([]byte(" +-\\\n"), line[0]) >= 0
			inHunk = bytes.HasPrefix(line, []byte("@@")) || inHunk && isRow
			if !inHunk || line[0] == '@' {
				return appendWithoutCodes(out, text)
			}
		}
		end := len(text)
		if p.last {
			end = blankEnd(text)
		}
		return appendWithoutCodes(append(out, text[:end]...), text[end:])
	}), nil
}

func hasColouredHeader(head []byte) bool {
	for line := range bytes.Lines(head) {
		if isHeader(line) {
			return false
		}
		if line[0] == escape && isHeader(appendWithoutCodes(nil, line[:min(len(line), 100)])) {
			return true
		}
	}
	return false
}

// codeLength returns the length of the colour code that text starts with, or 0.
func codeLength(text []byte) int {
	if len(text) < 3 || text[0] != escape || text[1] != '[' {
		return 0
	}
	n := 2
	for n < len(text) && (text[n]-'0' <= 9 || text[n] == ';' || text[n] == ':') {
		n++
	}
	if n < len(text) && (text[n] == 'm' || text[n] == 'K') {
		return n + 1
	}
	return 0
}

func appendWithoutCodes(out, text []byte) []byte {
	for len(text) > 0 {
		if n := codeLength(text); n > 0 {
			text = text[n:]
		} else {
			out, text = append(out, text[0]), text[1:]
		}
	}
	return out
}

// appendBlankStart moves the marker and the indentation of a line to out, without their codes.
func appendBlankStart(out, text []byte) (grown, rest []byte) {
	for markers := true; len(text) > 0; {
		switch n := codeLength(text); {
		case n > 0:
			text = text[n:]
		case text[0] == ' ', markers && (text[0] == '+' || text[0] == '-'):
			out, text = append(out, text[0]), text[1:]
		case text[0] == '\t':
			out, text, markers = append(out, text[0]), text[1:], false
		default:
			return out, text
		}
	}
	return out, text
}

// blankEnd returns where the run of blanks and codes at the end of text begins.
func blankEnd(text []byte) int {
	const longestCode = 64
	for {
		text = bytes.TrimRight(text, " \t\r\n")
		tail := text[max(len(text)-longestCode, 0):]
		i := bytes.LastIndexByte(tail, escape)
		if i < 0 || codeLength(tail[i:]) != len(tail)-i {
			return len(text)
		}
		text = text[:len(text)-len(tail)+i]
	}
}
