package decode

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// maxZstdWindow is what zstd --long uses, and bounds the decoder's memory.
const maxZstdWindow = 128 << 20

func decompress(head []byte, source *bufio.Reader) (io.Reader, error) {
	d := &decompressor{source: source}
	var err error
	switch {
	case archive.Is(head):
		return nil, fmt.Errorf("%w: it is a .quire archive that was compressed again; decompress it first",
			diff.ErrInvalid)
	case starts(head, "\x1f\x8b"):
		d.format = "gzip"
		d.decoder, err = gzip.NewReader(sourceReader{d})
	case starts(head, "\x28\xb5\x2f\xfd"), len(head) > 3 && head[0]&0xf0 == 0x50 && starts(head[1:], "\x2a\x4d\x18"):
		d.format = "zstd"
		d.decoder, err = zstd.NewReader(sourceReader{d}, zstd.WithDecoderConcurrency(1),
			zstd.WithDecoderMaxWindow(maxZstdWindow))
	case starts(head, "BZh") && len(head) > 10 && string(head[4:10]) == "1AY&SY":
		d.format, d.decoder = "bzip2", bzip2.NewReader(sourceReader{d})
	case starts(head, "\xfd7zXZ\x00"):
		return nil, fmt.Errorf("%w: it is compressed with xz; read it with xz -dc FILE | quire", diff.ErrInvalid)
	case starts(head, "PK\x03\x04"), len(head) > 262 && string(head[257:262]) == "ustar" && head[99] == 0:
		return nil, fmt.Errorf("%w: it is a zip or tar file; unpack it and name the patch inside", diff.ErrInvalid)
	default:
		return nil, nil
	}
	if err != nil {
		return nil, d.explain(err)
	}
	return d, nil
}

// A decompressor tells the faults of its data from those of its source.
type decompressor struct {
	format    string
	decoder   io.Reader
	source    io.Reader
	sourceErr error
}

type sourceReader struct{ *decompressor }

func (s sourceReader) Read(into []byte) (int, error) {
	n, err := s.source.Read(into)
	if err != nil && err != io.EOF { // only a bare EOF is a clean end
		s.sourceErr = err
	}
	return n, err
}

func (d *decompressor) Read(into []byte) (int, error) {
	n, err := d.decoder.Read(into)
	if err != nil && (err != io.EOF || d.sourceErr != nil) { //nolint:errorlint // as above
		err = d.explain(err)
	}
	return n, err
}

func (d *decompressor) explain(err error) error {
	switch {
	case d.sourceErr != nil:
		return d.sourceErr
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return fmt.Errorf("%w: its %s data is cut short", diff.ErrInvalid, d.format)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("%w: its zstd window is over %d MiB; decompress it first",
			diff.ErrTooLarge, maxZstdWindow>>20)
	}
	return fmt.Errorf("%w: its %s data is damaged", diff.ErrInvalid, d.format)
}
