package prerender

import (
	"context"
	"errors"
	"strings"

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

// row is a place in a view, counted in its layout.
type row struct {
	file       *diff.File
	offset     int64
	textOffset int64 // in a long line
}

// These are the directions of convert.
const toLayout, toUnified = false, true

// convert turns a unified offset into one of the view's layout, or back. One that cannot be read stays as it is, and
// its block says why.
func (r *Renderer) convert(ctx context.Context, at row, direction bool) int64 {
	if !r.Split || at.offset == 0 {
		return at.offset
	}
	place := driver.Position{View: r.View.Name, File: at.file.Index, Offset: at.offset, Split: direction}
	offset, err := r.Reader.Convert(ctx, place)
	if err != nil {
		r.noteFailure(err)
		return at.offset
	}
	return offset
}

// blocks renders one page from start, running on into the files that follow. A later part of a long line stands alone.
// With open, the first file shows its rows even if it would start folded.
func (r *Renderer) blocks(ctx context.Context, start row, rowsLeft int64, open bool) ([]views.Block, error) {
	if start.textOffset > 0 {
		return []views.Block{r.block(ctx, start, 1, true)}, nil
	}
	blocks := []views.Block{r.block(ctx, start, rowsLeft, open)}
	bytesLeft := maxPageBytes
	var following []diff.File
	for len(blocks) <= filesPerPage {
		last := &blocks[len(blocks)-1]
		bytesLeft -= len(last.Rows)
		rowsLeft -= fileCost
		if last.Folded == "" {
			rowsLeft -= last.End - last.Offset
		}
		if last.End < last.File.Rows || rowsLeft <= 0 || bytesLeft <= 0 {
			break
		}
		if len(following) == 0 {
			var err error
			if following, err = r.files(ctx, start.file.Index+len(blocks), filesPerStep); err != nil {
				return nil, err
			}
		}
		if len(following) == 0 {
			break
		}
		blocks = append(blocks, r.block(ctx, row{file: &following[0]}, rowsLeft, false))
		following = following[1:]
	}
	return blocks, ctx.Err()
}

// block renders rows of one file. Where they cannot be read it says so in their place, and the rest of the page stands.
func (r *Renderer) block(ctx context.Context, at row, limit int64, open bool) views.Block {
	place := driver.Position{
		View: r.View.Name, File: at.file.Index, Offset: at.offset, TextOffset: at.textOffset,
		Split: r.Split, Images: r.Images,
	}
	rows, err := r.Reader.Rows(ctx, place, int(limit), r.Link)
	if err != nil {
		r.noteFailure(err)
		if ctx.Err() != nil {
			return views.Block{}
		}
		return views.Block{
			File: *at.file, Offset: at.offset, End: min(at.offset+limit, at.file.Rows),
			Heading: string(rowhtml.AppendHeading(nil, at.file, r.Link)), Failure: r.Explain(err),
		}
	}
	block := views.Block{File: *at.file, Offset: rows.Offset, Heading: rows.Heading, Expandable: rows.File.Expandable}
	if open || rows.File.Fold == "" || at.file.Rows == 0 {
		block.End, block.Rows = rows.End, rows.HTML
		block.Illegible = isIllegible(rows.HTML)
	} else {
		block.End, block.Folded = at.file.Rows, rows.File.Fold
		block.Link = Permalink(r.Link, at.file.Path, at.file.Index, 0)
	}
	return block
}

func isIllegible(rows string) bool {
	isCut := strings.Contains(rows, `<a class="part"`)
	isUndecoded := strings.Contains(rows, `<span class="mark" title=`)
	return isCut || isUndecoded
}

// noteFailure also keeps a failure that will pass, which the page must not show as damage to a file.
func (r *Renderer) noteFailure(err error) {
	r.failed = true
	if errors.Is(err, model.ErrUnavailable) {
		r.Outage = err
	}
}

func sizeOf(blocks []views.Block) (size int) {
	for i := range blocks {
		size += len(blocks[i].Heading) + len(blocks[i].Rows)
	}
	return size
}
