// Package opened holds a review's archive open for the length of a request, and reads one of its views.
package opened

import (
	"context"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

// An Archive is a review whose archive is open.
type Archive struct {
	model.StoredReview
	Source driver.Source
	Reader *driver.Review
	io.Closer
	hub *hub.Hub
}

// Open opens the archive of a review. The caller closes it.
func Open(ctx context.Context, h *hub.Hub, review model.StoredReview) (*Archive, error) {
	source, closer, err := h.Source(ctx, review)
	return &Archive{review, source, h.Driver.Open(source), closer, h}, err
}

// WithArchive opens the review that the path names for the length of a request.
func WithArchive(h *hub.Hub, handle func(*web.Context, *Archive) error) web.Handler {
	return WithReview(h, func(c *web.Context, review model.StoredReview) error { return Use(c, h, review, handle) })
}

// Use holds the archive of a review open while handle runs.
func Use(c *web.Context, h *hub.Hub, review model.StoredReview, handle func(*web.Context, *Archive) error) error {
	stored, err := Open(c.Ctx, h, review)
	if err != nil {
		return err
	}
	defer stored.Close()
	return handle(c, stored)
}

// WithReview finds the review that the path names, which may be purged.
func WithReview(h *hub.Hub, handle func(*web.Context, model.StoredReview) error) web.Handler {
	return func(c *web.Context) error {
		review, err := h.Review(c.Ctx, c.Caller, c.Param("id"))
		if err != nil {
			return err
		}
		return handle(c, review)
	}
}
