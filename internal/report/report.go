// Package report gives the analysis of a view in the one shape that the command, the API and the MCP tool share.
package report

import (
	"context"
	"strconv"

	"github.com/quire-review/quire/internal/driver"
)

// MaxItems is the most items of one list that can be read at once.
const MaxItems = 1000

// Head is what a report has besides its lists.
type Head struct {
	Edits  int             `json:"edits"`
	Totals driver.Overview `json:"totals"`
}

// Page holds the same run of each list. A cursor is the position at which that run starts.
type Page struct {
	Head
	ToRead     []driver.ToRead  `json:"to_read"`
	Patterns   []driver.Pattern `json:"patterns"`
	Unique     []driver.Edit    `json:"unique"`
	Moves      []driver.Move    `json:"moves"`
	Hints      []driver.Hint    `json:"hints"`
	Folders    []driver.Folder  `json:"folders"`
	NextCursor *string          `json:"next_cursor"`
}

// Places is a run of the edits of one pattern.
type Places struct {
	Places     []driver.Edit `json:"places"`
	Total      int           `json:"total"`
	NextCursor *string       `json:"next_cursor"`
}

// Uses is a run of the places where one pattern applies.
type Uses struct {
	Uses       []driver.Use `json:"uses"`
	Total      int          `json:"total"`
	NextCursor *string      `json:"next_cursor"`
}

// Of reads one view of an analysed archive.
type Of struct {
	Reader *driver.Review
	View   string
}

// Head returns the totals.
func (o Of) Head(ctx context.Context) (Head, error) {
	overview, err := o.Reader.Overview(ctx, o.View)
	return Head{Edits: overview.Edits, Totals: overview}, err
}

// Page returns up to limit items of each list, from a position on.
func (o Of) Page(ctx context.Context, from, limit int) (page Page, err error) {
	if page.Head, err = o.Head(ctx); err != nil {
		return page, err
	}
	r := run{view: o.View, from: from, limit: limit}
	page.ToRead = take(ctx, &r, o.Reader.ToRead)
	page.Patterns = take(ctx, &r, o.Reader.Patterns)
	page.Unique = take(ctx, &r, o.Reader.Unique)
	page.Moves = take(ctx, &r, o.Reader.Moves)
	page.Hints = take(ctx, &r, o.Reader.Hints)
	page.Folders = take(ctx, &r, o.topFolders)
	page.NextCursor = r.next()
	return page, r.err
}

// Places returns up to limit edits of the pattern with an index, from a position on.
func (o Of) Places(ctx context.Context, pattern, from, limit int) (Places, error) {
	r := run{view: o.View, from: from, limit: limit}
	places := take(ctx, &r, func(ctx context.Context, view string, from, limit int) (driver.List[driver.Edit], error) {
		return o.Reader.Places(ctx, view, pattern, from, limit)
	})
	return Places{Places: places, Total: r.longest, NextCursor: r.next()}, r.err
}

// Uses returns up to limit places where the pattern with an index applies, from a position on.
func (o Of) Uses(ctx context.Context, pattern, from, limit int) (Uses, error) {
	r := run{view: o.View, from: from, limit: limit}
	uses := take(ctx, &r, func(ctx context.Context, view string, from, limit int) (driver.List[driver.Use], error) {
		return o.Reader.Uses(ctx, view, pattern, from, limit)
	})
	return Uses{Uses: uses, Total: r.longest, NextCursor: r.next()}, r.err
}

func (o Of) topFolders(ctx context.Context, view string, from, limit int) (driver.List[driver.Folder], error) {
	folders, err := o.Reader.Folders(ctx, view, 0, from, limit)
	return folders.List, err
}

// A lister reads a run of one list of a view.
type lister[T any] func(ctx context.Context, view string, from, limit int) (driver.List[T], error)

// A run is the same part of several lists. It keeps the first error.
type run struct {
	view                 string
	from, limit, longest int
	err                  error
}

func take[T any](ctx context.Context, r *run, list lister[T]) []T {
	if r.err != nil {
		return nil
	}
	var found driver.List[T]
	found, r.err = list(ctx, r.view, r.from, r.limit)
	r.longest = max(r.longest, found.Total)
	return append([]T{}, found.Items...)
}

func (r *run) next() *string {
	if r.longest-r.from <= r.limit {
		return nil
	}
	return new(strconv.Itoa(r.from + r.limit))
}
