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

// collectAfter removes blobs at once after a step that succeeded, since whoever purges a secret expects it gone.
func (h *Hub) collectAfter(ctx context.Context, err error) error {
	if err == nil {
		_, collectErr := h.store.CollectBlobs(ctx, h.Blobs.Delete)
		h.report("collect blobs", collectErr)
	}
	return err
}

// Collect drops what has expired and removes the blobs that nothing uses. It returns their number.
func (h *Hub) Collect(ctx context.Context) (int, error) {
	// Drafts go first: on a full disk that makes the room that the database needs.
	sweepErr := blob.SweepDrafts(h.Scratch, h.store.Now().Add(-draftLifetime))
	expireErr := h.store.Expire(ctx, store.Lifetimes{
		Contents: h.Retention, Uploads: uploadLifetime, Attachments: attachmentLifetime, Events: eventLifetime,
	})
	removed, collectErr := h.store.CollectBlobs(ctx, h.Blobs.Delete)
	return removed, errors.Join(sweepErr, expireErr, collectErr)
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
		if sleep(ctx, every) != nil {
			return
		}
	}
}
