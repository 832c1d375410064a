package hub

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

const (
	// maxCandidates bounds the archives that are opened to find the review of a file.
	maxCandidates = 200
	// comparedBytes is how much of a quoted line is compared, since pages and servers cut long ones differently.
	comparedBytes = 100
)

// ImportComments merges a file into a review as drafts of the caller's, wholly or not at all.
func (h *Hub) ImportComments(
	ctx context.Context, caller model.Caller, review model.StoredReview, file carry.File,
) (carry.Imported, error) {
	result := carry.Imported{Review: review.ID}
	if err := caller.Require(model.RoleComment); err != nil {
		return result, err
	}
	imports, err := h.importsOf(ctx, caller.Person(), review, file)
	if err != nil {
		return result, err
	}
	taken, err := h.store.Import(ctx, review.Room, imports)
	for i, in := range imports {
		switch {
		case in.Resolved == nil && taken[i]:
			result.Imported++
		case in.Resolved == nil:
			result.Skipped++
		case taken[i]:
			result.Resolved++
		}
	}
	return result, err
}

func (h *Hub) importsOf(
	ctx context.Context, by model.Person, review model.StoredReview, file carry.File,
) (imports []store.Import, err error) {
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return nil, err
	}
	source, closer, err := h.Source(ctx, review)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	reader := h.Driver.Open(source)
	views, err := carry.ViewsOf(ctx, reader)
	if err != nil {
		return nil, err
	}
	names := file.Review.Among(views)
	if names == nil || len(names) == 0 && file.Review.ID != "" && file.Review.ID != review.ID {
		return nil, wrongReview("these comments were written on another change than that of review %s", review.ID)
	}
	base := store.CommentAddition{By: by, Scope: turn.Scope(), Turn: turn.ID}
	for i, comment := range file.Comments {
		addition := base
		addition.By.Name = carry.Marked(comment.Author, "imported")
		addition.ReplyTo, addition.Body = comment.ReplyTo, comment.Body
		taken, err := h.anchorSaved(ctx, review, reader, comment, names)
		if refusal, ok := errors.AsType[*model.Error](err); ok && !errors.Is(err, model.ErrUnavailable) {
			return nil, model.Errorf(refusal.Code, "comment %d of the file: %s", i+1, refusal.Message)
		}
		if err = errors.Join(err, checkBody(&addition.Body)); err != nil {
			return nil, err
		}
		addition.Anchor, addition.Origin = taken, taken.Place.Location
		imports = append(imports, store.Import{
			CommentAddition: addition, Source: comment.ID, Revision: comment.Revision,
		})
	}
	for _, resolution := range file.Resolutions {
		addition := base
		addition.ReplyTo, addition.Resolved = resolution.Thread, &resolution.Resolved
		imports = append(imports, store.Import{
			CommentAddition: addition, Source: resolution.ID, Revision: resolution.Revision,
		})
	}
	return imports, nil
}

func wrongReview(format string, args ...any) error {
	return model.Errorf(model.CodeWrongReview, format+"; nothing was imported", args...)
}

// anchorImported also checks the quote, since a digest leaves out the middle of a large patch.
func anchorImported(
	ctx context.Context, reader *driver.Review, comment carry.SavedComment, views map[string]string,
) (anchor.Anchor, error) {
	var at model.Location
	if comment.Place != nil {
		at = comment.Place.Location
		at.View = views[at.View]
	}
	taken, _, err := anchor.Take(ctx, reader, at)
	if err != nil {
		return taken, err
	}
	saved := map[int64]string{}
	for _, line := range comment.Quote {
		saved[line.Line] = line.Text
	}
	for _, line := range taken.Quote {
		if text, ok := saved[line.Line]; ok && lineStart(text) != lineStart(line.Text) {
			return taken, wrongReview("line %d of %q is not the one that it quotes", line.Line, at.Path)
		}
	}
	return taken, nil
}

func lineStart(line string) string { return model.Fit(strings.TrimRight(line, "\r"), comparedBytes) }

// ReviewOf finds the review that a file is about: by its id, or else as the only one with its patches.
func (h *Hub) ReviewOf(
	ctx context.Context, caller model.Caller, subject carry.Subject,
) (none model.StoredReview, err error) {
	named, err := h.store.Review(ctx, caller, subject.ID)
	if !model.HasCode(err, model.CodeNotFound) {
		return named, err
	}
	var candidates, found []model.StoredReview
	if len(subject.Views) > 0 {
		if candidates, err = h.store.ReviewsSized(ctx, caller, subject.Views[0].Totals, maxCandidates); err != nil {
			return none, err
		}
	}
	var listed []string
	for _, candidate := range candidates {
		if h.hasPatches(ctx, candidate, subject) {
			found = append(found, candidate)
		}
	}
	// Reading one commit of a range must not make the review of that commit alone ambiguous.
	if own := slices.DeleteFunc(slices.Clone(found), model.StoredReview.IsDerived); len(own) > 0 {
		found = own
	}
	for _, candidate := range found {
		listed = append(listed, describeCandidate(candidate))
	}
	switch len(found) {
	case 0:
		return none, model.Errorf(model.CodeNotFound,
			"no review here has the change that these comments were written on; push or view it first")
	case 1:
		return found[0], nil
	}
	which := model.Fit(strings.Join(listed, ", "), maxNoteBytes)
	return none, model.Errorf(model.CodeAmbiguousReview,
		"%d reviews have this change, so name one: %s", len(found), which)
}

func describeCandidate(review model.StoredReview) string {
	if review.Room == "" {
		return review.ID + " (from quire view)"
	}
	return fmt.Sprintf("%s (in %s)", review.ID, review.Room)
}

// hasPatches passes over a review that cannot be read, which must not keep others from being found.
func (h *Hub) hasPatches(ctx context.Context, review model.StoredReview, subject carry.Subject) bool {
	var views []carry.ViewDigest
	source, closer, err := h.Source(ctx, review)
	if err == nil {
		defer closer.Close()
		views, err = carry.ViewsOf(ctx, h.Driver.Open(source))
	}
	h.report("read a review to match a comments file", err)
	return subject.Among(views) != nil
}
