package anchor

import (
	"cmp"
	"context"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

const (
	// A huge file is searched in the block of this many lines where an anchor was, and in the blocks on both sides.
	blockLines = 20_000
	// glanceLines is about how many lines could be read for what it costs to get to the first.
	glanceLines = 200
)

// A view is one view of a review, with what one search has read of it.
type view struct {
	driver.View
	review *driver.Review

	files map[string]*diff.File // nil for a path that it lacks
	// renamed has files by their previous paths, and grown those with added lines. list fills both.
	renamed   map[string]*diff.File
	grown     []*diff.File
	current   block
	movedInto []*text
}

// A block is what has been read around one block of one file.
type block struct {
	file   int
	number int64
	texts  map[string]*text // by side
	// glanced is what the glances at it have cost, in lines.
	glanced int64
}

func (v *view) file(ctx context.Context, path string) (*diff.File, error) {
	if file, ok := v.files[path]; ok || path == "" {
		return file, nil
	}
	if v.files == nil {
		v.files = map[string]*diff.File{}
	}
	switch file, err := v.review.File(ctx, driver.Place{View: v.Name, Path: path}); {
	case isMissing(err):
		v.files[path] = nil
	case err != nil:
		return nil, err
	default:
		v.files[path] = &file
	}
	return v.files[path], nil
}

// fileOf returns an anchor's file under whichever name it has here, or nil.
func (v *view) fileOf(ctx context.Context, a *Anchor) (*diff.File, error) {
	if file, err := v.file(ctx, a.Place.Path); file != nil || err != nil {
		return file, err
	}
	if err := v.list(ctx); err != nil {
		return nil, err
	}
	return cmp.Or(v.renamed[a.Place.Path], v.renamed[a.PreviousPath]), nil
}

func (v *view) list(ctx context.Context) error {
	if v.renamed != nil {
		return nil
	}
	v.renamed = map[string]*diff.File{}
	for from := 0; from < v.Totals.Files; {
		list, err := v.review.Files(ctx, v.Name, from, v.Totals.Files)
		if err != nil || len(list.Files) == 0 {
			return err
		}
		for _, file := range list.Files {
			if file.Status == diff.Renamed && file.PreviousPath != "" {
				v.renamed[file.PreviousPath] = new(file)
			}
			if file.Additions > 0 && len(v.grown) <= maxMovedFiles {
				v.grown = append(v.grown, new(file))
			}
		}
		from += len(list.Files)
	}
	return nil
}

// blockAt forgets the block before, since anchors come in order.
func (v *view) blockAt(file *diff.File, line int64) *block {
	if b := &v.current; b.texts == nil || b.file != file.Index || b.number != line/blockLines {
		*b = block{file: file.Index, number: line / blockLines, texts: map[string]*text{}}
	}
	return &v.current
}

// text returns one side of a file, or as much of a huge one as lies around a line.
func (v *view) text(ctx context.Context, file *diff.File, side string, line int64) (t *text, err error) {
	b := v.blockAt(file, line)
	if b.texts[side] == nil {
		b.texts[side], err = readText(ctx, v.review, v.Name, *file, side, (b.number-1)*blockLines, (b.number+2)*blockLines)
	}
	return b.texts[side], err
}

// glance returns at least a span, some lines above it and its neighbours below. Once glances have cost about as much as
// the block's text, the rest share that.
func (v *view) glance(ctx context.Context, file *diff.File, side string, s span, above int64) (*text, error) {
	b, from, to := v.blockAt(file, s.first), max(s.first-above, 1), s.last+neighbours+1
	if b.texts[side] != nil || b.glanced >= blockLines {
		if t, err := v.text(ctx, file, side, s.first); err != nil || !t.full() {
			return t, err
		}
	}
	b.glanced += glanceLines + to - from
	return readText(ctx, v.review, v.Name, *file, side, from, to)
}

// sameLines returns a place of another view of this review as this one has it, or nil. Only after sides correspond.
func (v *view) sameLines(ctx context.Context, other *model.Place) (*model.Place, error) {
	file, err := v.file(ctx, other.Path)
	switch {
	case file == nil || other.Side == model.SideBefore:
		return nil, err
	case other.Line == 0:
		return filePlace(v.Name, *file), nil
	}
	s := span{other.Line, other.EndLine}
	t, err := v.glance(ctx, file, model.SideAfter, s, 0)
	if err != nil {
		return nil, err
	}
	return t.place(s), nil
}
