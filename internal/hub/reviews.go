package hub

import (
	"context"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
)

// Review returns a review that the caller may know of and that has not been deleted. It may be purged.
func (h *Hub) Review(ctx context.Context, caller model.Caller, id string) (model.StoredReview, error) {
	review, err := h.store.Review(ctx, caller, id)
	if err == nil && review.Status == model.StatusDeleted {
		err = model.ErrDeleted
	}
	return review, err
}

// ReviewOrDeleted is Review that also returns what is left of a deleted one.
func (h *Hub) ReviewOrDeleted(ctx context.Context, caller model.Caller, id string) (model.StoredReview, error) {
	return h.store.Review(ctx, caller, id)
}

// newestReview returns the newest review of a filter. That has no id if there is none.
func (h *Hub) newestReview(ctx context.Context, filter model.ReviewFilter) (model.StoredReview, error) {
	filter.Limit = 1
	page, err := h.store.Reviews(ctx, model.Owner, filter)
	if len(page.Reviews) == 0 {
		return model.StoredReview{}, err
	}
	return h.store.Review(ctx, model.Owner, page.Reviews[0].ID)
}

// viewOf returns the view of a review with a name, or the default one for an empty name.
func viewOf(review model.StoredReview, name string) (model.ViewTotals, error) {
	for _, view := range review.Views {
		if name == "" || view.Name == name {
			return view, nil
		}
	}
	return model.ViewTotals{}, model.NotFound("view")
}

// Source opens the archive of a review. The caller closes it.
func (h *Hub) Source(ctx context.Context, review model.StoredReview) (driver.Source, io.Closer, error) {
	return h.openArchive(ctx, review, review.Blob)
}

func (h *Hub) openArchive(
	ctx context.Context, review model.StoredReview, key string,
) (driver.Source, io.Closer, error) {
	if err := model.CheckContents(review.Status); err != nil {
		return driver.Source{}, nil, err
	}
	reader, err := h.Blobs.Open(ctx, key)
	if err != nil {
		return driver.Source{}, nil, explainLoss("the archive of review "+review.ID, err)
	}
	return driver.Source{Key: review.Blob, Size: review.Size, Bytes: reader}, reader, nil
}

// SourceByID is Review and then Source, for a browser's many range reads: it reads only where the bytes are.
func (h *Hub) SourceByID(ctx context.Context, caller model.Caller, id string) (driver.Source, io.Closer, error) {
	review, key, err := h.store.ReviewBlob(ctx, caller, id)
	if err != nil {
		return driver.Source{}, nil, err
	}
	h.NoteReader()
	return h.openArchive(ctx, review, key)
}

// Purge removes a review's contents and keeps its card.
func (h *Hub) Purge(ctx context.Context, caller model.Caller, id string) error {
	if err := caller.Require(model.RoleOwner); err != nil {
		return err
	}
	return h.collectAfter(ctx, h.store.Purge(ctx, model.FitName(id)))
}

// Delete removes a review. Its address answers 410 from then on.
func (h *Hub) Delete(ctx context.Context, caller model.Caller, id string) error {
	if err := caller.Require(model.RoleOwner); err != nil {
		return err
	}
	return h.collectAfter(ctx, h.store.Delete(ctx, model.FitName(id)))
}
