package anchor

import (
	"cmp"
	"context"
	"slices"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

// Find places anchors in one view of their own review or of a later one. Those of one file share what is read of it.
func Find(ctx context.Context, review *driver.Review, viewName string, anchors []Anchor) ([]Result, error) {
	description, err := review.Describe(ctx)
	if err != nil {
		return nil, err
	}
	info, err := description.View(viewName)
	if err != nil {
		return nil, err
	}
	shown := newFinder(review, info)
	var workspace *finder
	if other, ok := workspaceOf(description); ok && other.Name == info.Name {
		shown.isWorkspace = true
	} else if ok {
		workspace = newFinder(review, other)
		workspace.isWorkspace = true
	}
	if slices.Contains(description.Extensions, model.LeftOutExtension) {
		leftOut, err := review.Extension(ctx, model.LeftOutExtension)
		if err != nil {
			return nil, err
		}
		shown.leftOut = model.ParseLeftOut(leftOut)
	}
	order := make([]int, len(anchors))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &anchors[i].Place, &anchors[j].Place
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	results := make([]Result, len(anchors))
	for _, i := range order {
		results[i], err = find(ctx, &anchors[i], shown, workspace)
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (r Result) stands() bool { return r.Place != nil && !r.Outdated }

// find asks the workspace what the turns before this one did, where the shown view does not have the lines.
func find(ctx context.Context, a *Anchor, shown, workspace *finder) (Result, error) {
	own, err := shown.follow(ctx, a)
	if err != nil || own.stands() || workspace == nil || a.Place.Path == "" || a.onDeletedLines() {
		return own, err
	}
	overall, err := workspace.follow(ctx, a)
	if err != nil || own.Outdated && !overall.stands() {
		return own, err
	}
	if overall.Place != nil {
		overall.Place, err = shown.sameLines(ctx, overall.Place)
	}
	return overall, err
}

func (a *Anchor) onDeletedLines() bool {
	isDeleted := func(line model.QuotedLine) bool { return line.Kind == diff.KindDeleted.String() }
	return slices.ContainsFunc(a.Quote, isDeleted)
}

func (f *finder) follow(ctx context.Context, a *Anchor) (Result, error) {
	if known, ok := a.Known(f.review.Key(), f.view.Name); ok {
		return known, nil
	}
	if a.Source == f.review.Key() && a.Place.Side == model.SideAfter {
		place, err := f.sameLines(ctx, &a.Place)
		return Result{Place: place}, err
	}
	if f.leftOut.Has(a.Place.Path) {
		return Result{}, nil
	}
	file, err := f.fileOf(ctx, a)
	switch {
	case err != nil:
		return Result{}, err
	case file == nil && f.isBackAt(a.Base) && a.Place.Line == 0:
		return f.orRenamed(ctx, a, Result{Outdated: true})
	case file == nil && f.isBackAt(a.Base):
		return f.orMoved(ctx, a, nil, Result{Outdated: true}, false)
	case file == nil:
		return Result{}, nil
	case a.Place.Line == 0 && file.Status == diff.Deleted && !a.Deleted:
		return f.orRenamed(ctx, a, Result{Place: filePlace(f.view.Name, *file), Outdated: true})
	case a.Place.Line == 0:
		return Result{Place: filePlace(f.view.Name, *file)}, nil
	case a.onDeletedLines():
		return f.followDeleted(ctx, a, file)
	}
	return f.followStanding(ctx, a, file)
}

// isBackAt reports whether a file that the view does not list is as in a base revision.
func (f *finder) isBackAt(base string) bool {
	listsAll := !f.view.Truncated && !f.view.PreviewOnly && f.view.HiddenFiles == 0
	return listsAll && f.isWorkspace && base != "" && base == f.view.BaseRevision
}

// followDeleted looks for lines that a change removed: among the old lines, or restored. They cannot be outdated.
func (f *finder) followDeleted(ctx context.Context, a *Anchor, file *diff.File) (Result, error) {
	for _, side := range []string{model.SideBefore, model.SideAfter} {
		if place, err := f.search(ctx, a, file, side); place != nil || err != nil {
			return Result{Place: place}, err
		}
	}
	return Result{}, nil
}

// search returns the place of the lines on one side of a file, or nil. Most have not moved, which few lines can tell.
func (f *finder) search(ctx context.Context, a *Anchor, file *diff.File, side string) (*model.Place, error) {
	p, was := &a.Pattern, a.span()
	t, err := f.linesNear(ctx, file, side, was, neighbours)
	if err == nil && p.intact(t, was) && !p.standsOut(t, was) {
		t, err = f.linesNear(ctx, file, side, was, reach)
	}
	if err != nil {
		return nil, err
	}
	if p.undisturbed(t, was) {
		return t.place(was), nil
	}
	t, err = f.blockLines(ctx, file, side, was.first)
	if err != nil {
		return nil, err
	}
	if s, ok := p.match(t, was.first); ok {
		return t.place(s), nil
	}
	return nil, nil
}

func (f *finder) followStanding(ctx context.Context, a *Anchor, file *diff.File) (Result, error) {
	if place, err := f.search(ctx, a, file, model.SideAfter); place != nil || err != nil {
		return Result{Place: place}, err
	}
	after, err := f.blockLines(ctx, file, model.SideAfter, a.Place.Line)
	if err != nil {
		return Result{}, err
	}
	slot, framed := a.Pattern.slot(after)
	if framed && !slot.empty() {
		return f.orMoved(ctx, a, file, Result{Place: after.place(slot.span), Outdated: true}, true)
	}
	before, err := f.blockLines(ctx, file, model.SideBefore, a.Place.Line)
	if err != nil {
		return Result{}, err
	}
	gone := Result{Outdated: true}
	s, matched := a.Pattern.match(before, a.Place.Line)
	switch {
	case matched && before.has(diff.KindDeleted, s):
		gone.Place = before.place(s)
	case framed:
		below := after.place(span{first: slot.first, last: slot.first})
		above := after.place(span{first: slot.last, last: slot.last})
		gone.Place = cmp.Or(below, above)
	case file.Status == diff.Deleted:
		gone.Place = filePlace(f.view.Name, *file)
	case !after.whole: // they may stand where the archive has no lines
		return Result{}, nil
	}
	return f.orMoved(ctx, a, file, gone, false)
}
