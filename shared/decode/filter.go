package decode

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// A filter reads what fill appends, until that fails.
type filter struct {
	fill           func(out []byte) ([]byte, error)
	buffer, unread []byte
	err            error
}

func (f *filter) Read(into []byte) (int, error) {
	for len(f.unread) == 0 && f.err == nil {
		f.buffer, f.err = f.fill(f.buffer[:0])
		f.unread = f.buffer
	}
	if len(f.unread) == 0 {
		return 0, f.err
	}
	n := copy(into, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

// A piece is a line with its LF, or part of one that is longer than the window.
type piece struct {
	text        []byte
	first, last bool
}

// tailBytes of a long line are kept for its last piece, so that an edit sees the end of the line whole.
const tailBytes = 1024

// eachLine returns what edit appends for each piece of source.
func eachLine(source *bufio.Reader, edit func(out []byte, p piece) []byte) io.Reader {
	var tail []byte
	first := true
	return &filter{fill: func(out []byte) ([]byte, error) {
		for len(out) < window/4 {
			text, err := source.ReadSlice('\n')
			if len(tail) > 0 {
				text, tail = append(tail, text...), nil
			}
			last := !errors.Is(err, bufio.ErrBufferFull)
			if !last {
				text, tail, err = text[:len(text)-tailBytes], bytes.Clone(text[len(text)-tailBytes:]), nil
			}
			if len(text) > 0 {
				out, first = edit(out, piece{text, first, last}), last
			}
			if err != nil {
				return out, err
			}
		}
		return out, nil
	}}
}
