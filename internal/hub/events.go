package hub

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// pollEvery is the longest that an event waits. Events come from the database, so they cross processes.
const pollEvery = 150 * time.Millisecond

// lastEventCache lets any number of waiters share one query for the latest event.
type lastEventCache struct {
	mu     sync.Mutex
	latest int64
	asked  time.Time
}

func (h *Hub) cachedLastEvent(ctx context.Context) (int64, error) {
	w := &h.lastEvent
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.asked) >= pollEvery {
		latest, err := h.store.LastEvent(ctx, "")
		if err != nil {
			return 0, err
		}
		w.latest, w.asked = latest, time.Now()
	}
	return w.latest, nil
}

// Await waits until the latest event in any room is no longer the one with the id known, or for patience
// at most, and returns its id.
func (h *Hub) Await(ctx context.Context, known int64, patience time.Duration) (int64, error) {
	deadline := time.Now().Add(patience)
	for {
		latest, err := h.cachedLastEvent(ctx)
		if err != nil || latest != known || time.Now().After(deadline) {
			return latest, err
		}
		if err := sleep(ctx, pollEvery); err != nil {
			return known, err
		}
	}
}

// An EventCursor reads the events of a review, of a room, or of all rooms, as one caller may know of them.
type EventCursor struct {
	// Room is empty for all rooms, and for a review that has none.
	Room string
	// After is the id of the last event that was read.
	After int64
	// Drafts adds the events of the caller's own drafts.
	Drafts bool

	store  *store.Store
	caller model.Caller
	turn   *model.StoredReview // set if it follows one review
}

// Follow returns a cursor on the review with an id or, without one, on a room as model.Caller.ChooseRoom picks it.
func (h *Hub) Follow(ctx context.Context, caller model.Caller, room, reviewID string) (cursor *EventCursor, err error) {
	cursor = &EventCursor{store: h.store, caller: caller}
	if reviewID == "" {
		cursor.Room, err = caller.ChooseRoom(room)
		return cursor, err
	}
	review, err := h.Review(ctx, caller, reviewID)
	if err != nil {
		return nil, err
	}
	turn, err := h.store.Turn(ctx, review)
	cursor.Room, cursor.turn = turn.Room, &turn
	return cursor, err
}

// Next returns the next few events, or none once the cursor has caught up.
func (c *EventCursor) Next(ctx context.Context) (events []model.Event, err error) {
	for len(events) == 0 {
		if c.turn != nil {
			events, err = c.store.EventsOf(ctx, *c.turn, c.After)
		} else {
			events, err = c.store.Events(ctx, c.Room, c.After)
		}
		if err != nil || len(events) == 0 {
			return nil, err
		}
		c.After = events[len(events)-1].ID
		events = slices.DeleteFunc(events, func(e model.Event) bool {
			unwanted := e.Type == model.EventDraft && !c.Drafts
			return unwanted || !c.caller.SeesEvent(e)
		})
	}
	return events, nil
}
