// Package pack turns patches into archives, compressing on all cores beside the indexer, and verifies
// archives.
package pack

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// DefaultMaxBytes is the most patch that one review holds, over all its views.
const DefaultMaxBytes = 2 << 30

// Spec says what goes into an archive.
type Spec struct {
	// Manifest describes the review. Its Views are taken from those below.
	Manifest archive.Manifest
	Views    []ViewSpec
	// Extensions are kept as they are.
	Extensions []archive.Extension
	// LateExtensions, if set, gives more of them once the patches and contents are written.
	LateExtensions func() ([]archive.Extension, error)
	// MaxBytes limits the patches together; 0 means DefaultMaxBytes.
	MaxBytes int64
}

// ViewSpec is one patch of a review.
type ViewSpec struct {
	// Info describes the view. Its name defaults to the contribution, and its state to ready.
	Info archive.View
	// Patch is nil for a view without changes.
	Patch io.Reader
	// Omitted lists changed files that the patch does not hold, each with the reason.
	Omitted []diff.File
	// Contents is nil when the files' contents are not to be stored.
	Contents Contents
	// Repository, if set beside Contents, is searched for uses of the names that the patch touches.
	Repository mentions.Repository
	// Attributes, if set, is called after the patch has been read. It maps paths to the values of package traits.
	Attributes func() (map[string]string, error)
	// Mode, if set, returns the mode of a file's new side.
	Mode func(path string) string
	// History, if set, is called after the patch has been read. Only the last view may have one.
	History func() History
	// Base, if set, reads the files of the commit that the view starts from. It is used only beside Contents.
	Base BaseReader
	// SameAsFirst says that this view shows the first one's patch, which is then stored once.
	SameAsFirst bool
}

// Result describes a written archive.
type Result struct {
	// Digest identifies the patches and their indexes, and what they leave out, whatever the metadata and the compression.
	Digest string
}

// Write writes an archive in one pass. The same review always gives the same bytes.
func Write(ctx context.Context, d *driver.Driver, w io.Writer, review Spec) (Result, error) {
	return write(ctx, d, w, review, &limit{most: review.MaxBytes})
}

func write(ctx context.Context, d *driver.Driver, w io.Writer, review Spec, limit *limit) (Result, error) {
	if len(review.Views) == 0 {
		return Result{}, errors.New("a review needs a view")
	}
	buffered := bufio.NewWriterSize(w, 256<<10)
	p := &packer{driver: d, archive: archive.NewWriter(buffered), digest: sha256.New(), limit: limit}
	manifest := review.Manifest
	manifest.Views = nil
	var sources []contentSource
	for _, view := range review.Views {
		info := view.Info
		info.Name = cmp.Or(info.Name, archive.Contribution)
		info.State = cmp.Or(info.State, archive.StateReady)
		info.Patch = 0
		if !view.SameAsFirst {
			index, err := p.writePatch(ctx, &view)
			if err != nil {
				return Result{}, err
			}
			info.Patch = p.archive.EndPatch(index)
			sources = append(sources, contentSource{ViewSpec: view, patch: info.Patch, index: index})
		}
		if info.Name == archive.Workspace || len(review.Views) == 1 {
			sources[info.Patch].isWorkspace = true
		}
		manifest.Views = append(manifest.Views, info)
	}
	if err := writeBesidePatches(ctx, p.archive, sources); err != nil {
		return Result{}, err
	}
	if err := writeHistory(p.archive, review.Views[len(review.Views)-1]); err != nil {
		return Result{}, err
	}
	for _, extension := range review.Extensions {
		if extension.Name == model.LeftOutExtension { // a part of one change must not pass for the whole of another
			p.digest.Write(extension.Data)
		}
	}
	if err := p.writeExtensions(review); err != nil {
		return Result{}, err
	}
	if err := p.archive.Close(&manifest); err != nil {
		return Result{}, err
	}
	return Result{Digest: hex.EncodeToString(p.digest.Sum(nil))}, buffered.Flush()
}

// writeBesidePatches writes the contents, and what is gathered from the repository.
func writeBesidePatches(ctx context.Context, w *archive.Writer, sources []contentSource) error {
	searching := startMentions(sources)
	err := writeContents(ctx, w, sources)
	if err == nil {
		err = writeExceptions(ctx, w, sources)
	}
	mentioned := <-searching
	if err != nil {
		return err
	}
	if err := w.Extend(mentioned...); err != nil {
		return err
	}
	return writeManifests(w, sources)
}

type packer struct {
	driver  *driver.Driver
	archive *archive.Writer
	digest  hash.Hash
	limit   *limit
}

func (p *packer) writeExtensions(review Spec) error {
	if err := p.archive.Extend(review.Extensions...); err != nil || review.LateExtensions == nil {
		return err
	}
	late, err := review.LateExtensions()
	if err != nil {
		return err
	}
	return p.archive.Extend(late...)
}

func (p *packer) writePatch(ctx context.Context, view *ViewSpec) (diff.Parts, error) {
	patch := view.Patch
	if patch == nil {
		patch = strings.NewReader("")
	}
	// Compression starts now, so that it overlaps the wait for an engine.
	frames := compress(ctx, patch)
	defer frames.stop()
	index, err := p.driver.Index(ctx, func(indexer io.Writer) ([]diff.File, error) {
		return view.Omitted, frames.each(func(f *frame) error {
			if _, err := io.MultiWriter(p.limit, indexer, p.digest).Write(f.text); err != nil {
				return err
			}
			return p.archive.PatchFrame(f.wait())
		})
	})
	hashIndex(p.digest, index)
	return index, err
}

// hashIndex adds what only the index holds, the omitted files, and parts one patch from the next.
func hashIndex(digest hash.Hash, index diff.Parts) {
	for _, part := range index {
		digest.Write(part.Data)
	}
}

// A limit is a writer that refuses more than so many bytes of patch.
type limit struct{ most, written int64 }

func (l *limit) Write(text []byte) (int, error) {
	l.written += int64(len(text))
	return len(text), CheckSize(l.written, l.most)
}

// CheckSize refuses size bytes of patch if that is more than maxBytes, where 0 means DefaultMaxBytes.
func CheckSize(size, maxBytes int64) error {
	maxBytes = cmp.Or(maxBytes, DefaultMaxBytes)
	if size > maxBytes {
		return driver.Classify(fmt.Errorf("%w: the limit for one review is %s", diff.ErrTooLarge, SizeText(maxBytes)))
	}
	return nil
}

// SizeText words a limit in the largest unit that divides it.
func SizeText(size int64) string {
	unit := 0
	units := [...]string{"bytes", "KiB", "MiB", "GiB"}
	for ; unit+1 < len(units) && size%1024 == 0; unit++ {
		size /= 1024
	}
	return fmt.Sprintf("%d %s", size, units[unit])
}
