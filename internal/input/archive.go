package input

import (
	"context"
	"crypto/rand"
	"io"
	"slices"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/pack"
	"github.com/quire-review/quire/shared/archive"
)

// Options say how an input is packed.
type Options struct {
	NoContents bool
	// Progress receives the bytes of the patch as they are read. It may be nil.
	Progress io.Writer
}

// Source returns the input as an archive to read, valid until Close. An archive is used as it is; anything else
// is packed into a temporary file.
func (in *Input) Source(ctx context.Context, d *driver.Driver, options Options) (driver.Source, error) {
	if in.IsArchive() {
		return sourceOf(in.archive, in.Size), nil
	}
	// What only packing needs goes now, rather than when a long-running server stops.
	packing := &Input{cleanups: in.cleanups}
	in.cleanups = nil
	defer packing.Close()

	file, err := in.temporaryFile()
	if err != nil {
		return driver.Source{}, err
	}
	if err := in.Pack(ctx, d, file, options); err != nil {
		return driver.Source{}, err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	return sourceOf(file, size), err
}

func sourceOf(bytes io.ReaderAt, size int64) driver.Source {
	return driver.Source{Key: rand.Text(), Size: size, Bytes: bytes}
}

// Pack writes the input to w as an archive. One that is an archive already is verified first.
func (in *Input) Pack(ctx context.Context, d *driver.Driver, w io.Writer, options Options) error {
	review := in.review
	if in.IsArchive() {
		err := pack.Verify(ctx, d, sourceOf(in.archive, in.Size))
		if err != nil {
			return err
		}
		if !options.NoContents {
			_, err = io.Copy(w, io.NewSectionReader(in.archive, 0, in.Size))
			return err
		}
		if review, err = in.unpack(); err != nil {
			return err
		}
	}
	review.Views = slices.Clone(review.Views)
	for i := range review.Views {
		view := &review.Views[i]
		if options.NoContents {
			view.Contents = nil
		}
		if options.Progress != nil && view.Patch != nil {
			view.Patch = io.TeeReader(view.Patch, options.Progress)
		}
	}
	_, err := pack.Write(ctx, d, w, review)
	return err
}

// unpack returns the archive's review without its stored contents.
func (in *Input) unpack() (pack.Review, error) {
	opened, err := archive.Open(in.archive, in.Size)
	if err != nil {
		return pack.Review{}, err
	}
	review := pack.Review{Manifest: opened.Manifest}
	for i, info := range opened.Manifest.Views {
		view := pack.View{Info: info, SameAsFirst: info.Patch < i}
		if !view.SameAsFirst {
			view.Patch = in.patchOf(info.Name)
			if view.Omitted, err = pack.OmittedFiles(opened, info.Name); err != nil {
				return pack.Review{}, err
			}
		}
		review.Views = append(review.Views, view)
	}
	return review, nil
}

func (in *Input) patchOf(view string) io.Reader {
	reader, writer := io.Pipe()
	in.onClose(func() { _ = reader.Close() })
	go func() { writer.CloseWithError(WritePatch(writer, sourceOf(in.archive, in.Size), view)) }()
	return reader
}

// WritePatch writes the patch of one view of an archive.
func WritePatch(w io.Writer, source driver.Source, view string) error {
	opened, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return err
	}
	return opened.WritePatch(w, view)
}
