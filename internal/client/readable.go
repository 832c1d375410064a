package client

import (
	"context"
	"strconv"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain/readable"
)

// Readable returns the readable form of a file, or the reason why it has none.
func (c *Client) Readable(ctx context.Context, id string, at driver.Position) (readable.Form, error) {
	r := get(reviewPath(id)+"/readable").with("view", at.View).with("path", at.Path)
	if at.Path == "" {
		r = r.with("file", strconv.Itoa(at.File))
	}
	return call[readable.Form](ctx, c, r)
}
