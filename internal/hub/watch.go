package hub

import (
	"context"
	"sync"
	"time"
)

// pollEvery is the longest that an event waits. Events come from the database, so they cross processes.
const pollEvery = 150 * time.Millisecond

// watch lets any number of waiters share one query for the latest event.
type watch struct {
	mu     sync.Mutex
	latest int64
	asked  time.Time
}

func (h *Hub) latestEvent(ctx context.Context) (int64, error) {
	w := &h.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.asked) >= pollEvery {
		latest, err := h.Store.LastEvent(ctx, "")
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
	for deadline := time.Now().Add(patience); ; {
		latest, err := h.latestEvent(ctx)
		if err != nil || latest != known || time.Now().After(deadline) {
			return latest, err
		}
		select {
		case <-ctx.Done():
			return known, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}
