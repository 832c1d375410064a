package client

import (
	"context"
	"net/http"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/search"
)

// Matches is one page of a search. It can be empty although more follow.
type Matches struct {
	Matches    []driver.Match `json:"matches"`
	NextCursor *string        `json:"next_cursor"`
}

// Search finds up to limit lines of a view, from a cursor or from the start.
func (c *Client) Search(ctx context.Context, id, view string, q search.Query, limit int, cursor string) (Matches, error) {
	return call[Matches](ctx, c, request{method: http.MethodGet, path: reviewPath(id) + "/search", query: query(
		"view", view, "q", q.Text, "regexp", flag(q.Regexp), "ignore_case", flag(q.IgnoreCase), "added", flag(q.Added), "deleted", flag(q.Deleted),
		"limit", number(int64(limit)), "cursor", cursor)})
}
