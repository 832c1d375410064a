package hub

import (
	"context"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/ingest/since"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// comparisonMethod changes with the way in which comparisons are made.
const comparisonMethod = "3:since"

// Since returns a review of what changed from an earlier turn or revision, which the caller names, to a later one.
func (h *Hub) Since(
	ctx context.Context, caller model.Caller, id string, to model.StoredReview,
) (none model.StoredReview, err error) {
	from, err := h.Review(ctx, caller, model.FitName(id))
	if err != nil {
		return none, err
	}
	for _, turn := range []model.StoredReview{from, to} {
		if err := model.CheckContents(turn.Status); err != nil {
			return none, err
		}
	}
	if from.IsDerived() || to.IsDerived() || from.Scope().Key() != to.Scope().Key() || from.Sequence > to.Sequence {
		return none, model.BadRequest(
			"since must name an earlier turn of the same room, agent and repository, or revision of the same series")
	}
	obstacle := since.Obstacle(archive.View(from.Workspace().ViewInfo), archive.View(to.Workspace().ViewInfo))
	if obstacle != "" {
		const refusal = "there is no single diff since then, because %s"
		return none, model.Errorf(model.CodeNotComparable, refusal, obstacle)
	}
	return h.derive(
		ctx,
		comparisonMethod+":"+model.Hash(from.Blob+to.Blob), // a revision that is run again may get another archive
		[]model.StoredReview{from, to},
		func(draft *blob.Draft) (pack.Result, error) {
			return h.writeComparison(ctx, draft, from, to)
		},
	)
}

func (h *Hub) writeComparison(
	ctx context.Context, draft *blob.Draft, turns ...model.StoredReview,
) (result pack.Result, err error) {
	var archives []*archive.Archive
	for _, turn := range turns {
		source, closer, err := h.Source(ctx, turn)
		if err != nil {
			return result, err
		}
		defer closer.Close()
		opened, err := archive.Open(source.Bytes, source.Size)
		if err != nil {
			return result, err
		}
		archives = append(archives, opened)
	}
	patch, err := blob.NewDraft(h.Scratch)
	if err != nil {
		return result, err
	}
	defer patch.Discard()
	review, err := since.Compare(ctx, archives[0], archives[1], patch)
	if err != nil {
		return result, err
	}
	review.Views[0].Patch = patch.Content()
	return h.pack(ctx, draft, model.Publication{}, review)
}
