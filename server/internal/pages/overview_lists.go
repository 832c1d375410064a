package pages

import (
	"context"
	"slices"
	"strconv"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/views"
)

const (
	itemsPerPage = 10
	linesPerPage = 20
	// Of each side of an excerpt, mostRows are compared and drawn. The styles hide those past firstRows at first.
	mostRows  = 60
	firstRows = 4
	// leadRows show above an unchanged line, which makes sense only below what changed its meaning.
	leadRows = 4
)

type listReader[T any] func(ctx context.Context, view string, from, limit int) (driver.List[T], error)

// overviewReader reads the parts of one page of an Overview.
type overviewReader struct {
	*linkedView
	here      string
	positions map[string]int
}

func (o *overviewReader) fillPage(ctx context.Context, page *views.Overview) error {
	totals, err := o.Reader.Overview(ctx, o.View.Name)
	if err != nil {
		return err
	}
	page.Totals = accountOf(&totals)
	if index, single := o.positions["pattern"]; single {
		page.Single, err = o.singlePattern(ctx, index)
		return err
	}
	finding := func(f driver.Finding) (views.Finding, error) { return o.finding(ctx, f) }
	if page.Findings, err = readPaged(ctx, o, "findings", itemsPerPage, o.Reader.Findings, finding); err != nil {
		return err
	}
	if page.Hints, err = readPaged(ctx, o, "hints", itemsPerPage, o.Reader.Hints, o.hint); err != nil {
		return err
	}
	pattern := func(p driver.Pattern) (views.Pattern, error) { return o.pattern(ctx, p, 0) }
	if page.Patterns, err = readPaged(ctx, o, "patterns", linesPerPage, o.Reader.Patterns, pattern); err != nil {
		return err
	}
	if page.Moves, err = readPaged(ctx, o, "moves", itemsPerPage, o.Reader.Moves, o.move); err != nil {
		return err
	}
	return o.fillFolders(ctx, page)
}

func accountOf(totals *driver.Overview) views.Account {
	account := views.Account{
		Summary: totals.Summary, Lines: views.Lines(totals.Lines), Left: totals.Left,
		Files: totals.Files, FilesLeft: totals.FilesLeft, Limits: totals.Limits,
	}
	for _, each := range totals.Unparsed {
		account.Unparsed = append(account.Unparsed, views.Unparsed{Reason: each.Reason, Files: each.Files})
	}
	return account
}

func (o *overviewReader) finding(ctx context.Context, f driver.Finding) (views.Finding, error) {
	excerpt, err := o.excerpt(ctx, f.Sides)
	unchanged := f.After != nil && (f.Code == "other_block" || f.Code == "reads_otherwise")
	if err == nil && unchanged {
		rows := min(f.After.Offset, leadRows)
		above := driver.Run{File: f.After.File, Offset: f.After.Offset - rows, Rows: rows}
		var lead driver.Excerpt
		lead, err = o.Reader.Excerpt(ctx, o.View.Name, driver.Run{}, above, o.link)
		excerpt.Blocks = slices.Insert(excerpt.Blocks, 0, lead.After.HTML)
	}
	return views.Finding{Reason: f.Reason, Code: f.Code, Unchanged: unchanged, Excerpt: excerpt}, err
}

func (o *overviewReader) excerpt(ctx context.Context, sides driver.Sides) (views.Excerpt, error) {
	var excerpt views.Excerpt
	rendered, err := o.Reader.Excerpt(ctx, o.View.Name, runOf(sides.Before), runOf(sides.After), o.link)
	if err != nil {
		return excerpt, err
	}
	add := func(side *driver.Extent, rows driver.RenderedRun) {
		if side == nil {
			return
		}
		drawn := rows.End - side.Offset
		excerpt.At = o.spotOf(*side)
		excerpt.Blocks = append(excerpt.Blocks, rows.HTML)
		excerpt.Hidden += max(drawn-firstRows, 0)
		excerpt.Unread += side.Rows - drawn
	}
	add(sides.Before, rendered.Before)
	add(sides.After, rendered.After)
	if sides.Before != nil && sides.After != nil && sides.Before.File != sides.After.File {
		excerpt.From = new(o.spotOf(*sides.Before))
	}
	return excerpt, nil
}

func runOf(side *driver.Extent) driver.Run {
	if side == nil {
		return driver.Run{}
	}
	return driver.Run{File: side.File, Offset: side.Offset, Rows: min(side.Rows, mostRows)}
}

func (o *overviewReader) hint(h driver.Hint) (views.Hint, error) {
	at := views.Spot{Path: h.Path, Link: prerender.Permalink(o.link, h.Path, h.File, 0)}
	if h.Offset != nil {
		at = o.spot(h.File, h.Path, *h.Offset, 0)
	}
	if h.Line != nil {
		at.Line = *h.Line
	}
	return views.Hint{Rule: h.Rule, Reason: h.Reason, At: at}, nil
}

func (o *overviewReader) move(m driver.Move) (views.Move, error) {
	return views.Move{From: o.spotOf(m.From), To: o.spotOf(m.To), Rows: m.To.Rows, Edited: m.Edited}, nil
}

func (o *overviewReader) fillFolders(ctx context.Context, page *views.Overview) (err error) {
	folders := func(ctx context.Context, view string, from, limit int) (driver.List[driver.Folder], error) {
		list, err := o.Reader.Folders(ctx, view, o.positions["folder"], from, limit)
		if list.Folder.Index > 0 {
			page.Within, page.Top = list.Folder.Path, o.linkWith("folder", 0)
		}
		return list.List, err
	}
	draw := func(f driver.Folder) (views.Folder, error) {
		return views.Folder{
			Path: f.Path, Files: f.Files, Folders: f.Folders, Lines: views.Lines(f.Lines), Left: f.Left,
			Link: o.link + "&file=" + strconv.Itoa(f.FirstFile), Inside: o.linkWith("folder", f.Index),
		}, nil
	}
	page.Folders, err = readPaged(ctx, o, "folders", linesPerPage, folders, draw)
	return err
}

func (o *overviewReader) spotOf(e driver.Extent) views.Spot {
	return o.spot(e.File, e.Path, e.Offset, e.Line)
}

func (o *overviewReader) spot(file int, path string, offset, line int64) views.Spot {
	return views.Spot{Path: path, Line: line, Link: prerender.Permalink(o.link, path, file, offset) + "#line"}
}
