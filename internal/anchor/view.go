package anchor

import (
	"cmp"
	"context"

	"github.com/quire-review/quire/internal/api"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/diff"
)

// A huge file is searched in the block of this many lines where an anchor was, and in the blocks on both sides.
const blockLines = 20_000

// A view is one view of a review, with what one search has read of it.
type view struct {
	driver.View
	review *driver.Review

	files map[string]*diff.File // nil for a path that it lacks
	// renamed has files by their previous paths, and grown those with added lines. list fills both.
	renamed map[string]*diff.File
	grown   []*diff.File
	// texts are of one block of one file, by side.
	texts     map[string]*text
	textsOf   [2]int64
	movedInto []*text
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

// text returns one side of a file, or as much of a huge one as lies around a line.
func (v *view) text(ctx context.Context, file *diff.File, side string, line int64) (t *text, err error) {
	block := line / blockLines
	if of := [2]int64{int64(file.Index), block}; v.texts == nil || v.textsOf != of {
		v.texts, v.textsOf = map[string]*text{}, of
	}
	if v.texts[side] == nil {
		v.texts[side], err = readText(ctx, v.review, v.Name, *file, side, (block-1)*blockLines, (block+2)*blockLines)
	}
	return v.texts[side], err
}

// sameLines returns a place of another view of this review as this one has it, or nil. Only after sides correspond.
func (v *view) sameLines(ctx context.Context, other *api.Place) (*api.Place, error) {
	file, err := v.file(ctx, other.Path)
	switch {
	case file == nil || other.Side == api.SideBefore:
		return nil, err
	case other.Line == 0:
		return filePlace(v.Name, *file), nil
	}
	t, err := v.text(ctx, file, api.SideAfter, other.Line)
	if err != nil {
		return nil, err
	}
	return t.place(span{other.Line, other.EndLine}), nil
}
