package hub

import (
	"context"
	"slices"
	"sync"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// LateCommits makes the changes of the commits that a view only lists.
type LateCommits struct {
	Pack func(context.Context, model.Commits) ([]archive.Extension, error)
	// Bare says that they have no contents.
	Bare bool
}

// ExpectCommits returns the work of storing a view's commits, which runs once and until ctx ends. A request that needs
// them starts it, or waits for it.
func (h *Hub) ExpectCommits(ctx context.Context, view model.StoredReview, late LateCommits) (work func() error) {
	work = sync.OnceValue(func() error { return h.keepLateCommits(ctx, view, late) })
	h.expectedCommits.Store(view.ID, work)
	return work
}

func (h *Hub) keepLateCommits(ctx context.Context, view model.StoredReview, late LateCommits) error {
	list, err := h.Commits(ctx, view)
	if err != nil || list.Total == 0 || list.IsWhole() {
		return err
	}
	title := "Commits of " + view.Blob
	if late.Bare {
		title += ", without contents"
	}
	if kept, err := h.store.LateCommits(ctx, view); err != nil || kept != nil && kept.Title == title {
		return err
	}
	changes, err := late.Pack(ctx, list)
	if err != nil {
		return err
	}
	spec := pack.Spec{Manifest: archive.Manifest{Title: title}, Views: []pack.ViewSpec{{}}, Extensions: changes}
	commits, lease, err := h.storeArchive(ctx, model.Publication{}, func(draft *blob.Draft) (pack.Result, error) {
		return h.pack(ctx, draft, model.Publication{}, spec)
	})
	if err != nil {
		return err
	}
	return h.releaseAfter(ctx, lease, h.store.KeepLateCommits(ctx, view, commits, lease))
}

// holderOfCommits returns the review whose archive has the changes of a review's commits: mostly, that review.
func (h *Hub) holderOfCommits(ctx context.Context, review model.StoredReview) (model.StoredReview, error) {
	if review.Room != "" {
		return review, nil
	}
	if expected, ok := h.expectedCommits.Load(review.ID); ok {
		if work, ok := expected.(func() error); ok {
			_ = work() // whoever expected them reports a failure, and they are then missing
		}
	}
	late, err := h.store.LateCommits(ctx, review)
	if late == nil {
		return review, err
	}
	return *late, nil
}

// WithCommits extends the archive of a review by the changes of its commits, if those are kept beside it.
func (h *Hub) WithCommits(
	ctx context.Context, review model.StoredReview, source driver.Source,
) (none driver.Source, err error) {
	holder, err := h.holderOfCommits(ctx, review)
	if err != nil || holder.ID == review.ID {
		return source, err
	}
	held, closer, err := h.Source(ctx, holder)
	if err != nil {
		return none, err
	}
	defer closer.Close()
	opened, err := archive.Open(held.Bytes, held.Size)
	if err != nil {
		return none, driver.Classify(err)
	}
	changes, err := pack.Extensions(opened)
	if err != nil {
		return none, driver.Classify(err)
	}
	return pack.Extend(source, changes...)
}

// countExtensions passes over commits, so that those of a change give way to the ones that it has now.
func countExtensions(opened *archive.Archive) int {
	return len(slices.DeleteFunc(opened.Extensions(), pack.IsOfCommits))
}
