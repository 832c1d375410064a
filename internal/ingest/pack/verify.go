package pack

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// Verify checks every checksum of an archive, derives each index again from its patch, and checks stored
// contents against the patch's lines.
func Verify(ctx context.Context, d *driver.Driver, source driver.Source) error {
	_, err := Check(ctx, d, source, 1<<62)
	return err
}

// Check verifies an archive that may hold up to maxBytes of patch (0 means DefaultMaxBytes), and returns
// what Write returned for it.
func Check(ctx context.Context, d *driver.Driver, source driver.Source, maxBytes int64) (Result, error) {
	// The second check reads through this, so that it stops soon after the first has failed.
	stoppable, stop := context.WithCancel(ctx)
	defer stop()
	stored := make(chan error, 1)
	check := func() error { return checkStored(stoppableReader{stoppable, source.Bytes}, source.Size) }
	go func() { stored <- driver.Recovering(check) }()
	result, err := checkIndexes(ctx, d, source, &limit{most: maxBytes})
	if err != nil {
		stop()
	}
	if storedErr := <-stored; err == nil {
		err = storedErr
	}
	return result, driver.Classify(err)
}

type stoppableReader struct {
	ctx  context.Context
	from io.ReaderAt
}

func (r stoppableReader) ReadAt(data []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.from.ReadAt(data, offset)
}

func checkStored(source io.ReaderAt, size int64) error {
	a, err := archive.Open(source, size)
	if err != nil {
		return err
	}
	if err = a.CheckLayout(); err == nil {
		err = checkExtensions(a)
	}
	for i, view := range a.Manifest.Views {
		if err == nil && view.Patch == i {
			err = a.CheckContents(view.Name)
		}
	}
	return err
}

func checkExtensions(a *archive.Archive) error {
	extensions, err := Extensions(a)
	for _, e := range extensions {
		if e.Name == carry.SectionName && err == nil {
			_, err = carry.ParseSection(e.Data)
		}
		if e.Name == CommitsExtension && err == nil {
			_, err = parseCommits(e.Data)
		}
	}
	return err
}

func checkIndexes(ctx context.Context, d *driver.Driver, source driver.Source, limit *limit) (Result, error) {
	a, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return Result{}, err
	}
	digest := sha256.New()
	for i, view := range a.Manifest.Views {
		if view.Patch < i {
			continue
		}
		index, err := d.Index(ctx, func(indexer io.Writer) ([]diff.File, error) {
			if err := a.WritePatch(io.MultiWriter(limit, indexer, digest), view.Name); err != nil {
				return nil, err
			}
			return OmittedFiles(a, view.Name)
		})
		if err != nil {
			return Result{}, err
		}
		if err := a.CheckIndex(view.Name, index); err != nil {
			return Result{}, err
		}
		hashIndex(digest, index)
	}
	return Result{Digest: hex.EncodeToString(digest.Sum(nil))}, nil
}

// OmittedFiles returns the files that were listed beside the patch of a view.
func OmittedFiles(a *archive.Archive, view string) (omitted []diff.File, err error) {
	patch, err := a.Patch(view)
	if err != nil {
		return nil, err
	}
	for i := max(patch.Summary.Files-patch.Summary.Appended, 0); i < patch.Summary.Files; i++ {
		file, err := patch.File(i)
		if err != nil {
			return nil, err
		}
		omitted = append(omitted, file)
	}
	return omitted, nil
}

// WritePatch writes the patch of one view of an archive.
func WritePatch(w io.Writer, source driver.Source, view string) error {
	opened, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return err
	}
	return opened.WritePatch(w, view)
}
