package pack

import (
	"context"
	"crypto/sha256"
	"io"
	"path"
	"strings"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// Caps on stored contents. A file past one is still shown in full as a change, but cannot be expanded.
const (
	maxTextBytes    = 4 << 20
	maxImageBytes   = archive.MaxContentBytes
	maxContentBytes = 256 << 20 // in all
)

// Contents gives the whole text of changed files.
type Contents interface {
	// Content returns one side of the file that the patch calls path. ok is false if that side is absent,
	// is not a file, or has more than maxBytes.
	Content(path string, before bool, maxBytes int64) (data []byte, ok bool, err error)
}

type contentSource struct {
	patch    int
	index    diff.Parts
	contents Contents
}

// contentWriter writes each distinct content once.
type contentWriter struct {
	archive   *archive.Writer
	stream    io.Writer
	size      int64
	positions map[[sha256.Size]byte]int64
}

func writeContents(ctx context.Context, w *archive.Writer, sources []contentSource) error {
	reader, writer := io.Pipe()
	frames := compress(ctx, reader)
	defer frames.stop()
	done := make(chan struct{})
	go func() {
		defer close(done)
		c := contentWriter{archive: w, stream: writer, positions: map[[sha256.Size]byte]int64{}}
		writer.CloseWithError(c.addAll(sources))
	}()
	err := frames.each(func(f *frame) error { return w.ContentFrame(f.wait()) })
	reader.CloseWithError(err)
	<-done
	return err
}

func (c *contentWriter) addAll(sources []contentSource) error {
	for _, source := range sources {
		if source.contents == nil {
			continue
		}
		index, err := diff.OpenIndex(source.index)
		if err != nil {
			return err
		}
		for i := range index.Summary.Files {
			file, err := index.File(i)
			if err != nil {
				return err
			}
			if err := c.addFile(source, &file); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *contentWriter) addFile(source contentSource, file *diff.File) error {
	switch {
	case file.Omitted != "":
		return nil
	case isImage(file.Path):
		if err := c.addSide(source, file, true, maxImageBytes); err != nil {
			return err
		}
		return c.addSide(source, file, false, maxImageBytes)
	case file.Binary || file.Status == diff.Added || file.Status == diff.Deleted: // the patch has all of such a text
		return nil
	default:
		return c.addSide(source, file, false, maxTextBytes)
	}
}

func (c *contentWriter) addSide(source contentSource, file *diff.File, before bool, maxBytes int64) error {
	data, ok, err := source.contents.Content(file.Path, before, min(maxBytes, maxContentBytes-c.size))
	if err != nil || !ok {
		return err
	}
	sum := sha256.Sum256(data)
	position, stored := c.positions[sum]
	if !stored {
		if _, err := c.stream.Write(data); err != nil {
			return err
		}
		position, c.positions[sum] = c.size, c.size
		c.size += int64(len(data))
	}
	c.archive.Content(source.patch, file.Index, before, position, int64(len(data)))
	return nil
}

func isImage(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico", ".svg":
		return true
	default:
		return false
	}
}
