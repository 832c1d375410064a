package prerender

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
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

// filesPerStep is how many neighbouring files are listed at once. Most pages need only one or two.
const filesPerStep = 6

// staysFolded keeps a link from opening the file that it names.
const staysFolded = "&folded=1"

// row is a place in a view, counted in its layout.
type row struct {
	file   *diff.File
	offset int64
}

// linkTo names a unified row in either layout, so that one link serves both.
func (v *Renderer) linkTo(ctx context.Context, at row) string {
	return Permalink(v.Link, at.file, v.convert(ctx, at, true))
}

// convert turns a unified offset into one of the view's layout, or back. One that cannot be read stays as it is, and
// its block says why.
func (v *Renderer) convert(ctx context.Context, at row, back bool) int64 {
	if !v.Split || at.offset == 0 {
		return at.offset
	}
	offset, err := v.Reader.Convert(ctx, driver.Place{View: v.View.Name, File: at.file.Index, Offset: at.offset, Split: back})
	if err != nil {
		v.noteOutage(err)
		return at.offset
	}
	return offset
}

// turnTo links from a page that shows one file to the page at a row. Paging opens no other file that starts folded.
func (v *Renderer) turnTo(ctx context.Context, from *diff.File, at row) string {
	if at.file.Index != from.Index && v.block(ctx, row{at.file, 0}, 0, 1, false).Folded != "" {
		return Permalink(v.Link, at.file, 0) + staysFolded
	}
	return v.linkTo(ctx, at)
}

// blocks renders one page from start, running on into the files that follow. A later part of a long line stands alone.
// With open, the first file shows its rows even if it would start folded.
func (v *Renderer) blocks(ctx context.Context, start row, textOffset, rowsLeft int64, open bool) ([]views.Block, error) {
	if textOffset > 0 {
		return []views.Block{v.block(ctx, start, textOffset, 1, true)}, nil
	}
	blocks := []views.Block{v.block(ctx, start, 0, rowsLeft, open)}
	var following []diff.File
	for bytesLeft := maxPageBytes; len(blocks) <= filesPerPage; following = following[1:] {
		last := &blocks[len(blocks)-1]
		if rowsLeft -= fileCost; last.Folded == "" {
			rowsLeft -= last.End - last.Offset
		}
		bytesLeft -= len(last.Rows)
		if last.End < last.File.Rows || rowsLeft <= 0 || bytesLeft <= 0 {
			break
		}
		if len(following) == 0 {
			var err error
			if following, err = v.Files(ctx, start.file.Index+len(blocks), filesPerStep); err != nil {
				return nil, err
			} else if len(following) == 0 {
				break
			}
		}
		blocks = append(blocks, v.block(ctx, row{&following[0], 0}, 0, rowsLeft, false))
	}
	return blocks, ctx.Err()
}

// block renders rows of one file. Where they cannot be read it says so in their place, and the rest of the page stands.
func (v *Renderer) block(ctx context.Context, at row, textOffset, limit int64, open bool) views.Block {
	place := driver.Place{View: v.View.Name, File: at.file.Index, Offset: at.offset, TextOffset: textOffset, Split: v.Split, Images: v.Images}
	rows, err := v.Reader.Rows(ctx, place, int(limit), v.Link)
	if err == nil {
		block := views.Block{File: *at.file, Offset: rows.Offset, End: rows.End, Heading: rows.Heading, Rows: rows.HTML, Expandable: rows.File.Expandable}
		if !open && rows.File.Fold != "" && at.file.Rows > 0 {
			block.End, block.Rows, block.Folded, block.Link = at.file.Rows, "", rows.File.Fold, Permalink(v.Link, at.file, 0)
		}
		return block
	}
	if v.noteOutage(err); ctx.Err() != nil {
		return views.Block{}
	}
	return views.Block{
		File: *at.file, Offset: at.offset, End: min(at.offset+limit, at.file.Rows),
		Heading: string(rowhtml.AppendHeading(nil, at.file, v.Link)), Failure: v.Explain(err),
	}
}

// noteOutage keeps a failure that will pass, which the page must not show as damage to a file.
func (v *Renderer) noteOutage(err error) {
	if errors.Is(err, model.ErrUnavailable) {
		v.Outage = err
	}
}

func (v *Renderer) pager(ctx context.Context, blocks []views.Block) (views.Pager, error) {
	first, last, totals := &blocks[0], &blocks[len(blocks)-1], v.View.Totals
	if v.Split {
		totals.Rows = totals.SplitRows
	}
	pager := views.Pager{Label: "Rows " + views.Range(first.File.FirstRow+first.Offset, last.File.FirstRow+last.End, totals.Rows)}
	if first.File.Index > 0 || first.Offset > 0 {
		pager.First = v.Link
		previous, err := v.pageBefore(ctx, row{&first.File, first.Offset})
		if err != nil {
			return pager, err
		}
		pager.Previous = v.turnTo(ctx, &first.File, previous)
	}
	next := row{&last.File, last.End}
	if next.offset >= next.file.Rows {
		files, err := v.Files(ctx, last.File.Index+1, 1)
		if len(files) == 0 {
			return pager, err
		}
		next = row{&files[0], 0}
	}
	pager.Next = v.turnTo(ctx, &last.File, next)
	lastFile, err := v.File(ctx, driver.Place{View: v.View.Name, File: totals.Files - 1})
	if err != nil {
		return pager, err
	}
	final, err := v.pageBefore(ctx, row{lastFile, max(lastFile.Rows, 1)})
	pager.Last = v.turnTo(ctx, &last.File, final)
	return pager, err
}

// pageBefore returns the start of the page that ends at end.
func (v *Renderer) pageBefore(ctx context.Context, end row) (row, error) {
	start := row{end.file, max(end.offset-page.MaxRows, 0)}
	rowsLeft := page.MaxRows - end.offset - fileCost
	if end.offset == 0 {
		rowsLeft = page.MaxRows
	}
	for to := end.file.Index; to > 0 && rowsLeft > 0; to -= filesPerStep {
		earlier, err := v.Files(ctx, max(to-filesPerStep, 0), min(to, filesPerStep))
		if err != nil {
			return start, err
		}
		for _, file := range slices.Backward(earlier) {
			start = row{&file, max(file.Rows-rowsLeft, 0)}
			if rowsLeft -= file.Rows + fileCost; rowsLeft <= 0 {
				break
			}
		}
	}
	return start, nil
}

// Permalink extends the link of a view to a row.
func Permalink(link string, file *diff.File, offset int64) string {
	link += "&path=" + url.QueryEscape(file.Path) + "&file=" + strconv.Itoa(file.Index)
	if offset > 0 {
		link += "&offset=" + strconv.FormatInt(offset, 10)
	}
	return link
}
