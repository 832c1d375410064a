// Package jsonout writes JSON without reflection, which would double the size of the engine.
package jsonout

import (
	"strconv"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/internal/units"
)

// Writer appends JSON to Data and places the commas. An empty name means a value without one.
type Writer struct {
	Data  []byte
	comma bool
}

func (w *Writer) name(name string) {
	if w.comma {
		w.Data = append(w.Data, ',')
	}
	w.comma = true
	if name != "" {
		w.Data = append(append(append(w.Data, '"'), name...), '"', ':')
	}
}

func (w *Writer) nest(name string, open, closing byte, members func()) {
	w.name(name)
	w.Data, w.comma = append(w.Data, open), false
	members()
	w.Data, w.comma = append(w.Data, closing), true
}

// Object writes an object with what members writes.
func (w *Writer) Object(name string, members func()) { w.nest(name, '{', '}', members) }

// Array writes an array with what items writes.
func (w *Writer) Array(name string, items func()) { w.nest(name, '[', ']', items) }

// Null writes null.
func (w *Writer) Null(name string) {
	w.name(name)
	w.Data = append(w.Data, "null"...)
}

// Bool writes a flag.
func (w *Writer) Bool(name string, v bool) {
	w.name(name)
	w.Data = strconv.AppendBool(w.Data, v)
}

// Int writes a number.
func (w *Writer) Int(name string, v int64) {
	w.name(name)
	w.Data = strconv.AppendInt(w.Data, v, 10)
}

// IntOrNull writes v if present, and otherwise null.
func (w *Writer) IntOrNull(name string, v int64, present bool) {
	if present {
		w.Int(name, v)
	} else {
		w.Null(name)
	}
}

// String writes text as Text does.
func (w *Writer) String(name, text string) { w.Text(name, []byte(text)) }

// Strings writes an array of strings.
func (w *Writer) Strings(name string, items []string) {
	w.Array(name, func() {
		for _, item := range items {
			w.String("", item)
		}
	})
}

// Text writes a string. Invalid UTF-8 becomes U+FFFD, and every control character is escaped, since the
// JSON may reach a terminal.
func (w *Writer) Text(name string, text []byte) {
	w.name(name)
	data := append(w.Data, '"')
	for len(text) > 0 {
		n := 0
		for n < len(text) && text[n]-' ' < 0x7f-' ' && text[n] != '"' && text[n] != '\\' {
			n++
		}
		data, text = append(data, text[:n]...), text[n:]
		if len(text) > 0 {
			r, size := units.Decode(text)
			data, text = appendRune(data, r), text[size:]
		}
	}
	w.Data = append(data, '"')
}

func appendRune(data []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case r == '"' || r == '\\':
		return append(data, '\\', byte(r))
	case r == '\t':
		return append(data, '\\', 't')
	case r == '\n':
		return append(data, '\\', 'n')
	case r < 0xa0 || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069:
		return append(data, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
	default:
		return utf8.AppendRune(data, r)
	}
}
