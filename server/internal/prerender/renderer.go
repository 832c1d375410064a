// Package prerender draws a page of rows on the server, with its pagers and colour, for pages and for offline files.
package prerender

import (
	"context"
	"net/url"
	"strconv"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/views"
)

// A Renderer draws the rows and the file list of one view.
type Renderer struct {
	*opened.ViewReader
	ArchiveSize int64
	Link        string             // of the page that shows the view
	Images      string             // where a file's bytes are served
	Explain     func(error) string // words a failure to read rows
	Outage      error              // set if rows could not be read since the blob store is down
}

const filesPerList = 100

// Outline returns the page without its files and rows.
func (v *Renderer) Outline(linkToView func(string) string) *views.Review {
	review := &views.Review{
		Title: v.Description.Title, Summary: v.Description.Summary, Notes: v.Description.Notes,
		View: v.View.View, Totals: v.View.Totals,
		Link: v.Link, Here: v.Link, ArchiveSize: v.ArchiveSize,
	}
	if len(v.Description.Views) > 1 {
		for _, view := range v.Description.Views {
			review.Tabs = append(review.Tabs, views.Tab{View: view.Name, Link: linkToView(view.Name)})
		}
	}
	return review
}

// Fill adds the rows, the file list and their pagers.
func (v *Renderer) Fill(ctx context.Context, review *views.Review, query url.Values) error {
	shared := v.Reader
	defer func() { v.Reader = shared }()
	return shared.OnOneEngine(ctx, func(reader *driver.Review) error {
		v.Reader = reader
		return v.read(ctx, review, query)
	})
}

func (v *Renderer) read(ctx context.Context, review *views.Review, query url.Values) error {
	place, err := web.PlaceOf(query)
	if err != nil {
		return err
	}
	file, err := v.File(ctx, place)
	if err != nil {
		return err
	}
	start := row{file, min(v.convert(ctx, row{file, place.Offset}, false), max(file.Rows-1, 0))}
	named := (query.Has("path") || query.Has("file")) && !query.Has("folded") || place.Offset > 0
	review.Here = Permalink(review.Link, file, place.Offset)
	if review.Blocks, err = v.blocks(ctx, start, place.TextOffset, page.MaxRows, named); err != nil {
		return err
	}
	if review.Blocks[0].Folded != "" {
		review.Here += staysFolded
	}
	if review.Pager, err = v.pager(ctx, review.Blocks); err != nil {
		return err
	}
	from := file.Index - file.Index%filesPerList
	if query.Has("list") {
		if from, err = web.Position(query, "list"); err != nil {
			return err
		}
	}
	review.List, err = v.list(ctx, min(from, v.View.Totals.Files-1), start)
	return err
}

// list returns a page of the file list. Its pager keeps the rows at start.
func (v *Renderer) list(ctx context.Context, from int, start row) (views.List, error) {
	files, err := v.Files(ctx, from, filesPerList)
	if err != nil {
		return views.List{}, err
	}
	list := views.List{Current: start.file.Index}
	for i := range files {
		list.Entries = append(list.Entries, views.Entry{File: files[i], Link: Permalink(v.Link, &files[i], 0)})
	}
	end, total := from+len(files), v.View.Totals.Files
	list.Pager.Label = views.Range(int64(from), int64(end), int64(total))
	here := v.linkTo(ctx, start) + "&list="
	if from > 0 {
		list.Pager.Previous = here + strconv.Itoa(max(from-filesPerList, 0))
	}
	if end < total {
		list.Pager.Next = here + strconv.Itoa(end)
	}
	return list, nil
}
