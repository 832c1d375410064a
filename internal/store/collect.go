package store

import (
	"context"
	"errors"
	"time"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/model"
)

const (
	// deleteTime limits one delete.
	deleteTime = 15 * time.Second
	// deleteLease is how long a delete that got no answer may still take effect. It also covers the difference
	// between servers' clocks.
	deleteLease = 5 * time.Minute
)

const (
	unusedBlobs = `SELECT key FROM blobs WHERE NOT EXISTS (SELECT 1 FROM reviews WHERE blob = key)
	AND NOT EXISTS (SELECT 1 FROM upload_parts WHERE blob = key) AND NOT EXISTS (SELECT 1 FROM holds
	WHERE blob = key AND NOT deleting)
	AND NOT EXISTS (SELECT 1 FROM attachments WHERE blob = key)
	AND NOT EXISTS (SELECT 1 FROM analyses a JOIN reviews r ON r.blob = a.archive WHERE a.blob = key)`
	pendingDeletes = `SELECT 1 FROM holds WHERE blob = $1 AND deleting AND expires_at > $2`
)

// CollectBlobs calls remove for every blob that nothing uses, never under the write lock, and returns how many
// went. It goes on after a refusal, and stops when the blob store does not answer.
func (s *Store) CollectBlobs(
	ctx context.Context, remove func(ctx context.Context, key string) error,
) (removed int, err error) {
	keys, err := all(ctx, s.db, scanOne[string], unusedBlobs)
	for _, key := range keys {
		gone, failure := s.collect(ctx, key, remove)
		if errors.Is(failure, model.ErrUnavailable) { // rides out one broken connection
			gone, failure = s.collect(ctx, key, remove)
		}
		if gone {
			removed++
		}
		if failure != nil {
			err = failure
		}
		if unanswered(failure) {
			break
		}
	}
	return removed, err
}

func unanswered(err error) bool {
	return errors.Is(err, model.ErrUnavailable) || errors.Is(err, context.DeadlineExceeded) ||
		errors.Is(err, context.Canceled)
}

// collect gives each delete a lease of its own, so that the answer to one does not stand for another.
func (s *Store) collect(
	ctx context.Context, key string, remove func(context.Context, string) error,
) (gone bool, err error) {
	lease, deadline, err := s.condemn(ctx, key)
	if lease == "" || err != nil {
		return false, err
	}
	// To give up now would keep the blob from being stored for the whole lease.
	ctx = context.WithoutCancel(ctx)
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	refusal := remove(limited, key)
	if unanswered(refusal) && !errors.Is(refusal, blob.ErrNotSent) {
		return false, refusal
	}
	err = s.write(ctx, func(w *writer) error {
		// Once the lease has run out, the blob may have been stored again, and must stay listed.
		if refusal == nil && w.exists(pendingDeletes+` AND id = $3`, key, w.now, string(lease)) {
			gone = w.exec(`DELETE FROM blobs WHERE key IN (`+unusedBlobs+` AND key = $1)`, key) > 0
		}
		w.dropLease(lease)
		return nil
	})
	return gone && err == nil, errors.Join(refusal, err)
}

// condemn returns the lease under which a blob may be deleted until a deadline, or none if the blob is in use again.
func (s *Store) condemn(ctx context.Context, key string) (lease Lease, deadline time.Time, err error) {
	err = s.write(ctx, func(w *writer) error {
		// Listing it anew drops the rows that cascade from it, which must not outlast its bytes.
		if w.exec(`DELETE FROM blobs WHERE key IN (`+unusedBlobs+` AND key = $1)`, key) > 0 {
			lease = Lease(newID())
			deadline = time.Now().Add(deleteTime)
			w.exec(`INSERT INTO blobs VALUES ($1)`, key)
			w.exec(`INSERT INTO holds VALUES ($1, $2, $3, true)`,
				string(lease), key, s.Now().Add(deleteLease).UnixMilli())
		}
		return nil
	})
	return lease, deadline, err
}
