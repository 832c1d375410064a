package diff

import "strings"

// hunkHeader is "@@ -before,oldLines +after,newLines @@". A combined diff has one more "@" and one more
// "-" range for each further parent.
type hunkHeader struct {
	before, oldLines int64
	after, newLines  int64
	parents          int64
}

// isHunkHeader also accepts the bare "@@" and "@@ ... @@" that models write.
func isHunkHeader(text []byte) bool {
	return hasPrefix(text, "@@") && (len(text) == 2 || strings.IndexByte(" -@\r", text[2]) >= 0)
}

func parseHunkHeader(text []byte) (header hunkHeader, ok bool) {
	for len(text) > 0 && text[0] == '@' {
		text = text[1:]
	}
	for {
		for len(text) > 0 && text[0] == ' ' {
			text = text[1:]
		}
		if len(text) == 0 {
			return header, false
		}
		sign := text[0]
		start, lines, rest, ok := parseRange(text[1:])
		switch {
		case ok && sign == '+' && header.parents > 0:
			header.after, header.newLines = start, lines
			return header, true
		case !ok || sign != '-':
			return header, false
		case header.parents == 0:
			header.before, header.oldLines = start, lines
		}
		header.parents++
		text = rest
	}
}

func parseRange(text []byte) (start, lines int64, rest []byte, ok bool) {
	start, rest, ok = parseNumber(text)
	if !ok || len(rest) == 0 || rest[0] != ',' {
		return start, 1, rest, ok
	}
	lines, rest, ok = parseNumber(rest[1:])
	return start, lines, rest, ok
}

func parseNumber(text []byte) (n int64, rest []byte, ok bool) {
	const maxDigits = 15 // exact in JavaScript
	digits := 0
	for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
		n = n*10 + int64(text[digits]-'0')
	}
	return n, text[digits:], 0 < digits && digits <= maxDigits
}
