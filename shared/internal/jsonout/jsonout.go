// Package jsonout writes JSON without reflection, which would double the size of the engine.
package jsonout

import (
	"math/bits"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/internal/units"
	"github.com/quire-review/quire/shared/internal/word"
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
		w.Data = append(w.Data, '"')
		w.Data = append(w.Data, name...)
		w.Data = append(w.Data, '"', ':')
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

// IntOrNull writes a number if it is present, and otherwise null.
func (w *Writer) IntOrNull(name string, v int64, present bool) {
	if present {
		w.Int(name, v)
	} else {
		w.Null(name)
	}
}

// StringOrNull writes null for an empty text.
func (w *Writer) StringOrNull(name, text string) {
	if text != "" {
		w.String(name, text)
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
	w.Data = AppendString(w.Data, text)
}

// AppendString appends text in quotes, escaped as Text describes.
func AppendString(data, text []byte) []byte {
	data = append(data, '"')
	for len(text) > 0 {
		if data, text = appendPlain(data, text); len(text) > 0 {
			r, size := units.Decode(text)
			data, text = appendRune(data, r), text[size:]
		}
	}
	return append(data, '"')
}

// shortEscapes gives the letter after the backslash.
var shortEscapes = [256]byte{'"': '"', '\\': '\\', '\t': 't', '\n': 'n'}

// appendPlain moves ASCII that needs at most a short escape from text to data.
func appendPlain(data, text []byte) (grown, rest []byte) {
	const stretch = 4096
	limit := min(len(text), stretch)
	end, i := len(data), 0
	data = slices.Grow(data, 2*limit+word.Size)
	data = data[:cap(data)]
	for i < limit {
		if i+word.Size <= limit {
			w := word.At(text, i)
			word.Put(data, end, w)
			special := word.Below(w, ' ') | word.Equal(w, '"') | word.Equal(w, '\\')
			special |= word.Equal(w, 0x7f) | w&word.Highs
			plain := bits.TrailingZeros64(special) / word.Size
			if i, end = i+plain, end+plain; special == 0 {
				continue
			}
		}
		if b := text[i]; shortEscapes[b] != 0 {
			data[end], data[end+1] = '\\', shortEscapes[b]
			end += 2
		} else if b-' ' < 0x7f-' ' {
			data[end] = b
			end++
		} else {
			break
		}
		i++
	}
	return data[:end], text[i:]
}

func appendRune(data []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case r < utf8.RuneSelf && shortEscapes[r] != 0:
		return append(data, '\\', shortEscapes[r])
	case r < ' ' || 0x7f <= r && r < 0xa0 || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069:
		return append(data, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
	default:
		return utf8.AppendRune(data, r)
	}
}
