package store

import (
	"context"
	"time"
)

// backupLeaseTime is how long the leases of a process that was killed outlast it, at most.
const backupLeaseTime = time.Hour

// A BackupLease is any number of leases that last until End, however long that takes.
type BackupLease struct {
	store *Store
	// prefix, followed by a blob's key, is the id of its lease.
	prefix string
	stop   context.CancelFunc
}

// NewBackupLease returns a lease that holds nothing yet. The caller ends it.
func (s *Store) NewBackupLease(ctx context.Context) *BackupLease {
	l := &BackupLease{store: s, prefix: newID() + "-"}
	ctx, l.stop = context.WithCancel(ctx)
	go l.renew(ctx)
	return l
}

// renew ignores a failure, which the next round makes up for. Whoever holds a lease notices a blob that was lost.
func (l *BackupLease) renew(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(backupLeaseTime / 6):
		}
		_ = l.store.write(ctx, func(w *writer) error {
			w.exec(`UPDATE holds SET expires_at = $2 WHERE id LIKE $1`, l.prefix+"%", w.now+backupLeaseTime.Milliseconds())
			return nil
		})
	}
}

// Lease must be called before a blob is stored.
func (l *BackupLease) Lease(ctx context.Context, key string) error {
	return l.store.lease(ctx, Lease(l.prefix+key), key, backupLeaseTime)
}

func (l *BackupLease) leaseAll(w *writer) {
	w.exec(`INSERT INTO holds SELECT CAST($1 AS TEXT) || key, key, CAST($2 AS BIGINT), false FROM blobs`, l.prefix, w.now+backupLeaseTime.Milliseconds())
}

// End leaves the blobs to the collector.
func (l *BackupLease) End(ctx context.Context) error {
	l.stop()
	return l.store.write(ctx, func(w *writer) error {
		w.exec(`DELETE FROM holds WHERE id LIKE $1`, l.prefix+"%")
		return nil
	})
}
