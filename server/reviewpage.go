package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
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
	at          address // of the page that shows it
	link        string
	images      string
	split       bool               // rows stand side by side, and files and offsets count such rows
	explain     func(error) string // words a failure to read rows
	outage      error              // set if rows could not be read since the blob store is down
}

func openViewOf(c echo.Context, stored *storedReview) (v *openView, err error) {
	v = &openView{id: stored.ID, size: stored.Size, reader: stored.reader}
	if v.description, err = v.reader.Describe(c.Request().Context()); err != nil {
		return nil, err
	}
	if v.view, err = v.description.View(c.QueryParam("view")); err != nil {
		return nil, err
	}
	return v, nil
}

func (v *openView) files(ctx context.Context, from, limit int) ([]diff.File, error) {
	if from >= v.view.Totals.Files || limit == 0 {
		return nil, nil
	}
	list, err := v.reader.Files(ctx, v.view.Name, from, limit)
	for i := range list.Files {
		v.measure(&list.Files[i])
	}
	return list.Files, err
}

func (v *openView) file(ctx context.Context, place driver.Place) (*diff.File, error) {
	file, err := v.reader.File(ctx, place)
	v.measure(&file)
	return &file, err
}

func (v *openView) measure(file *diff.File) {
	if v.split {
		file.Rows, file.FirstRow = file.SplitRows, file.FirstSplitRow
	}
}

func (v *openView) linkToView(name string) string {
	if v.at.review != "" {
		return viewLink(v.id, name)
	}
	at := v.at
	at.view = name
	return at.String()
}

func (s *server) reviewPage(c echo.Context) error {
	review, err := s.review(c, c.Param("id"))
	if errors.Is(err, model.ErrDeleted) {
		return render(c, http.StatusGone, views.MessagePage("This review was deleted", "Its changes and its card are gone.", true, s.assets))
	} else if err != nil {
		return err
	}
	at := address{review: review.ID, view: c.QueryParam("view")}
	if review.Status == model.StatusPurged {
		return render(c, http.StatusGone, views.PurgedPage(new(cardOf(callerOf(c), &review.Review, at)), s.assets))
	}
	viewer, err := s.viewer(c, review, at)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.ReviewPage(viewer, s.assets))
}

// viewer draws the place that the query names, with links that stay on the page at.
func (s *server) viewer(c echo.Context, review store.Review, at address) (*views.Review, error) {
	stored, err := s.openArchive(c, review)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	v, err := openViewOf(c, stored)
	if err != nil {
		return nil, err
	}
	v.at = at
	v.link = v.linkToView(v.view.Name)
	v.explain = func(err error) string {
		_, refusal := s.explain(err)
		return refusal.Message
	}
	viewer := v.outline(v.linkToView)
	v.offerDownloads(viewer)
	viewer.Search, viewer.Overview = v.searchForm(), v.overviewLink()
	if viewer.Commenter, err = s.commenter(c, review); err != nil {
		return nil, err
	}
	if v.split, err = wantsSplit(c); err != nil {
		return nil, err
	}
	if viewer.Split = v.split; v.split {
		v.link += "&layout=split"
	}
	if review.Room != "" {
		viewer.Turn, viewer.InTab = new(cardOf(callerOf(c), &review.Review, at)), at.review == ""
		if strings.TrimSpace(viewer.Summary) == strings.TrimSpace(review.Summary) {
			viewer.Summary = ""
		}
	}
	if v.view.Totals.Files > 0 {
		if err := v.fill(c.Request().Context(), viewer, c.QueryParams()); err != nil {
			return nil, err
		}
		s.colours.colour(c.Request().Context(), viewer.Blocks, colourBudgetFor(c.Request()))
	}
	err = s.addComments(c, review, v, viewer)
	return viewer, cmp.Or(err, v.outage)
}

// outline returns the page without its files and rows.
func (v *openView) outline(linkToView func(string) string) *views.Review {
	review := &views.Review{
		Title: v.description.Title, Summary: v.description.Summary, Notes: v.description.Notes,
		View: v.view.View, Totals: v.view.Totals,
		Link: v.link, Here: v.link, ArchiveSize: v.size,
	}
	if len(v.description.Views) > 1 {
		for _, view := range v.description.Views {
			review.Tabs = append(review.Tabs, views.Tab{View: view.Name, Link: linkToView(view.Name)})
		}
	}
	return review
}

// fill adds the rows, the file list and their pagers.
func (v *openView) fill(ctx context.Context, review *views.Review, query url.Values) error {
	shared := v.reader
	defer func() { v.reader = shared }()
	return shared.OnOneEngine(ctx, func(reader *driver.Review) error {
		v.reader = reader
		return v.read(ctx, review, query)
	})
}

func (v *openView) read(ctx context.Context, review *views.Review, query url.Values) error {
	place, err := placeOf(query)
	if err != nil {
		return err
	}
	file, err := v.file(ctx, place)
	if err != nil {
		return err
	}
	start := row{file, min(v.convert(ctx, row{file, place.Offset}, false), max(file.Rows-1, 0))}
	named := (query.Has("path") || query.Has("file")) && !query.Has("folded") || place.Offset > 0
	review.Here = permalink(review.Link, file, place.Offset)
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
	here := v.linkTo(ctx, start) + "&list="
	if from > 0 {
		list.Pager.Previous = here + strconv.Itoa(max(from-filesPerList, 0))
	}
	if end < total {
		list.Pager.Next = here + strconv.Itoa(end)
	}
	return list, nil
}
