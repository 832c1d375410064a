package hub

import (
	"context"
	"errors"
	"strings"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

// commitMethod starts the name under which a commit is derived. Its id follows, and the archive that it came from.
const commitMethod = "1:commit:"

// Commits returns the commits that a review lists, which may be none.
func (h *Hub) Commits(ctx context.Context, review model.StoredReview) (model.Commits, error) {
	source, closer, err := h.Source(ctx, review)
	if err != nil {
		return model.Commits{}, err
	}
	defer closer.Close()
	return pack.Commits(source)
}

// Commit returns a review of the commit of a range whose id starts with some digits. It is checked and stored on first
// use, and its comments are the range's.
func (h *Hub) Commit(
	ctx context.Context, review model.StoredReview, digits string,
) (none model.StoredReview, err error) {
	list, err := h.Commits(ctx, review)
	if err != nil {
		return none, err
	}
	at, err := list.Find(digits)
	if err != nil || list.IsWhole() {
		return review, err
	}
	id := list.Commits[at].ID
	holder, err := h.holderOfCommits(ctx, review)
	if err != nil {
		return none, err
	}
	name := commitMethod + id + ":" + holder.Blob
	return h.derive(ctx, name, []model.StoredReview{review}, func(draft *blob.Draft) (pack.Result, error) {
		return h.writeCommit(ctx, draft, holder, id)
	})
}

func (h *Hub) writeCommit(
	ctx context.Context, draft *blob.Draft, holder model.StoredReview, id string,
) (none pack.Result, err error) {
	source, closer, err := h.Source(ctx, holder)
	if err != nil {
		return none, err
	}
	defer closer.Close()
	packed, err := pack.CommitArchive(source, id)
	if errors.Is(err, diff.ErrNotFound) {
		return none, model.Errorf(model.CodeNotFound, "this review lists commit %s but does not hold its change; "+
			"open the range with quire again", model.ShortCommit(id))
	}
	if err != nil {
		return none, driver.Classify(err)
	}
	if _, err := draft.Write(packed); err != nil {
		return none, err
	}
	return pack.CheckCommit(ctx, h.Driver, packed, h.MaxPatchBytes)
}

// CommitOf returns the id of the commit that a review from Commit shows, and "" for any other review.
func (h *Hub) CommitOf(ctx context.Context, review model.StoredReview) (string, error) {
	name, err := h.store.DerivationName(ctx, review)
	rest, isCommit := strings.CutPrefix(name, commitMethod)
	if !isCommit {
		return "", err
	}
	id, _, _ := strings.Cut(rest, ":")
	return id, nil
}
