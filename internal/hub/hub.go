// Package hub keeps reviews durably: it joins the database, the blobs and the engine. A publish is
// acknowledged only after its bytes, and then its row, are on disk.
package hub

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// Default limits.
const (
	DefaultMaxPatchBytes = pack.DefaultMaxBytes
	DefaultMaxIngests    = 4
)

// Config is what a hub needs. The zero of each limit means its default.
type Config struct {
	Store  *store.Store
	Blobs  blob.Store
	Driver *driver.Driver
	// Scratch is a folder for drafts of blobs.
	Scratch string
	Log     *slog.Logger

	// MaxPatchBytes limits the patches of one review, after decompression.
	MaxPatchBytes int64
	// MaxIngests bounds how many reviews are indexed at once.
	MaxIngests int
	// Retention is the age at which a turn's contents are purged; 0 keeps them for good.
	Retention time.Duration
}

// Hub is safe for concurrent use, also beside other processes on the same data.
type Hub struct {
	Config
	ingests chan struct{}
	begun   atomic.Int64 // ingests
	watch   watch
	analyst *analyst

	analysisRules rulesCache
}

// New returns a hub. It starts nothing; a server also runs Maintain and AnalysePublished.
func New(config Config) *Hub {
	config.MaxPatchBytes = cmp.Or(config.MaxPatchBytes, DefaultMaxPatchBytes)
	config.MaxIngests = cmp.Or(config.MaxIngests, DefaultMaxIngests)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	return &Hub{Config: config, ingests: make(chan struct{}, config.MaxIngests), analyst: newAnalyst()}
}

// MaxUploadBytes limits a review as it is sent. Beside its patches, an archive may hold contents and an index.
func (h *Hub) MaxUploadBytes() int64 { return h.MaxPatchBytes + h.MaxPatchBytes/4 + 4096 }

// TooLarge is the refusal of a review past the limit.
func (h *Hub) TooLarge() error {
	return model.Errorf(model.CodeTooLarge, "patch too large: the limit for one review is %s", pack.SizeText(h.MaxPatchBytes))
}

// IngestsBegun counts the reviews whose indexing has begun in this process.
func (h *Hub) IngestsBegun() int64 { return h.begun.Load() }

// IngestsActive counts the reviews that are being indexed.
func (h *Hub) IngestsActive() int { return len(h.ingests) }

// startIngest takes one of the bounded slots, or refuses at once.
func (h *Hub) startIngest() (end func(), err error) {
	select {
	case h.ingests <- struct{}{}:
		h.begun.Add(1)
		return func() { <-h.ingests }, nil
	default:
		return nil, model.Errorf(model.CodeTooManyIngests,
			"the server is at its limit of %d simultaneous ingests; try again shortly", h.MaxIngests)
	}
}

// Source opens the archive of a review. The caller closes it.
func (h *Hub) Source(ctx context.Context, review store.Review) (driver.Source, io.Closer, error) {
	if err := contentsError(review.Status); err != nil {
		return driver.Source{}, nil, err
	}
	reader, err := h.Blobs.Open(ctx, review.Blob)
	if err != nil {
		return driver.Source{}, nil, fmt.Errorf("open the archive of review %s: %w", review.ID, err)
	}
	return driver.Source{Key: review.Blob, Size: review.Size, Bytes: reader}, reader, nil
}

// contentsError says why a review with a status has no archive, if it has none.
func contentsError(status string) error {
	switch status {
	case model.StatusDeleted:
		return model.ErrDeleted
	case model.StatusPurged:
		return model.ErrPurged
	}
	return nil
}

// keep makes a draft durable, and then lets record refer to it. record releases the hold if it succeeds.
func (h *Hub) keep(ctx context.Context, draft *blob.Draft, record func(store.Hold) error) error {
	hold, err := h.Store.Hold(ctx, draft.Key())
	if err != nil {
		return err
	}
	if err = h.Blobs.Put(ctx, draft); err == nil {
		err = record(hold)
	}
	if err != nil {
		h.report("release a blob", h.Store.Release(context.WithoutCancel(ctx), hold))
	}
	return err
}

// report logs the failure of a step that will be tried again or does not matter to the caller.
func (h *Hub) report(step string, err error) {
	if err != nil {
		h.Log.Warn(step, "error", err)
	}
}
