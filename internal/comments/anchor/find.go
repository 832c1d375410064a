package anchor

import (
	"cmp"
	"context"
	"slices"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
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
	shown, workspace := &view{View: info, review: review}, (*view)(nil)
	if other, ok := workspaceOf(description); ok && other.Name != info.Name {
		workspace = &view{View: other, review: review}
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
		if results[i], err = find(ctx, &anchors[i], shown, workspace); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (r Result) stands() bool { return r.Place != nil && !r.Outdated }

// find asks the workspace what the turns before this one did, where the shown view does not have the lines.
func find(ctx context.Context, a *Anchor, shown, workspace *view) (Result, error) {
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
	return slices.ContainsFunc(a.Quote, func(line model.QuotedLine) bool { return line.Kind == diff.KindDeleted.String() })
}

func (v *view) follow(ctx context.Context, a *Anchor) (Result, error) {
	if known, ok := a.Known(v.review.Key(), v.Name); ok {
		return known, nil
	}
	if a.Source == v.review.Key() && a.Place.Side == model.SideAfter {
		place, err := v.sameLines(ctx, &a.Place)
		return Result{Place: place}, err
	}
	file, err := v.fileOf(ctx, a)
	switch {
	case err != nil:
		return Result{}, err
	case file == nil && v.isBackAt(a.Base):
		return v.orMoved(ctx, a, nil, Result{Outdated: true}, false)
	case file == nil:
		return Result{}, nil
	case a.Place.Line == 0:
		return Result{filePlace(v.Name, *file), file.Status == diff.Deleted && !a.Deleted}, nil
	case a.onDeletedLines():
		return v.followDeleted(ctx, a, file)
	}
	return v.followStanding(ctx, a, file)
}

// isBackAt reports whether a file that the view does not list is as in a base revision.
func (v *view) isBackAt(base string) bool {
	return v.Name == archive.Workspace && base != "" && base == v.BaseRevision && !v.Truncated && !v.PreviewOnly && v.HiddenFiles == 0
}

// followDeleted looks for lines that a change removed: among the old lines, or restored. They cannot be outdated.
func (v *view) followDeleted(ctx context.Context, a *Anchor, file *diff.File) (Result, error) {
	for _, side := range []string{model.SideBefore, model.SideAfter} {
		if place, err := v.search(ctx, a, file, side); place != nil || err != nil {
			return Result{Place: place}, err
		}
	}
	return Result{}, nil
}

// search returns the place of the lines on one side of a file, or nil. Most have not moved, which takes few lines to tell.
func (v *view) search(ctx context.Context, a *Anchor, file *diff.File, side string) (*model.Place, error) {
	p, was := &a.Pattern, a.span()
	t, err := v.glance(ctx, file, side, was, neighbours)
	if err == nil && p.intact(t, was) && !p.standsOut(t, was) {
		t, err = v.glance(ctx, file, side, was, reach)
	}
	if err != nil {
		return nil, err
	}
	if p.undisturbed(t, was) {
		return t.place(was), nil
	}
	if t, err = v.text(ctx, file, side, was.first); err != nil {
		return nil, err
	}
	if s, ok := p.match(t, was.first); ok {
		return t.place(s), nil
	}
	return nil, nil
}

func (v *view) followStanding(ctx context.Context, a *Anchor, file *diff.File) (Result, error) {
	if place, err := v.search(ctx, a, file, model.SideAfter); place != nil || err != nil {
		return Result{Place: place}, err
	}
	after, err := v.text(ctx, file, model.SideAfter, a.Place.Line)
	if err != nil {
		return Result{}, err
	}
	slot, framed := a.Pattern.slot(after)
	if framed && !slot.empty() {
		return v.orMoved(ctx, a, file, Result{after.place(slot.span), true}, true)
	}
	before, err := v.text(ctx, file, model.SideBefore, a.Place.Line)
	if err != nil {
		return Result{}, err
	}
	gone := Result{Outdated: true}
	switch s, ok := a.Pattern.match(before, a.Place.Line); {
	case ok && before.has(diff.KindDeleted, s):
		gone.Place = before.place(s)
	case framed:
		gone.Place = cmp.Or(after.place(span{slot.first, slot.first}), after.place(span{slot.last, slot.last}))
	case file.Status == diff.Deleted:
		gone.Place = filePlace(v.Name, *file)
	case !after.whole: // they may stand where the archive has no lines
		return Result{}, nil
	}
	return v.orMoved(ctx, a, file, gone, false)
}
