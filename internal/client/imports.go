package client

import (
	"context"
	"io"
	"net/http"

	"github.com/quire-review/quire/internal/comments/carry"
)

// ImportComments merges a comments file into a review or, for an empty id, into the one that it is about.
func (c *Client) ImportComments(ctx context.Context, review string, file *io.SectionReader) (carry.Imported, error) {
	path := "/comments/import"
	if review != "" {
		path = reviewPath(review) + path
	}
	return call[carry.Imported](ctx, c, request{method: http.MethodPost, path: path, bytes: file})
}
