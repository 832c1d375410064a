package letagents

import (
	"io"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/internal/word"
)

// A stringReader reads the value of one JSON string.
type stringReader struct {
	*scanner
	closed bool
	// pending is what did not fit of the last escaped character.
	pending []byte
	encoded [utf8.UTFMax]byte
}

func (s *scanner) openString() *stringReader {
	s.expect(`"`, "a string")
	return &stringReader{scanner: s}
}

func (r *stringReader) Read(into []byte) (int, error) {
	n := r.fill(into)
	if r.err == nil && r.closed {
		return n, io.EOF
	}
	return n, r.err
}

func (r *stringReader) fill(into []byte) (n int) {
	for n < len(into) && !r.closed && r.err == nil {
		if len(r.pending) > 0 {
			copied := copy(into[n:], r.pending)
			n, r.pending = n+copied, r.pending[copied:]
			continue
		}
		written, used := copyPlain(into[n:], r.rest)
		if n, r.rest = n+written, r.rest[used:]; used == 0 {
			r.step()
		}
	}
	return n
}

// unescaped gives the byte that a letter after a backslash stands for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// copyPlain decodes text for as long as it has only short escapes.
func copyPlain(into, text []byte) (written, used int) {
	for used+word.Size <= len(text) && written+word.Size <= len(into) {
		w := word.At(text, used)
		word.Put(into, written, w)
		special := word.Below(w, ' ') | word.Equal(w, '"') | word.Equal(w, '\\')
		plain := bits.TrailingZeros64(special) / word.Size
		if written, used = written+plain, used+plain; special == 0 {
			continue
		}
		if text[used] != '\\' || used+1 == len(text) || unescaped[text[used+1]] == 0 {
			break
		}
		into[written] = unescaped[text[used+1]]
		written, used = written+1, used+2
	}
	return written, used
}

// step decodes the one thing that copyPlain stopped at.
func (r *stringReader) step() {
	switch {
	case !r.has(1):
		r.missing("the end of a string")
	case r.rest[0] == '"':
		r.closed, r.rest = true, r.rest[1:]
	case r.rest[0] < ' ':
		r.fail(invalid("its JSON has a bare control character after the key %q", r.key))
	case r.rest[0] != '\\':
		r.pending, r.rest = append(r.encoded[:0], r.rest[0]), r.rest[1:]
	case r.has(2) && unescaped[r.rest[1]] != 0:
		r.pending, r.rest = append(r.encoded[:0], unescaped[r.rest[1]]), r.rest[2:]
	default:
		r.pending = utf8.AppendRune(r.encoded[:0], r.escapedRune()) // which makes a lone surrogate U+FFFD
	}
}

const unitEscapeSize = len(`\u0000`)

func (r *stringReader) escapedRune() rune {
	first, ok := r.peekUnit()
	if !ok {
		r.missing("a valid escape")
		return utf8.RuneError
	}
	r.rest = r.rest[unitEscapeSize:]
	if !utf16.IsSurrogate(first) {
		return first
	}
	second, _ := r.peekUnit()
	pair := utf16.DecodeRune(first, second)
	if pair != utf8.RuneError {
		r.rest = r.rest[unitEscapeSize:]
	}
	return pair
}

func (r *stringReader) peekUnit() (rune, bool) {
	if !r.has(unitEscapeSize) || string(r.rest[:2]) != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(r.rest[2:unitEscapeSize]), 16, 16)
	return rune(unit), err == nil
}
