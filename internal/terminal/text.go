// Package terminal writes users' text and progress to a terminal safely.
package terminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Is reports whether a reader or writer is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Line makes text fit to print on one line: control characters, marks that reorder text and invalid UTF-8
// become visible escapes.
func Line(text string) string { return escape(text, "") }

// Code is Line, but keeps tabs.
func Code(text string) string { return escape(text, "\t") }

// Text is Code, but keeps line breaks too.
func Text(text string) string { return escape(text, "\t\n") }

func escape(text, kept string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1, r < utf8.RuneSelf && isUnsafe(r) && !strings.ContainsRune(kept, r):
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case r >= utf8.RuneSelf && isUnsafe(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r >= 0x600 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// JSON escapes the unsafe characters that a JSON string may hold raw. The value of the document stays the same.
func JSON(document []byte) []byte {
	if !slices.ContainsFunc(document, func(b byte) bool { return b >= 0x7f }) {
		return document
	}
	out := make([]byte, 0, len(document))
	for _, r := range string(document) {
		if r >= 0x7f && isUnsafe(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// TextWriter escapes a stream as Text does.
type TextWriter struct {
	To      io.Writer
	partial []byte // the start of a character whose end is in the next write
}

func (w *TextWriter) Write(data []byte) (int, error) {
	text := append(w.partial, data...)
	end := len(text)
	for i := end - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				end = i
			}
			break
		}
	}
	w.partial = bytes.Clone(text[end:])
	if _, err := io.WriteString(w.To, Text(string(text[:end]))); err != nil {
		return 0, err
	}
	return len(data), nil
}

// Flush writes a last character that was never completed.
func (w *TextWriter) Flush() error {
	_, err := io.WriteString(w.To, Line(string(w.partial)))
	w.partial = nil
	return err
}
