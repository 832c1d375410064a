package client

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
)

// Filter picks reviews. Its zero means the latest of all rooms.
type Filter struct {
	Room, Agent, Repository string
	Unseen                  bool
	Limit                   int
	Cursor                  string
}

// Files is one page of a review's file list.
type Files struct {
	Files      []model.ListedFile `json:"files"`
	Total      int                `json:"total"`
	Additions  int64              `json:"additions"`
	Deletions  int64              `json:"deletions"`
	Warnings   []string           `json:"warnings"`
	NextCursor *string            `json:"next_cursor"`
}

func reviewPath(id string) string { return "/reviews/" + url.PathEscape(id) }

// number leaves 0 out of a query.
func number(n int64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

// flag leaves false out of a query.
func flag(on bool) string {
	if on {
		return "true"
	}
	return ""
}

// Reviews returns one page of cards, newest first.
func (c *Client) Reviews(ctx context.Context, f Filter) (model.Reviews, error) {
	return call[model.Reviews](ctx, c, request{method: http.MethodGet, path: "/reviews", query: query(
		"room", f.Room, "agent", f.Agent, "repository", f.Repository, "unseen", flag(f.Unseen), "limit", number(int64(f.Limit)), "cursor", f.Cursor)})
}

// Review returns one card.
func (c *Client) Review(ctx context.Context, id string) (model.Review, error) {
	return call[model.Review](ctx, c, request{method: http.MethodGet, path: reviewPath(id)})
}

// Files lists the files of a view, from a cursor or from the start.
func (c *Client) Files(ctx context.Context, id, view, cursor string) (Files, error) {
	return call[Files](ctx, c, request{method: http.MethodGet, path: reviewPath(id) + "/files", query: query("view", view, "cursor", cursor)})
}

// Page returns one page as the engine wrote it. A place with no path picks its file by position.
func (c *Client) Page(ctx context.Context, id string, at driver.Place) (json.RawMessage, error) {
	values := query("view", at.View, "path", at.Path, "offset", number(at.Offset), "text_offset", number(at.TextOffset), "single_line", flag(at.SingleLine))
	if at.Path == "" {
		values.Set("file", strconv.Itoa(at.File))
	}
	return call[json.RawMessage](ctx, c, request{method: http.MethodGet, path: reviewPath(id) + "/page", query: values})
}

// Download streams a review's archive. The caller closes it.
func (c *Client) Download(ctx context.Context, id string) (io.ReadCloser, error) {
	return c.open(ctx, request{method: http.MethodGet, path: reviewPath(id) + "/archive"})
}

// SetSeen marks a turn as seen by the caller, or as not seen.
func (c *Client) SetSeen(ctx context.Context, id string, seen bool) error {
	method := http.MethodDelete
	if seen {
		method = http.MethodPut
	}
	return c.send(ctx, request{method: method, path: reviewPath(id) + "/seen"})
}

// Purge removes a review's contents and keeps its card.
func (c *Client) Purge(ctx context.Context, id string) error {
	return c.send(ctx, request{method: http.MethodPost, path: reviewPath(id) + "/purge"})
}

// Delete removes a review for good.
func (c *Client) Delete(ctx context.Context, id string) error {
	return c.send(ctx, request{method: http.MethodDelete, path: reviewPath(id)})
}

// Collect removes what has expired or is unused, and returns the number of blobs among it.
func (c *Client) Collect(ctx context.Context) (int, error) {
	reply, err := call[struct {
		Removed int `json:"removed_blobs"`
	}](ctx, c, request{method: http.MethodPost, path: "/collect"})
	return reply.Removed, err
}
