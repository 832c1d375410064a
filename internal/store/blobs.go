package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quire-review/quire/internal/model"
)

const (
	// holdTime is how long a blob may take from its hold to the row that refers to it.
	holdTime        = 6 * time.Hour
	deletePollEvery = 20 * time.Millisecond
)

// A Hold keeps the collector from a blob that no row refers to yet.
type Hold string

// Hold must be called before a blob is stored. The write that refers to the blob releases the hold.
// If the blob is being deleted, Hold waits for that, and returns an model.ErrUnavailable if it takes too long.
func (s *Store) Hold(ctx context.Context, key string) (Hold, error) {
	hold := Hold(newID())
	return hold, s.hold(ctx, hold, key, holdTime)
}

// hold takes the hold before it waits, so that no further delete begins.
func (s *Store) hold(ctx context.Context, hold Hold, key string, lifetime time.Duration) error {
	var deleting bool
	err := s.write(ctx, func(w *writer) error {
		w.exec(`INSERT INTO blobs VALUES ($1) ON CONFLICT DO NOTHING`, key)
		w.exec(`INSERT INTO holds VALUES ($1, $2, $3, false) ON CONFLICT DO NOTHING`, string(hold), key, w.now+lifetime.Milliseconds())
		deleting = w.exists(pendingDeletes, key, w.now)
		return nil
	})
	if err != nil || !deleting {
		return err
	}
	if err := s.awaitDeletes(ctx, key); err != nil {
		return errors.Join(err, s.Release(context.WithoutCancel(ctx), hold))
	}
	return nil
}

func (s *Store) awaitDeletes(ctx context.Context, key string) error {
	for limit := s.Now().Add(deleteTime); s.Now().Before(limit); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(deletePollEvery):
		}
		if pending, err := first(ctx, s.db, scanOne[int], pendingDeletes, key, s.Now().UnixMilli()); pending == nil {
			return err
		}
	}
	return fmt.Errorf("%w (the blob store has not confirmed the delete of blob %s)", model.ErrUnavailable, key)
}

// Release ends a hold whose blob will not be used after all.
func (s *Store) Release(ctx context.Context, hold Hold) error {
	return s.write(ctx, func(w *writer) error {
		w.dropHold(hold)
		return nil
	})
}

// release fails the write if the hold has been dropped for its age, since the blob may have gone then.
func (w *writer) release(hold Hold) {
	if hold != "" && !w.dropHold(hold) && w.err == nil {
		w.err = fmt.Errorf("%w (storing a blob took more than %v)", model.ErrUnavailable, holdTime)
	}
}

func (w *writer) dropHold(hold Hold) bool {
	return w.exec(`DELETE FROM holds WHERE id = $1`, string(hold)) > 0
}
