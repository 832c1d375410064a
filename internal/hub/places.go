package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// placesAtOnce is how many threads are found before their places are kept, so that a request that gives up has still
// helped the next.
const placesAtOnce = 200

// An unplacedThread has yet to be placed.
type unplacedThread struct {
	*model.Thread
	anchor anchor.Anchor
}

// place returns threads as one view of a review shows them, without their comments. A purged review places none.
func (h *Hub) place(
	ctx context.Context, review model.StoredReview, view string, threads []store.ThreadHead,
) ([]model.Thread, error) {
	totals, err := viewOf(review, view)
	if err != nil {
		return nil, err
	}
	view = totals.Name
	placed := make([]model.Thread, len(threads))
	var sought []unplacedThread
	for i, thread := range threads {
		a, err := anchorOf(thread)
		if err != nil {
			return nil, err
		}
		placed[i] = model.Thread{
			ID: thread.ID, Review: thread.Review, Origin: thread.Origin, Resolved: thread.Resolved, Quote: a.Quote,
			Commit: a.Commit,
		}
		if review.Status != model.StatusReady {
			continue
		}
		if known, ok := a.Known(review.Blob, view); ok {
			placed[i].Place = known.Place
		} else {
			sought = append(sought, unplacedThread{Thread: &placed[i], anchor: a})
		}
	}
	sought, err = h.recallPlaces(ctx, review, view, sought)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(sought, func(a, b unplacedThread) int { return cmp.Compare(a.Origin.Path, b.Origin.Path) })
	for batch := range slices.Chunk(sought, placesAtOnce) {
		if err := h.findPlaces(ctx, review, view, batch); err != nil {
			return nil, err
		}
	}
	return placed, nil
}

// recallPlaces places the threads that were found before, and returns the others.
func (h *Hub) recallPlaces(
	ctx context.Context, review model.StoredReview, view string, threads []unplacedThread,
) (others []unplacedThread, err error) {
	ids := make([]string, len(threads))
	for i, thread := range threads {
		ids[i] = thread.ID
	}
	kept, err := h.store.Places(ctx, review.ID, view, ids)
	for _, thread := range threads {
		var result anchor.Result
		if json.Unmarshal([]byte(kept[thread.ID]), &result) != nil {
			others = append(others, thread)
		}
		thread.Place, thread.Outdated = result.Place, result.Outdated
	}
	return others, err
}

func (h *Hub) findPlaces(ctx context.Context, review model.StoredReview, view string, threads []unplacedThread) error {
	source, closer, err := h.Source(ctx, review)
	if err != nil {
		return err
	}
	defer closer.Close()
	anchors := make([]anchor.Anchor, len(threads))
	for i := range threads {
		anchors[i] = threads[i].anchor
	}
	if err := h.followRenames(ctx, review, anchors); err != nil {
		return err
	}
	results, err := h.findAnchors(ctx, review, h.Driver.Open(source), view, anchors)
	if err != nil {
		return err
	}
	found := make(map[string]string, len(threads))
	for i, thread := range threads {
		thread.Place, thread.Outdated = results[i].Place, results[i].Outdated
		encoded, err := json.Marshal(results[i])
		if err != nil {
			return err
		}
		found[thread.ID] = string(encoded)
	}
	if err := h.store.KeepPlaces(ctx, review.ID, view, found); ctx.Err() == nil { // a page may stop waiting
		h.report("keep the places of comments", err)
	}
	return nil
}
