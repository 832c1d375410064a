// Package prerender draws a page of rows on the server, with its pagers and colour, for pages and for offline files.
package prerender

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/views"
)

// A Renderer draws the rows and the file list of one view.
type Renderer struct {
	*opened.ViewReader
	Cache       *Cache
	Archive     string // the key of its bytes
	ArchiveSize int64
	Split       bool               // rows stand side by side, and files and offsets count such rows
	Link        string             // of the page that shows the view
	Images      string             // where a file's bytes are served
	Explain     func(error) string // words a failure to read rows
	Outage      error              // set if rows could not be read since the blob store is down
	failed      bool               // something could not be read
}

func (r *Renderer) file(ctx context.Context, place driver.Position) (*diff.File, error) {
	if place.Path == "" && place.File < r.View.Totals.Files {
		if files, err := r.files(ctx, place.File, 1); err == nil {
			return &files[0], nil
		}
	}
	file, err := r.Reader.File(ctx, place)
	r.countInLayout(&file)
	return &file, err
}

func (r *Renderer) countInLayout(file *diff.File) {
	if r.Split {
		file.Rows, file.FirstRow = file.SplitRows, file.FirstSplitRow
	}
}

// Outline returns the page without its files and rows.
func (r *Renderer) Outline(linkToView func(string) string) *views.Review {
	review := &views.Review{
		Title:       r.Description.Title,
		Summary:     r.Description.Summary,
		Notes:       r.Description.Notes,
		Repository:  r.Description.Repository,
		Author:      cmp.Or(r.Description.Agent, strings.Join(r.Description.Authors, ", ")),
		View:        r.View.View,
		Totals:      r.View.Totals,
		Link:        r.Link,
		Here:        r.Link,
		ArchiveSize: r.ArchiveSize,
	}
	if len(r.Description.Views) > 1 {
		for _, view := range r.Description.Views {
			review.Tabs = append(review.Tabs, views.Tab{View: view.Name, Link: linkToView(view.Name)})
		}
	}
	return review
}

func (r *Renderer) fill(ctx context.Context, d *drawn, viewLink string, query url.Values) error {
	place, err := web.PositionOf(query)
	if err != nil {
		return err
	}
	file, err := r.file(ctx, place)
	if err != nil {
		return err
	}
	offset := r.convert(ctx, row{file: file, offset: place.Offset}, toLayout)
	start := row{file: file, offset: min(offset, max(file.Rows-1, 0)), textOffset: place.TextOffset}
	named := (query.Has("path") || query.Has("file")) && !query.Has("folded") || place.Offset > 0
	d.here = Permalink(viewLink, file.Path, file.Index, place.Offset)
	if d.blocks, err = r.blocks(ctx, start, page.MaxRows, named); err != nil {
		return err
	}
	if d.blocks[0].Folded != "" {
		d.here += staysFolded
	}
	markLinkedRows(&d.blocks[0], query)
	d.start = r.linkTo(ctx, start)
	d.pager, err = r.pager(ctx, d.blocks)
	return err
}
