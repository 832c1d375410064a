package opened

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/search"
)

const (
	matchesPerReply    = 100
	maxMatchesPerReply = 1000
	// searchTime ends a reply early, with a cursor, so that no query holds a request for long.
	searchTime = 5 * time.Second
)

type SearchReply struct {
	Matches    []driver.Match `json:"matches"`
	NextCursor *string        `json:"next_cursor"`
}

// A SearchRequest is a query, and the part of its matches that is wanted.
type SearchRequest struct {
	search.Query
	from  search.Cursor
	limit int64
}

func SearchRequestOf(query url.Values) (r SearchRequest, err error) {
	r.Text = query.Get("q")
	flags := map[string]*bool{
		"regexp": &r.Regexp, "ignore_case": &r.IgnoreCase, "added": &r.Added, "deleted": &r.Deleted,
	}
	for name, on := range flags {
		if *on, err = web.Flag(query, name); err != nil {
			return r, err
		}
	}
	if cursor := query.Get("cursor"); cursor != "" {
		_, err := fmt.Sscanf(cursor, "%d.%d", &r.from.Row, &r.from.Units)
		inRange := min(r.from.Row, r.from.Units) >= 0 && max(r.from.Row, r.from.Units) <= web.MaxOffset
		if err != nil || cursor != cursorText(r.from) || !inRange {
			return r, model.BadRequest("cursor must be the next_cursor of an earlier reply")
		}
	}
	r.limit, err = web.Number(query, "limit", maxMatchesPerReply)
	r.limit = cmp.Or(r.limit, matchesPerReply)
	return r, err
}

func cursorText(at search.Cursor) string { return fmt.Sprintf("%d.%d", at.Row, at.Units) }

// Search skips frames by the filter that the server has derived, once there is one. It never waits for that.
func (a *Archive) Search(ctx context.Context, view driver.ViewSummary, r SearchRequest) (SearchReply, error) {
	if view.Totals.Bytes >= pack.MinFilteredBytes {
		if analysed, err := a.hub.Analysed(ctx, a.StoredReview, 0); err == nil {
			defer analysed.Close()
			return r.search(ctx, a.hub.Driver.Open(analysed.Source).TrustingFilter(), view)
		}
	}
	return r.search(ctx, a.Reader, view)
}

// search gives its engine back after each step, so that pages are served in between.
func (r SearchRequest) search(
	ctx context.Context,
	reader *driver.Review,
	view driver.ViewSummary,
) (SearchReply, error) {
	reply := SearchReply{Matches: []driver.Match{}}
	span := search.Range{From: r.from, To: view.Totals.Rows, Limit: r.limit}
	for start := time.Now(); ; {
		found, err := reader.Search(ctx, view.Name, r.Query, span)
		reply.Matches = append(reply.Matches, found.Matches...)
		if err != nil || found.Next == nil {
			return reply, err
		}
		span.From = *found.Next
		span.Limit -= found.Count
		if span.Limit <= 0 || time.Since(start) > searchTime {
			reply.NextCursor = new(cursorText(span.From))
			return reply, nil
		}
	}
}
