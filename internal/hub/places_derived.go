package hub

import (
	"context"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/model"
)

// followRenames gives anchors the paths that their files have in the range that a review is derived from. Only that whole
// range can tell that its base renamed a file.
func (h *Hub) followRenames(ctx context.Context, review model.StoredReview, anchors []anchor.Anchor) error {
	whole, err := h.store.Turn(ctx, review)
	if err != nil || whole.ID == review.ID || len(whole.Views) > 1 {
		return err
	}
	source, closer, err := h.Source(ctx, whole)
	if err != nil {
		return err
	}
	defer closer.Close()
	return anchor.FollowBaseRenames(ctx, h.Driver.Open(source), anchors)
}
