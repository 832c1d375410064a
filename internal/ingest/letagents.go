package ingest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"hash"
	"io"
	"os"
	"slices"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/letagents"
)

// OpenPreview is Open for the JSON of a letagents archive whose views are only previews.
func OpenPreview(ctx context.Context, json io.Reader, options Options) (review pack.Spec, done func(), err error) {
	review, done, err = openLetagents(ctx, letagents.ReadJSON, json, options)
	for i := range review.Views {
		review.Views[i].Info.PreviewOnly = true
	}
	return review, done, err
}

type readFunc func(io.Reader, letagents.PatchFunc) (letagents.Review, error)

// openLetagents saves the patches first: the default view comes last, and may be the same as the other.
func openLetagents(ctx context.Context, read readFunc, stream io.Reader, options Options) (pack.Spec, func(), error) {
	file, remove, err := TemporaryFile(options.Scratch)
	if err != nil {
		return pack.Spec{}, nil, err
	}
	s := &spool{ctx: ctx, driver: options.Driver, file: file, patches: map[string]savedPatch{}}
	views, err := s.views(read, stream)
	if err != nil {
		remove()
		return pack.Spec{}, nil, driver.Classify(err)
	}
	return options.review(views...), remove, nil
}

// A spool holds patches one after the other.
type spool struct {
	ctx     context.Context // io.Writer has no other way to take one
	driver  *driver.Driver
	file    *os.File
	size    int64
	patches map[string]savedPatch
}

type savedPatch struct {
	text   *io.SectionReader
	digest hash.Hash
	index  *diff.Index
}

func (s *spool) views(read readFunc, stream io.Reader) (views []pack.ViewSpec, err error) {
	review, err := read(stream, s.save)
	if err != nil {
		return nil, err
	}
	for _, snapshot := range []letagents.Snapshot{review.Contribution, review.Workspace} {
		if snapshot.Truncated {
			if err := s.dropCutHeader(snapshot.Name); err != nil {
				return nil, err
			}
		}
		saved := s.patches[snapshot.Name]
		omitted, err := snapshot.Reconcile(saved.index)
		if err != nil {
			return nil, err
		}
		view := pack.ViewSpec{Info: snapshot.View, Patch: saved.text, Omitted: omitted}
		if len(views) > 0 && slices.Equal(omitted, views[0].Omitted) &&
			slices.Equal(saved.digest.Sum(nil), s.patches[views[0].Info.Name].digest.Sum(nil)) {
			view = pack.ViewSpec{Info: snapshot.View, SameAsFirst: true}
		}
		views = append(views, view)
	}
	return views, nil
}

// save also indexes the patch, but only to learn which files it holds.
func (s *spool) save(view string, patch io.Reader) error {
	start := s.size
	digest := sha256.New()
	parts, err := s.driver.Index(s.ctx, func(indexer io.Writer) ([]diff.File, error) {
		_, err := io.CopyBuffer(io.MultiWriter(s, indexer, digest), patch, make([]byte, diff.FrameSize))
		return nil, err
	})
	if err != nil {
		return err
	}
	index, err := diff.OpenIndex(parts)
	s.patches[view] = savedPatch{text: io.NewSectionReader(s.file, start, s.size-start), digest: digest, index: index}
	return err
}

// dropCutHeader ends a patch before a file header that its source cut short, since half a path would read as
// another file. The archive's list has the whole one.
func (s *spool) dropCutHeader(view string) error {
	saved := s.patches[view]
	if saved.index.Summary.Files == 0 {
		return nil
	}
	last, err := saved.index.File(saved.index.Summary.Files - 1)
	if err != nil || last.Rows > 0 || last.Warning == "" {
		return err
	}
	const longestHeader = 8 * diff.MaxPathBytes
	tail := make([]byte, min(saved.text.Size(), longestHeader))
	start := saved.text.Size() - int64(len(tail))
	if _, err := saved.text.ReadAt(tail, start); err != nil {
		return err
	}
	newline := bytes.LastIndex(tail, []byte("\ndiff --git "))
	if newline < 0 {
		return nil
	}
	return s.save(view, io.NewSectionReader(saved.text, 0, start+int64(newline)+1))
}

func (s *spool) Write(text []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.file.Write(text)
	s.size += int64(n)
	return n, err
}
