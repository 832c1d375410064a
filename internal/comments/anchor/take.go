package anchor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

const (
	maxLines       = 500
	maxQuotedBytes = 1000 // of one line
	maxLineNumber  = 1 << 40
)

// Take checks a location and quotes its lines. The place is the location with its defaults filled in, and its rows.
func Take(ctx context.Context, review *driver.Review, at model.Location) (Anchor, model.Place, error) {
	a, err := take(ctx, review, at)
	if isMissing(err) {
		err = model.BadRequest("%s", err)
	}
	return a, a.Place, err
}

func isMissing(err error) bool {
	refusal, ok := errors.AsType[*driver.Error](err)
	return ok && refusal.Code == "not_found"
}

func take(ctx context.Context, review *driver.Review, at model.Location) (a Anchor, err error) {
	if err := check(at); err != nil {
		return a, err
	}
	description, err := review.Describe(ctx)
	if err != nil {
		return a, err
	}
	view, err := description.View(at.View)
	if err != nil {
		return a, err
	}
	a.Source, a.Place.View = review.Key(), view.Name
	if at.Path == "" && at.File == nil {
		return a, nil
	}
	file, err := fileAt(ctx, review, view.Name, at)
	if err != nil {
		return a, err
	}
	a.Place, a.Deleted = *filePlace(view.Name, file), file.Status == diff.Deleted
	if file.Status == diff.Renamed {
		a.PreviousPath = file.PreviousPath
	}
	if at.Line > 0 {
		side := cmp.Or(at.Side, map[bool]string{false: model.SideAfter, true: model.SideBefore}[a.Deleted])
		if err := a.quote(ctx, review, file, side, span{at.Line, max(at.Line, at.EndLine)}); err != nil {
			return Anchor{}, err
		}
	}
	if workspace, ok := workspaceOf(description); ok {
		err = a.noteBase(ctx, review, workspace)
	}
	return a, err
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
	case at.EndLine-at.Line >= maxLines:
		return model.BadRequest("a comment covers at most %d lines, not %d; comment on the whole file instead", maxLines, at.EndLine-at.Line+1)
	}
	return nil
}

func fileAt(ctx context.Context, review *driver.Review, view string, at model.Location) (diff.File, error) {
	if at.File == nil {
		return review.File(ctx, driver.Place{View: view, Path: at.Path})
	}
	file, err := review.File(ctx, driver.Place{View: view, File: *at.File})
	if err == nil && at.Path != "" && at.Path != file.Path {
		err = model.BadRequest("file %d is %q, not %q", *at.File, file.Path, at.Path)
	}
	return file, err
}

func (a *Anchor) quote(ctx context.Context, review *driver.Review, file diff.File, side string, s span) (err error) {
	var t *text
	for _, margin := range []int64{reach, neighbours, 0} {
		if t, err = readText(ctx, review, a.Place.View, file, side, s.first-margin, s.last+margin+1); err != nil {
			return err
		}
		if !t.full() || t.lines[s.last+neighbours] != nil {
			break
		}
	}
	for _, number := range []int64{s.first, s.last} {
		if t.lines[number] == nil {
			return model.BadRequest("line %d of %q, on the %s side, is neither in this change nor in its stored contents", number, file.Path, side)
		}
	}
	for number := s.first; number <= s.last; number++ {
		if line := t.lines[number]; line != nil {
			a.Quote = append(a.Quote, model.QuotedLine{Line: number, Kind: line.Kind, Text: quoted(line)})
		}
	}
	a.Place, a.Pattern = *t.place(s), newPattern(t, s, a.Quote)
	return nil
}

func quoted(line *driver.Line) string {
	text := strings.TrimSuffix(line.Text, "\r")
	if len(text) <= maxQuotedBytes {
		return text
	}
	start := strings.ToValidUTF8(text[:maxQuotedBytes], "")
	return fmt.Sprintf("%s… [%d more bytes]", start, max(line.Size, int64(len(text)))-int64(len(start)))
}

func workspaceOf(description driver.Description) (driver.View, bool) {
	view, err := description.View(archive.Workspace)
	return view, err == nil && view.State == archive.StateReady
}

// noteBase sets Base. The after side is the same in every view of a review, so the workspace has the same line numbers.
func (a *Anchor) noteBase(ctx context.Context, review *driver.Review, workspace driver.View) error {
	if a.Place.Side == model.SideBefore {
		return nil
	}
	file, err := review.File(ctx, driver.Place{View: workspace.Name, Path: a.Place.Path})
	if isMissing(err) {
		return nil
	} else if err != nil {
		return err
	}
	t, err := readText(ctx, review, workspace.Name, file, model.SideAfter, a.Place.Line, a.Place.EndLine+1)
	if err == nil && (file.Status == diff.Added || t.has(diff.KindAdded, a.span())) {
		a.Base = workspace.BaseRevision
	}
	return err
}

func (a *Anchor) span() span { return span{a.Place.Line, a.Place.EndLine} }
