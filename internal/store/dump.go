package store

import (
	"context"
	"database/sql"
	"io"
)

// usedBlobs selects the blobs that rows refer to. It hides the holds, whose blobs may not be stored yet.
const usedBlobs = `WITH holds AS (SELECT CAST('' AS TEXT) AS blob, false AS deleting) SELECT key FROM blobs EXCEPT ` + unusedBlobs

// Dumped is what a dump holds beside its rows.
type Dumped struct {
	Schema int64
	// Blobs are the keys that the rows refer to.
	Blobs []string
}

// Dump writes every table as it was at one moment, each to the writer that open returns for it. The lease then
// holds the blobs of that moment. Writers wait only while it takes them.
func (s *Store) Dump(ctx context.Context, lease *BackupLease, open func(table string) (io.Writer, error)) (dumped Dumped, err error) {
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
