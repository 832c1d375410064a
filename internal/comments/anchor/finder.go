package anchor

import (
	"cmp"
	"context"
	"path"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

const (
	// A huge file is searched in the block of this many lines where an anchor was, and in the blocks on both sides.
	linesPerBlock = 20_000
	// seekLines is about how many lines could be read for what it costs to get to the first.
	seekLines = 200
)

// A finder looks for anchors in one view of a review, and keeps what it has read of it.
type finder struct {
	view   driver.ViewSummary
	review *driver.Review
	// isWorkspace says that the view has everything since its base revision, but for the paths in leftOut.
	isWorkspace bool
	leftOut     model.LeftOut

	files map[string]*diff.File // nil for a path that it lacks
	// renamed has files by their previous paths, and grown those with added lines. list fills both.
	renamed map[string]*diff.File
	grown   []*diff.File
	// list also fills all, with at most maxMovedFiles, and namesakes, which has files by the last part of their path.
	all       []*diff.File
	namesakes map[string][]*diff.File
	keys      map[fileSide][]key
	current   cachedBlock
	movedInto []*fileLines
}

// A cachedBlock is what has been read around one block of one file.
type cachedBlock struct {
	file   int
	number int64
	sides  map[string]*fileLines
	// spent is what the reads of parts of it have cost, in lines.
	spent int64
}

func newFinder(review *driver.Review, view driver.ViewSummary) *finder {
	return &finder{view: view, review: review, files: map[string]*diff.File{}, keys: map[fileSide][]key{}}
}

func (f *finder) file(ctx context.Context, path string) (*diff.File, error) {
	if file, ok := f.files[path]; ok || path == "" {
		return file, nil
	}
	file, err := f.review.File(ctx, driver.Position{View: f.view.Name, Path: path})
	switch {
	case isMissing(err):
		f.files[path] = nil
	case err != nil:
		return nil, err
	default:
		f.files[path] = &file
	}
	return f.files[path], nil
}

// fileOf returns an anchor's file under whichever name it has here, or nil.
func (f *finder) fileOf(ctx context.Context, a *Anchor) (*diff.File, error) {
	if file, err := f.file(ctx, a.Place.Path); file != nil || err != nil {
		return file, err
	}
	if err := f.list(ctx); err != nil {
		return nil, err
	}
	if file := cmp.Or(f.renamed[a.Place.Path], f.renamed[a.PreviousPath]); file != nil || !f.mayBeRebased(a) {
		return file, nil
	}
	return f.renamedByBase(ctx, a)
}

func (f *finder) list(ctx context.Context) error {
	if f.renamed != nil {
		return nil
	}
	f.renamed, f.namesakes = map[string]*diff.File{}, map[string][]*diff.File{}
	for from := 0; from < f.view.Totals.Files; {
		list, err := f.review.Files(ctx, f.view.Name, from, f.view.Totals.Files)
		if err != nil || len(list.Files) == 0 {
			return err
		}
		for _, file := range list.Files {
			if file.Status == diff.Renamed && file.PreviousPath != "" {
				f.renamed[file.PreviousPath] = new(file)
			}
			if len(f.all) < maxMovedFiles {
				f.all = append(f.all, new(file))
			}
			if name := path.Base(file.Path); f.isWorkspace && len(f.namesakes[name]) <= maxMovedFiles {
				f.namesakes[name] = append(f.namesakes[name], new(file))
			}
			if file.Additions > 0 && len(f.grown) <= maxMovedFiles {
				f.grown = append(f.grown, new(file))
			}
		}
		from += len(list.Files)
	}
	return nil
}

// blockAt forgets the block before, since anchors come in order.
func (f *finder) blockAt(file *diff.File, line int64) *cachedBlock {
	if b := &f.current; b.sides == nil || b.file != file.Index || b.number != line/linesPerBlock {
		*b = cachedBlock{file: file.Index, number: line / linesPerBlock, sides: map[string]*fileLines{}}
	}
	return &f.current
}

// blockLines returns one side of a file, or as much of a huge one as lies around a line.
func (f *finder) blockLines(ctx context.Context, file *diff.File, side string, line int64) (*fileLines, error) {
	b := f.blockAt(file, line)
	var err error
	if b.sides[side] == nil {
		from, to := (b.number-1)*linesPerBlock, (b.number+2)*linesPerBlock
		b.sides[side], err = readLines(ctx, f.review, f.view.Name, *file, side, from, to)
	}
	return b.sides[side], err
}

// linesNear returns at least a span, some lines above it and its neighbours below. Once such reads have cost about as
// much as the whole block, the rest share that.
func (f *finder) linesNear(ctx context.Context, file *diff.File, side string, s span, above int64) (*fileLines, error) {
	b := f.blockAt(file, s.first)
	from, to := max(s.first-above, 1), s.last+neighbours+1
	if b.sides[side] != nil || b.spent >= linesPerBlock {
		if t, err := f.blockLines(ctx, file, side, s.first); err != nil || !t.full() {
			return t, err
		}
	}
	b.spent += seekLines + to - from
	return readLines(ctx, f.review, f.view.Name, *file, side, from, to)
}

// sameLines returns a place of another view of this review as this one has it, or nil. Only after sides correspond.
func (f *finder) sameLines(ctx context.Context, other *model.Place) (*model.Place, error) {
	file, err := f.file(ctx, other.Path)
	switch {
	case file == nil || other.Side == model.SideBefore:
		return nil, err
	case other.Line == 0:
		return filePlace(f.view.Name, *file), nil
	}
	s := span{first: other.Line, last: other.EndLine}
	t, err := f.linesNear(ctx, file, model.SideAfter, s, 0)
	if err != nil {
		return nil, err
	}
	return t.place(s), nil
}
