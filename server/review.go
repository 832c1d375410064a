package server

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/views"
)

const filesPerList = 100

// openView is one view of a review, open for the length of a request.
type openView struct {
	id          string
	size        int64
	reader      *driver.Review
	description driver.Description
	view        driver.View
	link        string
}

func (s *server) openView(c echo.Context) (*openView, error) {
	source, err := s.source(c)
	if err != nil {
		return nil, err
	}
	v := &openView{id: c.Param("id"), size: source.Size, reader: s.driver.Open(source)}
	if v.description, err = v.reader.Describe(c.Request().Context()); err != nil {
		return nil, err
	}
	if v.view, err = v.description.View(c.QueryParam("view")); err != nil {
		return nil, err
	}
	v.link = viewLink(v.id, v.view.Name)
	return v, nil
}

func (v *openView) files(ctx context.Context, from, limit int) ([]diff.File, error) {
	if from >= v.view.Totals.Files || limit == 0 {
		return nil, nil
	}
	list, err := v.reader.Files(ctx, v.view.Name, from, limit)
	return list.Files, err
}

func (s *server) reviewPage(c echo.Context) error {
	v, err := s.openView(c)
	if err != nil {
		return err
	}
	review := v.outline()
	if v.view.Totals.Files > 0 {
		if err := s.fill(c.Request().Context(), review, v, c.QueryParams()); err != nil {
			return err
		}
	}
	return render(c, http.StatusOK, views.ReviewPage(review, s.assets))
}

// outline returns the page without its files and rows.
func (v *openView) outline() *views.Review {
	review := &views.Review{
		Title: v.description.Title, Summary: v.description.Summary, Notes: v.description.Notes,
		View: v.view.View, Totals: v.view.Totals,
		Link: v.link, ArchiveURL: "/api/v1" + reviewPath(v.id) + "/archive", ArchiveSize: v.size,
	}
	if len(v.description.Views) > 1 {
		for _, view := range v.description.Views {
			review.Tabs = append(review.Tabs, views.Tab{View: view.Name, Link: viewLink(v.id, view.Name)})
		}
	}
	return review
}

func (s *server) fill(ctx context.Context, review *views.Review, v *openView, query url.Values) error {
	place, err := placeOf(query)
	if err != nil {
		return err
	}
	file, err := v.reader.File(ctx, place)
	if err != nil {
		return err
	}
	start := row{&file, min(place.Offset, max(file.Rows-1, 0))}
	if review.Blocks, err = s.blocks(ctx, v, start, place.TextOffset); err != nil {
		return err
	}
	if review.Pager, err = v.pager(ctx, review.Blocks); err != nil {
		return err
	}
	from := file.Index - file.Index%filesPerList
	if query.Has("list") {
		if from, err = position(query, "list"); err != nil {
			return err
		}
	}
	review.List, err = v.list(ctx, min(from, v.view.Totals.Files-1), start)
	return err
}

// list returns a page of the file list. Its pager keeps the rows at start.
func (v *openView) list(ctx context.Context, from int, start row) (views.List, error) {
	files, err := v.files(ctx, from, filesPerList)
	if err != nil {
		return views.List{}, err
	}
	list := views.List{Current: start.file.Index}
	for i := range files {
		list.Entries = append(list.Entries, views.Entry{File: files[i], Link: permalink(v.link, &files[i], 0)})
	}
	end, total := from+len(files), v.view.Totals.Files
	list.Pager.Label = views.Range(int64(from), int64(end), int64(total))
	here := v.linkTo(start) + "&list="
	if from > 0 {
		list.Pager.Previous = here + strconv.Itoa(max(from-filesPerList, 0))
	}
	if end < total {
		list.Pager.Next = here + strconv.Itoa(end)
	}
	return list, nil
}
