package client

import (
	"context"
	"net/http"
	"strconv"

	"github.com/quire-review/quire/internal/report"
)

// Patterns returns up to limit items of each list of a view's analysis, from a cursor or from the start.
func (c *Client) Patterns(ctx context.Context, id, view string, limit int, cursor string) (report.Page, error) {
	return call[report.Page](ctx, c, reportRequest(reviewPath(id)+"/patterns", view, limit, cursor))
}

// Places returns up to limit edits of the pattern with an index.
func (c *Client) Places(ctx context.Context, id, view string, pattern, limit int, cursor string) (report.Places, error) {
	return call[report.Places](ctx, c, reportRequest(reviewPath(id)+"/patterns/"+strconv.Itoa(pattern)+"/places", view, limit, cursor))
}

func reportRequest(path, view string, limit int, cursor string) request {
	return request{method: http.MethodGet, path: path, query: query("view", view, "limit", number(int64(limit)), "cursor", cursor)}
}
