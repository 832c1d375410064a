// Package ingest turns a stream that is not a Quire archive into a review to pack. Commands and uploads share it,
// so an input reads the same on every way in.
package ingest

import (
	"context"
	"errors"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/decode"
	"github.com/quire-review/quire/shared/letagents"
)

// Options says how to read a stream.
type Options struct {
	// Driver indexes the patches of a letagents archive, to learn which files they hold.
	Driver *driver.Driver
	// Title names a review that does not name itself.
	Title string
	// Scratch is the folder for temporary files; empty means the system's.
	Scratch string
	// MaxBytes limits the patches together; 0 means pack.DefaultMaxBytes.
	MaxBytes int64
	// Size is the length of the stream, or 0 if that is not known.
	Size int64
}

func (o Options) review(views ...pack.ViewSpec) pack.Spec {
	return pack.Spec{Manifest: archive.Manifest{Title: o.Title}, Views: views, MaxBytes: o.MaxBytes}
}

// Open decodes a stream, and tells by its content whether it is a patch or a letagents archive. Unless it fails, the
// caller calls done once the review has been packed.
func Open(ctx context.Context, stream io.Reader, options Options) (review pack.Spec, done func(), err error) {
	buffered, decoded, err := decode.Open(stream)
	if err != nil {
		return review, nil, err
	}
	head, err := buffered.Peek(letagents.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return review, nil, err
	}
	if letagents.Is(head) {
		return openLetagents(ctx, letagents.Read, buffered, options)
	}
	if !decoded {
		if err := pack.CheckSize(options.Size, options.MaxBytes); err != nil {
			return review, nil, err
		}
	}
	return options.review(pack.ViewSpec{Patch: buffered}), func() {}, nil
}
