package letagents

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// HeadSize is how many bytes Is needs.
const HeadSize = 64

// gzipStart is the first three bytes of every gzip file, in base64.
const gzipStart = "H4sI"

// Is reports whether a file that starts with head is a letagents archive.
func Is(head []byte) bool {
	head = trimMark(head[:min(len(head), HeadSize)])
	// Spaces within it would make it prose, which a patch may start with.
	if bytes.ContainsRune(bytes.TrimSpace(head), ' ') {
		return false
	}
	digits := keepDigits(bytes.Clone(head))
	_, err := base64.RawStdEncoding.AppendDecode(nil, digits[:len(digits)&^3])
	return err == nil && bytes.HasPrefix(digits, []byte(gzipStart))
}

// trimMark drops a byte order mark, of UTF-8 or UTF-16.
func trimMark(head []byte) []byte {
	for _, mark := range [...]string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if rest, ok := bytes.CutPrefix(head, []byte(mark)); ok {
			return rest
		}
	}
	return head
}

// filler is padding, and what editors and shells add to base64. NUL is the other half of a UTF-16 unit.
var filler = [256]bool{0: true, '\t': true, '\n': true, '\r': true, ' ': true, '=': true}

// keepDigits drops filler in place.
func keepDigits(text []byte) []byte {
	n := 0
	for _, b := range text {
		if !filler[b] {
			text[n] = b
			n++
		}
	}
	return text[:n]
}

// digitReader reads the base64 digits of an archive.
type digitReader struct {
	source          io.Reader
	buffer, pending []byte
	read, digits    int64
	err             error // of the source, or a limit
}

func (d *digitReader) Read(into []byte) (int, error) {
	for len(d.pending) == 0 && d.err == nil {
		d.fill()
	}
	if len(d.pending) == 0 {
		return 0, d.err
	}
	n := copy(into, d.pending)
	d.pending = d.pending[n:]
	return n, nil
}

func (d *digitReader) fill() {
	n := 0
	for n < HeadSize && d.err == nil {
		var more int
		more, d.err = d.source.Read(d.buffer[n:])
		n += more
	}
	text := d.buffer[:n]
	if d.read == 0 {
		text = trimMark(text)
	}
	d.pending = keepDigits(text)
	d.read, d.digits = d.read+int64(n), d.digits+int64(len(d.pending))
	if d.digits > MaxBytes || d.read > 3*MaxBytes {
		d.pending, d.err = nil, tooLarge("text")
	}
}

// An envelope reads the JSON inside an archive.
type envelope struct {
	digits digitReader
	json   *gzip.Reader
}

func openEnvelope(source io.Reader) (*envelope, error) {
	e := &envelope{digits: digitReader{source: source, buffer: make([]byte, bufferSize)}}
	var err error
	if e.json, err = gzip.NewReader(base64.NewDecoder(base64.RawStdEncoding, &e.digits)); err != nil {
		return nil, e.explain(err)
	}
	return e, nil
}

func (e *envelope) Read(into []byte) (int, error) {
	n, err := e.json.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = e.explain(err)
	}
	return n, err
}

func (e *envelope) explain(err error) error {
	_, notBase64 := errors.AsType[base64.CorruptInputError](err)
	ended := errors.Is(e.digits.err, io.EOF)
	// One digit alone holds no byte, so only a cut leaves it.
	loneDigit := ended && len(e.digits.pending) == 0 && e.digits.digits%4 == 1
	switch {
	case e.digits.err != nil && !ended:
		return e.digits.err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), notBase64 && loneDigit:
		return damaged("it is cut short")
	case notBase64:
		return damaged("it holds a character that is not base64")
	case errors.Is(err, gzip.ErrChecksum):
		return damaged("its gzip checksum is wrong")
	}
	return damaged("its gzip data cannot be decompressed")
}
