package hub

import (
	"context"
	"strings"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// rangeOf returns the range that a review shows one commit of, and any other review itself.
func (h *Hub) rangeOf(ctx context.Context, review model.StoredReview) (model.StoredReview, error) {
	if commit, err := h.CommitOf(ctx, review); commit == "" {
		return review, err
	}
	return h.store.Turn(ctx, review)
}

// findAnchors is anchor.Find in a review. A commit places only lines that stand in it: those that it lacks may be a
// later commit's, so it cannot call them outdated.
func (h *Hub) findAnchors(
	ctx context.Context, review model.StoredReview, reader *driver.Review, view string, anchors []anchor.Anchor,
) ([]anchor.Result, error) {
	results, err := anchor.Find(ctx, reader, view, anchors)
	if err != nil {
		return nil, err
	}
	commit, err := h.CommitOf(ctx, review)
	for i := range results {
		if commit != "" && results[i].Outdated {
			results[i] = anchor.Result{}
		}
	}
	return results, err
}

// anchorSaved is anchorImported, also for a comment that an offline page took on one commit of the review.
func (h *Hub) anchorSaved(
	ctx context.Context, review model.StoredReview, reader *driver.Review, comment carry.SavedComment,
	views map[string]string,
) (taken anchor.Anchor, err error) {
	if comment.Place != nil && pack.IsCommit(comment.Place.View) {
		view := comment.Place.View
		if review, err = h.Commit(ctx, review, strings.TrimPrefix(view, pack.CommitPrefix)); err != nil {
			return taken, err
		}
		source, closer, err := h.Source(ctx, review)
		if err != nil {
			return taken, err
		}
		defer closer.Close()
		reader, views = h.Driver.Open(source), map[string]string{view: archive.Contribution}
	}
	if taken, err = anchorImported(ctx, reader, comment, views); err != nil {
		return taken, err
	}
	taken.Commit, err = h.CommitOf(ctx, review)
	return taken, err
}
