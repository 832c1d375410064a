package hub

import (
	"context"
	"time"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// Effort bounds what a page of rows spends on its threads.
type Effort struct {
	// Threads is how many a review may list for any to be placed, and Wait how long that may take.
	Threads int
	Wait    time.Duration
	// Keep is how many are returned at most.
	Keep int
}

// Selection is the threads of a page of rows.
type Selection struct {
	Threads []model.Thread
	// Total counts all that the review lists. Partial says that the page may have more than Threads.
	Total   int
	Partial bool
}

// ThreadsAt returns the threads whose place in a view is wanted, as far as the effort allows.
func (h *Hub) ThreadsAt(
	ctx context.Context, caller model.Caller, review model.StoredReview, view string, effort Effort,
	wanted func(*model.Place) bool,
) (found Selection, err error) {
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return found, err
	}
	reader := caller.Person()
	found.Total, err = h.store.CountThreads(ctx, reader, turn)
	found.Partial = found.Total > effort.Threads
	if err != nil || found.Total == 0 || found.Partial {
		return found, err
	}
	stored, err := h.store.Threads(ctx, reader, turn, 0, effort.Threads)
	if err != nil {
		return found, err
	}
	placing, cancel := context.WithTimeout(ctx, effort.Wait)
	defer cancel()
	placed, err := h.place(placing, review, view, stored)
	if err != nil { // the rows matter more
		if placing.Err() == nil {
			h.report("place the comments of a page", err)
		}
		found.Partial = true
		return found, ctx.Err()
	}
	var kept []store.ThreadHead
	for i := range placed {
		if placed[i].Place != nil && wanted(placed[i].Place) {
			kept = append(kept, stored[i])
		}
	}
	found.Partial = len(kept) > effort.Keep
	found.Threads, err = h.showThreads(ctx, reader, review, view, kept[:min(len(kept), effort.Keep)])
	return found, err
}
