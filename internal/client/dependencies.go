package client

import (
	"context"

	"github.com/quire-review/quire/internal/explain/packages"
)

// Dependencies returns up to limit of the changed packages, and of the lockfiles that they are in.
func (c *Client) Dependencies(ctx context.Context, id, view string, limit int, from string) (packages.Page, error) {
	return call[packages.Page](ctx, c, get(reviewPath(id)+"/dependencies").with("view", view).paged(limit, from))
}
