package decode

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/diff"
)

// Text returns source in UTF-8 without a byte order mark, for text that is not a patch.
func Text(source io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(source)
	head, _ := buffered.Peek(8) // the next read gives the error again
	decoded, err := toUTF8(head, buffered)
	if decoded == nil {
		return buffered, err
	}
	return decoded, err
}

func toUTF8(head []byte, source *bufio.Reader) (io.Reader, error) {
	var order binary.ByteOrder
	var err error
	switch {
	case starts(head, "\xef\xbb\xbf"):
		_, err = source.Discard(3)
		return source, err
	case starts(head, "\xff\xfe\x00\x00"), starts(head, "\x00\x00\xfe\xff"):
		return nil, fmt.Errorf("%w: it is in UTF-32; save it as UTF-8", diff.ErrInvalid)
	case starts(head, "\xff\xfe"), isWideASCII(head, 1):
		order = binary.LittleEndian
	case starts(head, "\xfe\xff"), isWideASCII(head, 0):
		order = binary.BigEndian
	default:
		return nil, nil
	}
	if order.Uint16(head) == 0xfeff {
		_, err = source.Discard(2)
	}
	return &filter{fill: func(out []byte) ([]byte, error) { return appendUTF16(out, source, order) }}, err
}

// isWideASCII reports whether head starts with a few ASCII characters of UTF-16, whose zero byte is at high.
func isWideASCII(head []byte, high int) bool {
	const checked = 8
	for i := range checked {
		if i >= len(head) || (head[i] == 0) != (i%2 == high) {
			return false
		}
	}
	return true
}

// appendUTF16 decodes what is buffered. Half a unit at the end, or half a pair anywhere, becomes U+FFFD.
func appendUTF16(out []byte, source *bufio.Reader, order binary.ByteOrder) ([]byte, error) {
	text, err := source.Peek(max(source.Buffered(), 4))
	rest := text
	for len(rest) >= 4 || err != nil && len(rest) >= 2 {
		r, size := rune(order.Uint16(rest)), 2
		if utf16.IsSurrogate(r) && len(rest) >= 4 {
			if r = utf16.DecodeRune(r, rune(order.Uint16(rest[2:]))); r != utf8.RuneError {
				size = 4
			}
		}
		out, rest = utf8.AppendRune(out, r), rest[size:]
	}
	// A shell that appends a newline to UTF-16 leaves one byte.
	if err != nil && len(rest) == 1 && rest[0] != '\n' {
		out = utf8.AppendRune(out, utf8.RuneError)
	}
	_, _ = source.Discard(len(text) - len(rest)) // they are buffered
	return out, err
}
