package input

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"slices"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/shared/archive"
)

// anySize lifts the limit on patches for an archive that someone has packed already.
const anySize = 1 << 62

// Options say how an input is packed.
type Options struct {
	NoContents bool
	// Commits is for a range, and for an archive that loses its contents.
	Commits CommitDetail
	// Progress receives the bytes of the patch as they are read. It may be nil.
	Progress io.Writer
}

// Source returns the input as an archive to read, valid until Close. An archive is used as it is; anything else
// is packed into a temporary file.
func (in *Input) Source(ctx context.Context, d *driver.Driver, options Options) (driver.Source, error) {
	if in.IsArchive() {
		return sourceOf(in.archive, in.Size), nil
	}
	return in.packToFile(ctx, d, options)
}

// Outgoing is Source for an archive that goes to others, so it also takes the contents out of one that has them.
func (in *Input) Outgoing(ctx context.Context, d *driver.Driver, options Options) (driver.Source, error) {
	if options.NoContents || options.Commits == NoCommits {
		return in.packToFile(ctx, d, options)
	}
	return in.Source(ctx, d, options)
}

func (in *Input) packToFile(ctx context.Context, d *driver.Driver, options Options) (driver.Source, error) {
	// What only packing needs goes now, rather than when a long-running server stops.
	packing := &Input{cleanups: in.cleanups}
	in.cleanups = nil
	defer packing.Close()

	file, err := in.temporaryFile()
	if err != nil {
		return driver.Source{}, err
	}
	if _, err := in.Pack(ctx, d, file, options); err != nil {
		return driver.Source{}, err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	return sourceOf(file, size), err
}

func sourceOf(bytes io.ReaderAt, size int64) driver.Source {
	return driver.Source{Key: rand.Text(), Size: size, Bytes: bytes}
}

// Pack writes the input to w as an archive. One that is an archive already is verified first.
func (in *Input) Pack(ctx context.Context, d *driver.Driver, w io.Writer, options Options) (pack.Result, error) {
	review := in.review
	if in.IsArchive() {
		result, err := pack.Check(ctx, d, sourceOf(in.archive, in.Size), anySize)
		if err != nil {
			return result, err
		}
		if !options.NoContents {
			return result, in.copyWithCommits(w, options.Commits)
		}
		if review, err = in.unpack(); err != nil {
			return result, err
		}
		if review.Extensions, err = bareExtensions(ctx, d, review.Extensions, options.Commits); err != nil {
			return result, err
		}
	}
	if in.commits != nil && options.Commits != NoCommits {
		review.LateExtensions = in.commits.extensions(ctx, d, options)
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
	return pack.Write(ctx, d, w, review)
}

// PackAnalysed is Pack for an archive that holds its analysis, and a search filter if it is large.
func (in *Input) PackAnalysed(ctx context.Context, d *driver.Driver, w io.Writer, options Options) error {
	source, err := in.packToFile(ctx, d, options)
	if err != nil {
		return err
	}
	tail, err := pack.TailToKeep(ctx, d, source)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, io.MultiReader(io.NewSectionReader(source.Bytes, 0, source.Size), bytes.NewReader(tail)))
	return err
}

// CopyArchive writes an input that is an archive to w as it is, unchecked.
func (in *Input) CopyArchive(w io.Writer) error {
	_, err := io.CopyBuffer(w, io.NewSectionReader(in.archive, 0, in.Size), make([]byte, 256<<10))
	return err
}

// copyWithCommits refuses to leave out an archive's commits, since writing it anew would lose its contents.
func (in *Input) copyWithCommits(w io.Writer, detail CommitDetail) error {
	list, err := pack.Commits(sourceOf(in.archive, in.Size))
	if err != nil {
		return err
	}
	if list.Total > 0 && detail == NoCommits {
		return errors.New("an archive loses its commits only with its contents; add --no-contents, or name the range")
	}
	return in.CopyArchive(w)
}

// unpack returns the archive's review without its stored contents.
func (in *Input) unpack() (pack.Spec, error) {
	opened, err := archive.Open(in.archive, in.Size)
	if err != nil {
		return pack.Spec{}, err
	}
	review := pack.Spec{Manifest: opened.Manifest}
	if review.Extensions, err = pack.Extensions(opened); err != nil {
		return pack.Spec{}, err
	}
	for i, info := range opened.Manifest.Views {
		view := pack.ViewSpec{Info: info, SameAsFirst: info.Patch < i}
		if !view.SameAsFirst {
			view.Patch = in.patchOf(info.Name)
			if view.Omitted, err = pack.OmittedFiles(opened, info.Name); err != nil {
				return pack.Spec{}, err
			}
		}
		review.Views = append(review.Views, view)
	}
	return review, nil
}

func (in *Input) patchOf(view string) io.Reader {
	reader, writer := io.Pipe()
	in.onClose(func() { _ = reader.Close() })
	go func() { writer.CloseWithError(pack.WritePatch(writer, sourceOf(in.archive, in.Size), view)) }()
	return reader
}
