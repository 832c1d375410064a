package client

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strconv"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain/outline"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/shared/search"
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

// Matches is one page of a search. It can be empty although more follow.
type Matches struct {
	Matches    []driver.Match `json:"matches"`
	NextCursor *string        `json:"next_cursor"`
}

func reviewPath(id string) string { return "/reviews/" + url.PathEscape(id) }

func (r request) paged(limit int, cursor string) request {
	return r.with("limit", limit).with("cursor", cursor)
}

// Reviews returns one page of cards, newest first.
func (c *Client) Reviews(ctx context.Context, f Filter) (model.Reviews, error) {
	r := get("/reviews").with("room", f.Room).with("agent", f.Agent).with("repository", f.Repository)
	return call[model.Reviews](ctx, c, r.with("unseen", f.Unseen).paged(f.Limit, f.Cursor))
}

// Series returns the series that have unresolved threads.
func (c *Client) Series(ctx context.Context) (model.SeriesList, error) {
	return call[model.SeriesList](ctx, c, get("/series"))
}

// ManyReviews joins pages until it has the most cards wanted, or all.
func (c *Client) ManyReviews(ctx context.Context, f Filter, most int) (model.Reviews, error) {
	const longestPage = 200
	cards := []model.Review{}
	for {
		f.Limit = min(longestPage, most-len(cards))
		page, err := c.Reviews(ctx, f)
		cards = append(cards, page.Reviews...)
		if err != nil || page.NextCursor == nil || len(cards) >= most {
			return model.Reviews{Reviews: cards, NextCursor: page.NextCursor}, err
		}
		f.Cursor = *page.NextCursor
	}
}

// Review returns one card.
func (c *Client) Review(ctx context.Context, id string) (model.Review, error) {
	return call[model.Review](ctx, c, get(reviewPath(id)))
}

// Files lists the files of a view, from a cursor or from the start.
func (c *Client) Files(ctx context.Context, id, view, cursor string) (Files, error) {
	return call[Files](ctx, c, get(reviewPath(id)+"/files").with("view", view).with("cursor", cursor))
}

// Page returns one page as the engine wrote it. A place with no path picks its file by position.
func (c *Client) Page(ctx context.Context, id string, at driver.Position) (json.RawMessage, error) {
	r := get(reviewPath(id)+"/page").with("view", at.View).with("path", at.Path).with("offset", at.Offset)
	if at.Path == "" {
		r = r.with("file", strconv.Itoa(at.File))
	}
	return call[json.RawMessage](ctx, c, r.with("text_offset", at.TextOffset).with("single_line", at.SingleLine))
}

// Search finds up to limit lines of a view, from a cursor or from the start.
func (c *Client) Search(ctx context.Context, id, view string, q search.Query, limit int, from string) (Matches, error) {
	r := get(reviewPath(id)+"/search").with("view", view).with("q", q.Text).paged(limit, from)
	r = r.with("regexp", q.Regexp).with("ignore_case", q.IgnoreCase).with("added", q.Added).with("deleted", q.Deleted)
	return call[Matches](ctx, c, r)
}

// Patterns returns up to limit items of each list of a view's analysis, from a cursor or from the start.
func (c *Client) Patterns(ctx context.Context, id, view string, limit int, from string) (report.Page, error) {
	return call[report.Page](ctx, c, get(reviewPath(id)+"/patterns").with("view", view).paged(limit, from))
}

// Outline returns the symbols that changed in a view.
func (c *Client) Outline(ctx context.Context, id, view string) (outline.Outline, error) {
	return call[outline.Outline](ctx, c, get(reviewPath(id)+"/outline").with("view", view))
}

// Places returns up to limit edits of the pattern with an index.
func (c *Client) Places(ctx context.Context, id, view string, pattern, limit int, from string) (report.Places, error) {
	path := fmt.Sprint(reviewPath(id), "/patterns/", pattern, "/places")
	return call[report.Places](ctx, c, get(path).with("view", view).paged(limit, from))
}

// Download streams a review's archive. The caller closes it.
func (c *Client) Download(ctx context.Context, id string) (io.ReadCloser, error) {
	return c.open(ctx, get(reviewPath(id)+"/archive"))
}

// Purge removes a review's contents and keeps its card.
func (c *Client) Purge(ctx context.Context, id string) error {
	return c.send(ctx, post(reviewPath(id)+"/purge", nil))
}

// Delete removes a review for good.
func (c *Client) Delete(ctx context.Context, id string) error {
	return c.send(ctx, remove(reviewPath(id)))
}

// Collect removes what has expired or is unused, and returns the number of blobs among it.
func (c *Client) Collect(ctx context.Context) (int, error) {
	reply, err := call[struct {
		Removed int `json:"removed_blobs"`
	}](ctx, c, post("/collect", nil))
	return reply.Removed, err
}
