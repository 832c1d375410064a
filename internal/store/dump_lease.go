package store

import (
	"context"
	"time"
)

// leaseTime is how long the holds of a process that was killed outlast it, at most.
const leaseTime = time.Hour

// A Lease is any number of holds that last until End, however long that takes.
type Lease struct {
	store *Store
	// prefix, followed by a blob's key, is the id of its hold.
	prefix string
	stop   context.CancelFunc
}

// NewLease returns a lease that holds nothing yet. The caller ends it.
func (s *Store) NewLease(ctx context.Context) *Lease {
	l := &Lease{store: s, prefix: newID() + "-"}
	ctx, l.stop = context.WithCancel(ctx)
	go l.renew(ctx)
	return l
}

// renew ignores a failure, which the next round makes up for. Whoever holds a lease notices a blob that was lost.
func (l *Lease) renew(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(leaseTime / 6):
		}
		_ = l.store.write(ctx, func(w *writer) error {
			w.exec(`UPDATE holds SET expires_at = $2 WHERE id LIKE $1`, l.prefix+"%", w.now+leaseTime.Milliseconds())
			return nil
		})
	}
}

// Hold must be called before a blob is stored.
func (l *Lease) Hold(ctx context.Context, key string) error {
	return l.store.hold(ctx, Hold(l.prefix+key), key, leaseTime)
}

func (l *Lease) holdAll(w *writer) {
	w.exec(`INSERT INTO holds SELECT CAST($1 AS TEXT) || key, key, CAST($2 AS BIGINT), false FROM blobs`, l.prefix, w.now+leaseTime.Milliseconds())
}

// End leaves the blobs to the collector.
func (l *Lease) End(ctx context.Context) error {
	l.stop()
	return l.store.write(ctx, func(w *writer) error {
		w.exec(`DELETE FROM holds WHERE id LIKE $1`, l.prefix+"%")
		return nil
	})
}
