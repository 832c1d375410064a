package hub

import (
	"context"
	"time"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/ingest/since"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

const comparisonLifetime = 7 * 24 * time.Hour

// Compare returns a review of what changed in a workspace from one turn to a later one, which it makes on first use.
// since.Obstacle must have found nothing.
func (h *Hub) Compare(ctx context.Context, from, to model.StoredReview) (review model.StoredReview, err error) {
	kept, err := h.store.Comparison(ctx, from, to)
	if err != nil {
		return review, err
	}
	if kept != nil {
		return *kept, nil
	}
	end, err := h.startIngest()
	if err != nil {
		return review, err
	}
	defer end()
	review, lease, err := h.storeArchive(ctx, model.Publication{}, func(draft *blob.Draft) (pack.Result, error) {
		return h.writeComparison(ctx, draft, from, to)
	})
	if err != nil {
		return review, err
	}
	review, err = h.store.KeepComparison(ctx, from, to, review, lease, comparisonLifetime)
	return review, h.releaseAfter(ctx, lease, err)
}

func (h *Hub) writeComparison(
	ctx context.Context, draft *blob.Draft, turns ...model.StoredReview,
) (result pack.Result, err error) {
	var archives []*archive.Archive
	for _, turn := range turns {
		source, closer, err := h.Source(ctx, turn)
		if err != nil {
			return result, err
		}
		defer closer.Close()
		opened, err := archive.Open(source.Bytes, source.Size)
		if err != nil {
			return result, err
		}
		archives = append(archives, opened)
	}
	patch, err := blob.NewDraft(h.Scratch)
	if err != nil {
		return result, err
	}
	defer patch.Discard()
	review, err := since.Compare(ctx, archives[0], archives[1], patch)
	if err != nil {
		return result, err
	}
	review.Views[0].Patch = patch.Content()
	return h.pack(ctx, draft, model.Publication{}, review)
}
