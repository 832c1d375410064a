package pack

import (
	"fmt"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// maxExtensionBytes bounds all extensions of an archive together, once decompressed.
const maxExtensionBytes = 128 << 20

// Extend returns an archive with more sections. It reads through to source, of which it copies nothing.
func Extend(source driver.Source, extensions ...archive.Extension) (driver.Source, error) {
	tail, err := extensionTail(source, extensions)
	return joinBytes(source, tail), err
}

func extensionTail(source driver.Source, extensions []archive.Extension) ([]byte, error) {
	opened, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return nil, driver.Classify(err)
	}
	tail, err := opened.Tail(extensions...)
	return tail, driver.Classify(err)
}

func joinBytes(source driver.Source, tail []byte) driver.Source {
	return Join(source, sourceOfBytes(tail))
}

// Join returns an archive with a tail that was made for it.
func Join(source, tail driver.Source) driver.Source {
	joined := extended{
		head: io.NewSectionReader(source.Bytes, 0, source.Size),
		tail: io.NewSectionReader(tail.Bytes, 0, tail.Size),
	}
	return driver.Source{Key: source.Key + "+" + tail.Key, Size: source.Size + tail.Size, Bytes: joined}
}

type extended struct{ head, tail *io.SectionReader }

func (e extended) ReadAt(data []byte, offset int64) (n int, err error) {
	if inHead := min(e.head.Size()-offset, int64(len(data))); inHead > 0 {
		if n, err = e.head.ReadAt(data[:inHead], offset); int64(n) < inHead {
			return n, err
		}
	}
	if n == len(data) {
		return n, nil
	}
	more, err := e.tail.ReadAt(data[n:], offset+int64(n)-e.head.Size())
	return n + more, err
}

// Extensions reads every extension of an archive.
func Extensions(a *archive.Archive) (extensions []archive.Extension, err error) {
	held := 0
	for _, name := range a.Extensions() {
		data, err := a.Extension(name)
		if err != nil {
			return nil, err
		}
		held += len(data)
		if held > maxExtensionBytes {
			return nil, fmt.Errorf("%w: the limit for the added sections of one archive is %s", diff.ErrTooLarge,
				SizeText(maxExtensionBytes))
		}
		extensions = append(extensions, archive.Extension{Name: name, Data: data})
	}
	return extensions, nil
}
