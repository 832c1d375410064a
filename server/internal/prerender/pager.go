package prerender

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/views"
)

// staysFolded keeps a link from opening the file that it names.
const staysFolded = "&folded=1"

// Permalink extends the link of a view to a row.
func Permalink(link, path string, file int, offset int64) string {
	link += "&path=" + url.QueryEscape(path) + "&file=" + strconv.Itoa(file)
	if offset > 0 {
		link += "&offset=" + strconv.FormatInt(offset, 10)
	}
	return link
}

// linkTo names a unified row in either layout, so that one link serves both.
func (r *Renderer) linkTo(ctx context.Context, at row) string {
	return Permalink(r.Link, at.file.Path, at.file.Index, r.convert(ctx, at, toUnified))
}

// turnTo links from a page that shows one file to the page at a row. Paging opens no other file that starts folded.
func (r *Renderer) turnTo(ctx context.Context, from *diff.File, at row) string {
	if at.file.Index != from.Index && r.block(ctx, row{file: at.file}, 1, false).Folded != "" {
		return Permalink(r.Link, at.file.Path, at.file.Index, 0) + staysFolded
	}
	return r.linkTo(ctx, at)
}

func (r *Renderer) pager(ctx context.Context, blocks []views.Block) (views.Pager, error) {
	first, last := &blocks[0], &blocks[len(blocks)-1]
	totals := r.View.Totals
	if r.Split {
		totals.Rows = totals.SplitRows
	}
	from, to := first.File.FirstRow+first.Offset, last.File.FirstRow+last.End
	pager := views.Pager{Label: "Rows " + views.Range(from, to, totals.Rows)}
	if first.File.Index > 0 || first.Offset > 0 {
		pager.First = r.Link
		previous, err := r.pageBefore(ctx, row{file: &first.File, offset: first.Offset})
		if err != nil {
			return pager, err
		}
		pager.Previous = r.turnTo(ctx, &first.File, previous)
	}
	next := row{file: &last.File, offset: last.End}
	if next.offset >= next.file.Rows {
		files, err := r.files(ctx, last.File.Index+1, 1)
		if len(files) == 0 {
			return pager, err
		}
		next = row{file: &files[0]}
	}
	pager.Next = r.turnTo(ctx, &last.File, next)
	lastFile, err := r.file(ctx, driver.Position{View: r.View.Name, File: totals.Files - 1})
	if err != nil {
		return pager, err
	}
	final, err := r.pageBefore(ctx, row{file: lastFile, offset: max(lastFile.Rows, 1)})
	pager.Last = r.turnTo(ctx, &last.File, final)
	return pager, err
}

// pageBefore returns the start of the page that ends at end.
func (r *Renderer) pageBefore(ctx context.Context, end row) (row, error) {
	start := row{file: end.file, offset: max(end.offset-page.MaxRows, 0)}
	rowsLeft := page.MaxRows - end.offset - fileCost
	if end.offset == 0 {
		rowsLeft = page.MaxRows
	}
	for to := end.file.Index; to > 0 && rowsLeft > 0; to -= filesPerStep {
		earlier, err := r.files(ctx, max(to-filesPerStep, 0), min(to, filesPerStep))
		if err != nil {
			return start, err
		}
		for _, file := range slices.Backward(earlier) {
			start = row{file: &file, offset: max(file.Rows-rowsLeft, 0)}
			rowsLeft -= file.Rows + fileCost
			if rowsLeft <= 0 {
				break
			}
		}
	}
	return start, nil
}
