package anchor

import (
	"context"
	"errors"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/engine"
)

const maxLineNumber = 1 << 40

// Take checks a location and quotes its lines. The place is the location with its defaults filled in, and its rows.
func Take(ctx context.Context, review *driver.Review, at model.Location) (Anchor, model.Place, error) {
	var a Anchor
	err := a.take(ctx, review, at)
	if isMissing(err) {
		err = model.BadRequest("%s", err)
	}
	return a, a.Place, err
}

func isMissing(err error) bool {
	refusal, ok := errors.AsType[*driver.Error](err)
	return ok && refusal.Code == "not_found"
}

func (a *Anchor) take(ctx context.Context, review *driver.Review, at model.Location) error {
	if err := check(at); err != nil {
		return err
	}
	description, err := review.Describe(ctx)
	if err != nil {
		return err
	}
	view, err := description.View(at.View)
	if err != nil {
		return err
	}
	a.Source = review.Key()
	a.Place.View = view.Name
	a.TakenOn = description.Views[len(description.Views)-1].BaseRevision
	if at.Path == "" && at.File == nil {
		return nil
	}
	file, err := fileAt(ctx, review, view.Name, at)
	if err != nil {
		return err
	}
	a.Place = *filePlace(view.Name, file)
	a.Deleted = file.Status == diff.Deleted
	if file.Status == diff.Renamed {
		a.PreviousPath = file.PreviousPath
	}
	if at.Line > 0 {
		if err := a.takeLines(ctx, review, file, at); err != nil {
			return err
		}
	}
	if workspace, ok := workspaceOf(description); ok {
		return a.noteWorkspace(ctx, newFinder(review, workspace))
	}
	if at.Line == 0 && !a.Deleted {
		a.Sample, err = newFinder(review, view).sampleOf(ctx, file)
	}
	return err
}

func check(at model.Location) error {
	switch {
	case at.Side != "" && at.Side != model.SideBefore && at.Side != model.SideAfter:
		return model.BadRequest("side must be %q or %q, not %q", model.SideBefore, model.SideAfter, at.Side)
	case at.File != nil && *at.File < 0:
		return model.BadRequest("file is a position from 0, not %d", *at.File)
	case at.Line < 0 || at.EndLine < 0 || at.Line > maxLineNumber:
		return model.BadRequest("line and end_line must be line numbers, from 1")
	case at.Line == 0 && at.EndLine > 0:
		return model.BadRequest("end_line needs a line")
	case at.Line > 0 && at.Path == "" && at.File == nil:
		return model.BadRequest("a comment on a line needs a path")
	case at.EndLine > 0 && at.EndLine < at.Line:
		return model.BadRequest("the range is reversed: end_line %d comes before line %d", at.EndLine, at.Line)
	}
	if err := engine.CheckQuote(at.Line, at.EndLine); err != nil {
		return model.BadRequest("%s", err)
	}
	return nil
}

func fileAt(ctx context.Context, review *driver.Review, view string, at model.Location) (diff.File, error) {
	if at.File == nil {
		return review.File(ctx, driver.Position{View: view, Path: at.Path})
	}
	file, err := review.File(ctx, driver.Position{View: view, File: *at.File})
	if err == nil && at.Path != "" && at.Path != file.Path {
		err = model.BadRequest("file %d is %q, not %q", *at.File, file.Path, at.Path)
	}
	return file, err
}

func sideOf(at model.Location, file diff.File) string {
	switch {
	case at.Side != "":
		return at.Side
	case file.Status == diff.Deleted:
		return model.SideBefore
	}
	return model.SideAfter
}

func (a *Anchor) takeLines(ctx context.Context, review *driver.Review, file diff.File, at model.Location) (err error) {
	side := sideOf(at, file)
	s := span{first: at.Line, last: max(at.Line, at.EndLine)}
	var t *fileLines
	for _, margin := range []int64{reach, neighbours, 0} {
		t, err = readLines(ctx, review, a.Place.View, file, side, s.first-margin, s.last+margin+1)
		if err != nil {
			return err
		}
		if !t.full() || t.lines[s.last+neighbours] != nil {
			break
		}
	}
	for _, number := range []int64{s.first, s.last} {
		if t.lines[number] == nil {
			const words = "line %d of %q, on the %s side, is neither in this change nor in its stored contents"
			return model.BadRequest(words, number, file.Path, side)
		}
	}
	for number := s.first; number <= s.last; number++ {
		if line := t.lines[number]; line != nil {
			text := engine.QuoteLine(line.Text, line.Size)
			a.Quote = append(a.Quote, model.QuotedLine{Line: number, Kind: line.Kind, Text: text})
		}
	}
	a.Place = *t.place(s)
	a.Pattern = newPattern(t, s, a.Quote)
	return nil
}

// workspaceOf returns the view that has everything since a base revision, as the only view of a range does.
func workspaceOf(description driver.Description) (driver.ViewSummary, bool) {
	view := description.Views[len(description.Views)-1]
	fromGit := len(description.Views) == 1 && view.Name == archive.Contribution && view.BaseRevision != ""
	return view, view.State == archive.StateReady && (view.Name == archive.Workspace || fromGit)
}

// noteWorkspace records how the place stands to the base revision. Every view of a review has the same after side, so
// the workspace has the same line numbers.
func (a *Anchor) noteWorkspace(ctx context.Context, workspace *finder) error {
	file, err := workspace.file(ctx, a.Place.Path)
	if file == nil {
		return err
	}
	if err := a.noteFile(ctx, workspace, *file); err != nil || a.Place.Side == model.SideBefore {
		return err
	}
	if file.Status == diff.Renamed {
		a.PreviousPath = file.PreviousPath // later workspaces name this one, whatever the turn called it
	}
	if a.Place.Line == 0 {
		if file.Status == diff.Added || file.Status == diff.Renamed {
			a.Base = workspace.view.BaseRevision
		}
		a.Sample, err = workspace.sampleOf(ctx, *file)
		return err
	}
	s := a.span()
	t, err := readLines(ctx, workspace.review, workspace.view.Name, *file, model.SideAfter, s.first, s.last+1)
	if err == nil && (file.Status == diff.Added || t.has(diff.KindAdded, s)) {
		a.Base = workspace.view.BaseRevision
	}
	return err
}

func (a *Anchor) span() span { return span{first: a.Place.Line, last: a.Place.EndLine} }
