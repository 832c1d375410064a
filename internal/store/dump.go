package store

import (
	"context"
	"database/sql"
	"io"
	"time"
)

// usedBlobs selects the blobs that rows refer to. It hides the holds, whose blobs may not be stored yet.
const usedBlobs = `WITH holds AS (SELECT CAST('' AS TEXT) AS blob, false AS deleting)
	SELECT key FROM blobs EXCEPT ` + unusedBlobs

// Dumped is what a dump holds beside its rows.
type Dumped struct {
	Schema int64
	// Blobs are the keys that the rows refer to.
	Blobs []string
}

// Dump writes every table as it was at one moment, each to the writer that open returns for it. The lease then
// holds the blobs of that moment. Writers wait only while it takes them.
func (s *Store) Dump(
	ctx context.Context, lease *BackupLease, open func(table string) (io.Writer, error),
) (dumped Dumped, err error) {
	tx, err := s.backend.DB().BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return dumped, s.backend.Explain(err)
	}
	defer func() { _ = tx.Rollback() }()
	err = s.write(ctx, func(w *writer) error {
		lease.leaseAll(w)
		// The first query fixes what tx sees, and under the write lock that is what has just been held.
		return tx.QueryRowContext(ctx, versionQuery).Scan(&dumped.Schema)
	})
	if err != nil {
		return dumped, err
	}
	tables, err := tablesOf(ctx, dumped.Schema)
	if err != nil {
		return dumped, err
	}
	for _, t := range tables {
		out, err := open(t.name)
		if err == nil {
			err = t.write(ctx, tx, out)
		}
		if err != nil {
			return dumped, s.backend.Explain(err)
		}
	}
	dumped.Blobs, err = all(ctx, tx, scanOne[string], usedBlobs+` ORDER BY key`)
	return dumped, s.backend.Explain(err)
}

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
		until := l.store.Now().Add(backupLeaseTime).UnixMilli()
		_ = l.store.writeOne(ctx, `UPDATE holds SET expires_at = $2 WHERE id LIKE $1`, l.prefix+"%", until)
	}
}

// Lease must be called before a blob is stored.
func (l *BackupLease) Lease(ctx context.Context, key string) error {
	return l.store.lease(ctx, Lease(l.prefix+key), key, backupLeaseTime)
}

func (l *BackupLease) leaseAll(w *writer) {
	w.exec(`INSERT INTO holds SELECT CAST($1 AS TEXT) || key, key, CAST($2 AS BIGINT), false FROM blobs`,
		l.prefix, w.now+backupLeaseTime.Milliseconds())
}

// End leaves the blobs to the collector.
func (l *BackupLease) End(ctx context.Context) error {
	l.stop()
	return l.store.writeOne(ctx, `DELETE FROM holds WHERE id LIKE $1`, l.prefix+"%")
}
