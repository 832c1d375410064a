package hub

import (
	"context"
	"errors"
	"time"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/store"
)

const (
	collectEvery       = 10 * time.Minute
	uploadLifetime     = 24 * time.Hour
	draftLifetime      = 6 * time.Hour
	attachmentLifetime = 7 * 24 * time.Hour
	eventLifetime      = 7 * 24 * time.Hour
)

// Purge removes a review's contents and keeps its card.
func (h *Hub) Purge(ctx context.Context, id string) error {
	return h.letGo(ctx, h.Store.Purge(ctx, id))
}

// Delete removes a review. Its address answers 410 from then on.
func (h *Hub) Delete(ctx context.Context, id string) error {
	return h.letGo(ctx, h.Store.Delete(ctx, id))
}

// letGo removes blobs at once after a step that succeeded, since whoever purges a secret expects it gone.
func (h *Hub) letGo(ctx context.Context, err error) error {
	if err == nil {
		_, collectErr := h.collectBlobs(ctx)
		h.report("collect blobs", collectErr)
	}
	return err
}

func (h *Hub) collectBlobs(ctx context.Context) (int, error) {
	return h.Store.CollectBlobs(ctx, h.Blobs.Delete)
}

// Collect drops what has expired and removes the blobs that nothing uses. It returns their number.
func (h *Hub) Collect(ctx context.Context) (int, error) {
	// Drafts go first: on a full disk that makes the room that the database needs.
	err := errors.Join(
		blob.SweepDrafts(h.Scratch, h.Store.Now().Add(-draftLifetime)),
		h.Store.Expire(ctx, store.Lifetimes{Contents: h.Retention, Uploads: uploadLifetime, Attachments: attachmentLifetime, Events: eventLifetime}),
	)
	removed, collectErr := h.collectBlobs(ctx)
	return removed, errors.Join(err, collectErr)
}

// Maintain collects now and at intervals, until ctx ends.
func (h *Hub) Maintain(ctx context.Context) {
	every := collectEvery
	if h.Retention > 0 {
		every = min(every, max(h.Retention/4, time.Second))
	}
	for {
		if _, err := h.Collect(ctx); ctx.Err() == nil {
			h.report("collect", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
		}
	}
}
