package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quire-review/quire/internal/model"
)

const (
	// leaseTime is how long a blob may take from its lease to the row that refers to it.
	leaseTime       = 6 * time.Hour
	deletePollEvery = 20 * time.Millisecond
)

// A Lease keeps the collector from a blob that no row refers to yet. It is a row of the table holds.
type Lease string

// Lease must be called before a blob is stored. The write that refers to the blob releases the lease.
// If the blob is being deleted, Lease waits for that, and returns model.ErrUnavailable if it takes too long.
func (s *Store) Lease(ctx context.Context, key string) (Lease, error) {
	lease := Lease(newID())
	return lease, s.lease(ctx, lease, key, leaseTime)
}

// lease takes the lease before it waits, so that no further delete begins.
func (s *Store) lease(ctx context.Context, lease Lease, key string, lifetime time.Duration) error {
	var deleting bool
	err := s.write(ctx, func(w *writer) error {
		w.exec(`INSERT INTO blobs VALUES ($1) ON CONFLICT DO NOTHING`, key)
		w.exec(`INSERT INTO holds VALUES ($1, $2, $3, false) ON CONFLICT DO NOTHING`,
			string(lease), key, w.now+lifetime.Milliseconds())
		deleting = w.exists(pendingDeletes, key, w.now)
		return nil
	})
	if err != nil || !deleting {
		return err
	}
	if err := s.awaitDeletes(ctx, key); err != nil {
		return errors.Join(err, s.Release(context.WithoutCancel(ctx), lease))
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

// Release ends a lease whose blob will not be used after all.
func (s *Store) Release(ctx context.Context, lease Lease) error {
	return s.writeOne(ctx, `DELETE FROM holds WHERE id = $1`, string(lease))
}

// release fails the write if the lease has been dropped for its age, since the blob may have gone then.
func (w *writer) release(lease Lease) {
	if lease != "" && !w.dropLease(lease) && w.err == nil {
		w.err = fmt.Errorf("%w (storing a blob took more than %v)", model.ErrUnavailable, leaseTime)
	}
}

func (w *writer) dropLease(lease Lease) bool {
	return w.exec(`DELETE FROM holds WHERE id = $1`, string(lease)) > 0
}
