package rowhtml

import (
	"strings"

	"github.com/quire-review/quire/shared/diff"
)

// appendFileLink appends the URL of a file, escaped for a quoted attribute, and then some markup. It names the path for
// people and the position for the server, because a series of commits can hold one path many times.
func appendFileLink(dst []byte, file *diff.File, link, after string) []byte {
	for _, c := range []byte(link) {
		switch {
		case c == '&':
			dst = append(dst, "&amp;"...)
		case c <= ' ' || c >= 0x7F || c == '"' || c == '<' || c == '>':
			dst = appendPercent(dst, c)
		default:
			dst = append(dst, c)
		}
	}
	if strings.Contains(link, "?") {
		dst = append(dst, "&amp;path="...)
	} else {
		dst = append(dst, "?path="...)
	}
	for _, c := range []byte(file.Path) {
		if safeInQuery(c) {
			dst = append(dst, c)
		} else {
			dst = appendPercent(dst, c)
		}
	}
	return appendNumber(dst, "&amp;file=", int64(file.Index), after)
}

func safeInQuery(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '-' && c <= '9' || c == '_' || c == '~'
}

func appendPercent(dst []byte, c byte) []byte {
	return append(dst, '%', hexDigits[c>>4], hexDigits[c&15])
}
