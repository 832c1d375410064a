package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/search"
)

const (
	matchesPerReply    = 100
	maxMatchesPerReply = 1000
	// searchTime ends a reply early, with a cursor, so that no query holds a request for long.
	searchTime = 5 * time.Second
)

func (s *server) searchRoutes() []route {
	return []route{
		{http.MethodGet, "/api/v1/reviews/:id/search", model.RoleRead, s.withArchive(s.search), compressed},
		{http.MethodGet, "/reviews/:id/search", model.RoleRead, s.withArchive(s.searchPage), document},
	}
}

type searchReply struct {
	Matches    []driver.Match `json:"matches"`
	NextCursor *string        `json:"next_cursor"`
}

// A searchRequest is a query, and the part of its matches that is wanted.
type searchRequest struct {
	search.Query
	from  search.Cursor
	limit int64
}

func searchRequestOf(query url.Values) (r searchRequest, err error) {
	r.Text = query.Get("q")
	for name, on := range map[string]*bool{"regexp": &r.Regexp, "ignore_case": &r.IgnoreCase, "added": &r.Added, "deleted": &r.Deleted} {
		if *on, err = flag(query, name); err != nil {
			return r, err
		}
	}
	if cursor := query.Get("cursor"); cursor != "" {
		_, err := fmt.Sscanf(cursor, "%d.%d", &r.from.Row, &r.from.Units)
		if err != nil || cursor != cursorText(r.from) || min(r.from.Row, r.from.Units) < 0 || max(r.from.Row, r.from.Units) > maxOffset {
			return r, model.BadRequest("cursor must be the next_cursor of an earlier reply")
		}
	}
	r.limit, err = number(query, "limit", maxMatchesPerReply)
	r.limit = cmp.Or(r.limit, matchesPerReply)
	return r, err
}

func cursorText(at search.Cursor) string { return fmt.Sprintf("%d.%d", at.Row, at.Units) }

// search gives its engine back after each step, so that pages are served in between.
func (v *openView) search(ctx context.Context, r searchRequest) (searchReply, error) {
	reply := searchReply{Matches: []driver.Match{}}
	for start := time.Now(); ; {
		found, err := v.reader.Search(ctx, v.view.Name, r.Query, search.Range{From: r.from, To: v.view.Totals.Rows, Limit: r.limit})
		if reply.Matches = append(reply.Matches, found.Matches...); err != nil || found.Next == nil {
			return reply, err
		}
		if r.from, r.limit = *found.Next, r.limit-found.Count; r.limit <= 0 || time.Since(start) > searchTime {
			reply.NextCursor = new(cursorText(r.from))
			return reply, nil
		}
	}
}

func (s *server) search(c echo.Context, stored *storedReview) error {
	request, err := searchRequestOf(c.QueryParams())
	if err != nil {
		return err
	}
	v, err := openViewOf(c, stored)
	if err != nil {
		return err
	}
	found, err := v.search(c.Request().Context(), request)
	return reply(c, http.StatusOK, found, err)
}
