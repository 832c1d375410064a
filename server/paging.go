package server

import (
	"context"
	"slices"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/shared/rowhtml"
	"github.com/quire-review/quire/views"
)

// A prerendered page holds page.MaxRows rows. Each file after its first counts as fileCost rows more, and long lines
// end it early.
const (
	fileCost     = 12
	filesPerPage = page.MaxRows/fileCost + 1
	maxPageBytes = 512 << 10
)

// row is a place in a view.
type row struct {
	file   *diff.File
	offset int64
}

func (v *openView) linkTo(at row) string { return permalink(v.link, at.file, at.offset) }

// blocks renders one page from start, running on into the files that follow. A later part of a long line stands alone.
func (v *openView) blocks(ctx context.Context, start row, textOffset, rowsLeft int64) ([]views.Block, error) {
	if textOffset > 0 {
		return []views.Block{v.block(ctx, start, textOffset, 1)}, nil
	}
	blocks := []views.Block{v.block(ctx, start, 0, rowsLeft)}
	following, err := v.files(ctx, start.file.Index+1, filesPerPage)
	if err != nil {
		return nil, err
	}
	bytesLeft := maxPageBytes
	for i := range following {
		last := &blocks[len(blocks)-1]
		rowsLeft -= last.End - last.Offset + fileCost
		bytesLeft -= len(last.Rows)
		if last.End < last.File.Rows || rowsLeft <= 0 || bytesLeft <= 0 {
			break
		}
		blocks = append(blocks, v.block(ctx, row{&following[i], 0}, 0, rowsLeft))
	}
	return blocks, ctx.Err()
}

// block renders rows of one file. Where they cannot be read it says so in their place, and the rest of the page stands.
func (v *openView) block(ctx context.Context, at row, textOffset, limit int64) views.Block {
	place := driver.Place{View: v.view.Name, File: at.file.Index, Offset: at.offset, TextOffset: textOffset}
	rows, err := v.reader.Rows(ctx, place, int(limit), v.link)
	if err == nil {
		return views.Block{File: *at.file, Offset: rows.Offset, End: rows.End, Heading: rows.Heading, Rows: rows.HTML}
	}
	if ctx.Err() != nil {
		return views.Block{}
	}
	return views.Block{
		File: *at.file, Offset: at.offset, End: min(at.offset+limit, at.file.Rows),
		Heading: string(rowhtml.AppendHeading(nil, at.file, v.link)), Failure: v.explain(err),
	}
}

func (v *openView) pager(ctx context.Context, blocks []views.Block) (views.Pager, error) {
	first, last, totals := &blocks[0], &blocks[len(blocks)-1], v.view.Totals
	pager := views.Pager{Label: "Rows " + views.Range(first.File.FirstRow+first.Offset, last.File.FirstRow+last.End, totals.Rows)}
	var err error
	if first.File.Index > 0 || first.Offset > 0 {
		pager.First = v.link
		if pager.Previous, err = v.pageBefore(ctx, row{&first.File, first.Offset}); err != nil {
			return pager, err
		}
	}
	next := row{&last.File, last.End}
	if next.offset >= next.file.Rows {
		files, err := v.files(ctx, last.File.Index+1, 1)
		if len(files) == 0 {
			return pager, err
		}
		next = row{&files[0], 0}
	}
	pager.Next = v.linkTo(next)
	lastFile, err := v.reader.File(ctx, driver.Place{View: v.view.Name, File: totals.Files - 1})
	if err != nil {
		return pager, err
	}
	pager.Last, err = v.pageBefore(ctx, row{&lastFile, max(lastFile.Rows, 1)})
	return pager, err
}

// pageBefore links to the page that ends at end.
func (v *openView) pageBefore(ctx context.Context, end row) (string, error) {
	start := row{end.file, max(end.offset-page.MaxRows, 0)}
	rowsLeft := page.MaxRows - end.offset - fileCost
	if end.offset == 0 {
		rowsLeft = page.MaxRows
	}
	if rowsLeft <= 0 {
		return v.linkTo(start), nil
	}
	from := max(end.file.Index-filesPerPage, 0)
	earlier, err := v.files(ctx, from, end.file.Index-from)
	for _, file := range slices.Backward(earlier) {
		start = row{&file, max(file.Rows-rowsLeft, 0)}
		if rowsLeft -= file.Rows + fileCost; rowsLeft <= 0 {
			break
		}
	}
	return v.linkTo(start), err
}
