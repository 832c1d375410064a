// Package prerender draws a page of rows on the server, with its pagers and colour, for pages and for offline files.
package prerender

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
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
	ArchiveSize int64
	Split       bool               // rows stand side by side, and files and offsets count such rows
	Link        string             // of the page that shows the view
	Images      string             // where a file's bytes are served
	Explain     func(error) string // words a failure to read rows
	Outage      error              // set if rows could not be read since the blob store is down
}

const filesPerList = 100

func (r *Renderer) files(ctx context.Context, from, limit int) ([]diff.File, error) {
	files, err := r.Files(ctx, from, limit)
	for i := range files {
		r.countInLayout(&files[i])
	}
	return files, err
}

func (r *Renderer) file(ctx context.Context, place driver.Position) (*diff.File, error) {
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

// Fill adds the rows, the file list and their pagers.
func (r *Renderer) Fill(ctx context.Context, review *views.Review, query url.Values) error {
	shared := r.Reader
	defer func() { r.Reader = shared }()
	return shared.OnOneEngine(ctx, func(reader *driver.Review) error {
		r.Reader = reader
		return r.fill(ctx, review, query)
	})
}

func (r *Renderer) fill(ctx context.Context, review *views.Review, query url.Values) error {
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
	review.Here = Permalink(review.Link, file.Path, file.Index, place.Offset)
	if review.Blocks, err = r.blocks(ctx, start, page.MaxRows, named); err != nil {
		return err
	}
	if review.Blocks[0].Folded != "" {
		review.Here += staysFolded
	}
	if review.Pager, err = r.pager(ctx, review.Blocks); err != nil {
		return err
	}
	from := file.Index - file.Index%filesPerList
	if query.Has("list") {
		if from, err = web.Index(query, "list"); err != nil {
			return err
		}
	}
	review.List, err = r.list(ctx, min(from, r.View.Totals.Files-1), start)
	return err
}

// list returns a page of the file list. Its pager keeps the rows at start.
func (r *Renderer) list(ctx context.Context, from int, start row) (views.List, error) {
	files, err := r.files(ctx, from, filesPerList)
	if err != nil {
		return views.List{}, err
	}
	list := views.List{Current: start.file.Index}
	for i := range files {
		list.Entries = append(list.Entries, r.entryOf(&files[i]))
	}
	end, total := from+len(files), r.View.Totals.Files
	list.Pager.Label = views.Range(int64(from), int64(end), int64(total))
	here := r.linkTo(ctx, start) + "&list="
	if from > 0 {
		list.Pager.Previous = here + strconv.Itoa(max(from-filesPerList, 0))
	}
	if end < total {
		list.Pager.Next = here + strconv.Itoa(end)
	}
	return list, nil
}

func (r *Renderer) entryOf(file *diff.File) views.Entry {
	return views.Entry{File: *file, Link: Permalink(r.Link, file.Path, file.Index, 0)}
}
