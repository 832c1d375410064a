package hub

import (
	"context"

	"github.com/quire-review/quire/internal/model"
)

// SetSeen marks a review as seen by the caller, or as not seen.
func (h *Hub) SetSeen(ctx context.Context, caller model.Caller, review model.StoredReview, seen bool) error {
	return h.store.SetSeen(ctx, caller, review.ID, seen)
}

// SeeAll marks as seen the turns of a room, or of all for an empty name, or with oneWorkspace those of newest's
// workspace. It stops at the turn with the id newest, so that one which arrived since the caller looked stays unseen.
func (h *Hub) SeeAll(ctx context.Context, caller model.Caller, room, newest string, oneWorkspace bool) error {
	last, err := h.store.Review(ctx, caller, newest)
	if err != nil {
		return err
	}
	filter := model.ReviewFilter{Room: room}
	if oneWorkspace {
		filter.Agent, filter.Repository = &last.Agent, &last.Repository
	}
	return h.store.SeeAll(ctx, caller, filter, last.ID)
}

// SetViewed adds marks in a review, or removes them.
func (h *Hub) SetViewed(
	ctx context.Context, caller model.Caller, review model.StoredReview, marks []model.Mark, viewed bool,
) error {
	if err := model.CheckMarks(marks); err != nil {
		return err
	}
	if viewed {
		return h.store.AddMarks(ctx, caller, review.ID, marks)
	}
	return h.store.RemoveMarks(ctx, caller, review, marks)
}
