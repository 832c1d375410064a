package store

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// PostgreSQL's text holds neither NUL nor what is not UTF-8, and a path may. Each such byte, and escapeMark itself,
// is stored as escapeMark and two hex digits.
const escapeMark = "\x01"

func escapeText(text string) string {
	if utf8.ValidString(text) && !strings.ContainsAny(text, "\x00"+escapeMark) {
		return text
	}
	escaped := make([]byte, 0, len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 && (r == utf8.RuneError || r == 0 || text[:1] == escapeMark) {
			escaped = hex.AppendEncode(append(escaped, escapeMark...), []byte{text[0]})
		} else {
			escaped = append(escaped, text[:size]...)
		}
		text = text[size:]
	}
	return string(escaped)
}

func unescapeText(escaped string) string {
	pieces := strings.Split(escaped, escapeMark)
	text := []byte(pieces[0])
	for _, piece := range pieces[1:] {
		digits := min(len(piece), 2)
		text, _ = hex.AppendDecode(text, []byte(piece[:digits]))
		text = append(text, piece[digits:]...)
	}
	return string(text)
}
