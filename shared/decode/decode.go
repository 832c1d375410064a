// Package decode undoes what saving, mailing and pasting do to a patch: compression, UTF-16, CRLF, mail encodings,
// quoting and colour. A patch that needs none of that passes through untouched.
package decode

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
)

// window is how much of the input each step looks at to decide whether it applies.
const window = 256 << 10

// A step returns a reader that undoes one thing, or nil if head shows no sign of it. It reads on from source,
// which still holds head.
type step func(head []byte, source *bufio.Reader) (io.Reader, error)

// Open returns the patch in source, and whether that may differ from source's own bytes. Errors of source come
// back unchanged.
func Open(source io.Reader) (patch *bufio.Reader, changed bool, err error) {
	patch = bufio.NewReaderSize(source, window)
	undo := func(apply step) bool {
		if err != nil {
			return false
		}
		var head []byte
		if head, err = patch.Peek(window); err != nil && !errors.Is(err, io.EOF) {
			return false
		}
		var decoded io.Reader
		if decoded, err = apply(head, patch); decoded != nil {
			patch, changed = bufio.NewReaderSize(decoded, window), true
		}
		return decoded != nil
	}
	if undo(decompress) { // a download may compress a compressed file
		undo(decompress)
	}
	undo(toUTF8)
	undo(dropCRs)
	if undo(decodeMail) { // an encoded body has line endings of its own
		undo(dropCRs)
	}
	undo(dropColour)
	undo(unquote)
	return patch, changed, err
}

// headers start the lines by which a patch is recognised.
var headers = [...]string{"diff -", "--- ", "+++ ", "@@ ", "Index: "}

func isHeader(line []byte) bool {
	return slices.ContainsFunc(headers[:], func(header string) bool { return starts(line, header) })
}

func starts(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
