package server

import (
	"context"
	"strconv"

	"github.com/quire-review/quire/internal/api"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/views"
)

const (
	itemsPerPage  = 10
	linesPerPage  = 20
	placesPerPage = 100
	nearPerPage   = 3
	exampleRows   = 500
	editRows      = 12
)

type listReader[T any] func(ctx context.Context, view string, from, limit int) (driver.List[T], error)

// overviewReader reads the parts of one page of an Overview.
type overviewReader struct {
	*openView
	here      string
	positions map[string]int
}

func (o *overviewReader) fillPage(ctx context.Context, page *views.Overview) error {
	totals, err := o.reader.Overview(ctx, o.view.Name)
	if err != nil {
		return err
	}
	page.Totals = views.Account{Lines: views.Lines(totals.Lines), Left: totals.Left, Files: totals.Files, FilesLeft: totals.FilesLeft, Limits: totals.Limits}
	if index, single := o.positions["pattern"]; single {
		page.Single, err = o.singlePattern(ctx, index)
		return err
	}
	if page.Hints, err = readPaged(ctx, o, "hints", itemsPerPage, o.reader.Hints, o.hint); err != nil {
		return err
	}
	pattern := func(p driver.Pattern) (views.Pattern, error) { return o.pattern(ctx, p, 0) }
	if page.Patterns, err = readPaged(ctx, o, "patterns", itemsPerPage, o.reader.Patterns, pattern); err != nil {
		return err
	}
	if page.Moves, err = readPaged(ctx, o, "moves", linesPerPage, o.reader.Moves, o.move); err != nil {
		return err
	}
	if page.Unique, err = o.edits(ctx, "unique", itemsPerPage, o.reader.Unique); err != nil {
		return err
	}
	return o.fillFolders(ctx, page)
}

func (o *overviewReader) singlePattern(ctx context.Context, index int) (*views.Pattern, error) {
	list, err := o.reader.Patterns(ctx, o.view.Name, index, 1)
	if err != nil {
		return nil, err
	} else if len(list.Items) == 0 {
		return nil, api.BadRequest("this review has no pattern %d", index)
	}
	pattern, err := o.pattern(ctx, list.Items[0], o.positions["near"])
	if err != nil {
		return nil, err
	}
	places := func(ctx context.Context, view string, from, limit int) (driver.List[driver.Edit], error) {
		return o.reader.Places(ctx, view, index, from, limit)
	}
	pattern.Places, err = readPaged(ctx, o, "places", placesPerPage, places, func(e driver.Edit) (views.Spot, error) {
		return o.spot(e.File, e.Path, e.Offset, e.Line), nil
	})
	return &pattern, err
}

func (o *overviewReader) pattern(ctx context.Context, p driver.Pattern, nearFrom int) (card views.Pattern, err error) {
	card = views.Pattern{
		Index: p.Index, Count: p.Count, Files: p.Files, Label: p.Label, Kind: p.Kind,
		Link: o.here + "&pattern=" + strconv.Itoa(p.Index),
	}
	if card.Shown, err = o.edit(ctx, p.Example, exampleRows); err != nil {
		return card, err
	}
	own := *o // its pager leads to the pattern's own page
	own.positions = map[string]int{"pattern": p.Index, "near": nearFrom}
	card.Near, err = own.edits(ctx, "near", nearPerPage, func(ctx context.Context, view string, from, limit int) (driver.List[driver.Edit], error) {
		return o.reader.Near(ctx, view, p.Index, from, limit)
	})
	return card, err
}

func (o *overviewReader) edits(ctx context.Context, name string, size int, read listReader[driver.Edit]) (views.Paged[views.Edit], error) {
	return readPaged(ctx, o, name, size, read, func(e driver.Edit) (views.Edit, error) { return o.edit(ctx, e, editRows) })
}

func (o *overviewReader) edit(ctx context.Context, e driver.Edit, limit int64) (views.Edit, error) {
	rows, err := o.reader.Rows(ctx, driver.Place{View: o.view.Name, File: e.File, Offset: e.Offset}, int(min(e.Rows, limit)), o.link)
	return views.Edit{At: o.spot(e.File, e.Path, e.Offset, e.Line), Rows: rows.HTML, More: e.Offset + e.Rows - rows.End}, err
}

func (o *overviewReader) hint(h driver.Hint) (views.Hint, error) {
	at := views.Spot{Path: h.Path, Link: permalink(o.link, &diff.File{Path: h.Path, Index: h.File}, 0)}
	if h.Offset != nil {
		at = o.spot(h.File, h.Path, *h.Offset, 0)
	}
	return views.Hint{Rule: h.Rule, Reason: h.Reason, At: at}, nil
}

func (o *overviewReader) move(m driver.Move) (views.Move, error) {
	end := func(e driver.Extent) views.Spot { return o.spot(e.File, e.Path, e.Offset, e.Line) }
	return views.Move{From: end(m.From), To: end(m.To), Rows: m.To.Rows, Edited: m.Edited}, nil
}

func (o *overviewReader) fillFolders(ctx context.Context, page *views.Overview) (err error) {
	folders := func(ctx context.Context, view string, from, limit int) (driver.List[driver.Folder], error) {
		list, err := o.reader.Folders(ctx, view, o.positions["folder"], from, limit)
		if list.Folder.Index > 0 {
			page.Within, page.Top = list.Folder.Path, o.linkWith("folder", 0)
		}
		return list.List, err
	}
	page.Folders, err = readPaged(ctx, o, "folders", linesPerPage, folders, func(f driver.Folder) (views.Folder, error) {
		return views.Folder{
			Path: f.Path, Files: f.Files, Folders: f.Folders, Lines: views.Lines(f.Lines), Left: f.Left,
			Link: o.link + "&file=" + strconv.Itoa(f.FirstFile), Inside: o.linkWith("folder", f.Index),
		}, nil
	})
	return err
}

func (o *overviewReader) spot(file int, path string, offset, line int64) views.Spot {
	return views.Spot{Path: path, Line: line, Link: permalink(o.link, &diff.File{Path: path, Index: file}, offset) + "#line"}
}
