package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/quire-review/quire/internal/anchor"
	"github.com/quire-review/quire/internal/api"
	"github.com/quire-review/quire/internal/store"
)

// place returns threads as one view of a review shows them, without their comments. A purged review places none.
func (h *Hub) place(ctx context.Context, review store.Review, view string, threads []store.Thread) ([]api.Thread, error) {
	at := slices.IndexFunc(review.Views, func(v api.View) bool { return view == "" || v.Name == view })
	if at < 0 {
		return nil, api.NotFound("view")
	}
	view = review.Views[at].Name
	placed := make([]api.Thread, len(threads))
	var sought []*api.Thread
	var anchors []anchor.Anchor
	for i, thread := range threads {
		var a anchor.Anchor
		if err := json.Unmarshal(thread.Anchor, &a); err != nil {
			return nil, fmt.Errorf("read the anchor of thread %s: %w", thread.ID, err)
		}
		placed[i] = api.Thread{
			ID: thread.ID, Review: thread.Review, Origin: thread.Origin, Resolved: thread.Resolved, Quote: append([]api.QuotedLine{}, a.Quote...),
		}
		if review.Status != api.StatusReady {
			continue
		}
		if known, ok := a.Known(review.Blob, view); ok {
			placed[i].Place = known.Place
		} else {
			sought, anchors = append(sought, &placed[i]), append(anchors, a)
		}
	}
	sought, anchors, err := h.recallPlaces(ctx, review, view, sought, anchors)
	if err == nil && len(sought) > 0 {
		err = h.findPlaces(ctx, review, view, sought, anchors)
	}
	return placed, err
}

// recallPlaces places the threads that were found before, and returns the others with their anchors.
func (h *Hub) recallPlaces(
	ctx context.Context, review store.Review, view string, threads []*api.Thread, anchors []anchor.Anchor,
) (others []*api.Thread, theirs []anchor.Anchor, err error) {
	ids := make([]string, len(threads))
	for i, thread := range threads {
		ids[i] = thread.ID
	}
	kept, err := h.Store.Places(ctx, review.ID, view, ids)
	for i, thread := range threads {
		var result anchor.Result
		if json.Unmarshal([]byte(kept[thread.ID]), &result) != nil {
			others, theirs = append(others, thread), append(theirs, anchors[i])
		}
		thread.Place, thread.Outdated = result.Place, result.Outdated
	}
	return others, theirs, err
}

func (h *Hub) findPlaces(ctx context.Context, review store.Review, view string, threads []*api.Thread, anchors []anchor.Anchor) error {
	source, closer, err := h.Source(ctx, review)
	if err != nil {
		return err
	}
	defer closer.Close()
	results, err := anchor.Find(ctx, h.Driver.Open(source), view, anchors)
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
	h.report("keep the places of comments", h.Store.KeepPlaces(ctx, review.ID, view, found))
	return nil
}
