package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// Analysis is what came of analysing an archive: a blob, or why there is none.
type Analysis struct {
	Blob      string
	Size      int64
	Failure   string
	CreatedAt time.Time
}

// Analysis returns that of the archive with a key, or nil.
func (s *Store) Analysis(ctx context.Context, archive string) (*Analysis, error) {
	scan := func(rows *sql.Rows, a *Analysis) error {
		return rows.Scan(&a.Blob, &a.Size, &a.Failure, millis{&a.CreatedAt})
	}
	return first(ctx, s.db, scan,
		`SELECT coalesce(blob, ''), size, failure, created_at FROM analyses WHERE archive = $1`, archive)
}

// KeepAnalysis records an analysis for every review of an archive, in place of a failure or of the one in the blob
// outdated, which may be "". It changes nothing if they have gone meanwhile, or if another process was first.
func (s *Store) KeepAnalysis(ctx context.Context, archive, outdated string, a Analysis, lease Lease) error {
	return s.write(ctx, func(w *writer) error {
		w.release(lease)
		reviews, err := all(ctx, w, scanOne[string], `SELECT id FROM reviews WHERE blob = $1 ORDER BY sequence`,
			archive)
		overtaken := w.exists(`SELECT 1 FROM analyses WHERE archive = $1 AND blob <> $2`, archive, outdated)
		if len(reviews) == 0 || overtaken {
			return err
		}
		w.exec(`DELETE FROM analyses WHERE archive = $1`, archive)
		w.exec(`INSERT INTO analyses VALUES ($1, $2, $3, $4, $5)`, archive, orNull(a.Blob), a.Size, a.Failure, w.now)
		for _, id := range reviews {
			w.announceIn(model.EventAnalysed, id, "")
		}
		return nil
	})
}
