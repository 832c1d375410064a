package store

import (
	"context"
	"database/sql"
	"sync"

	"github.com/quire-review/quire/internal/api"
)

// lookupsOn returns the querier for the few reads by key that every request makes. It keeps no result, so a
// revocation or a deletion holds at once.
func lookupsOn(backend Backend) querier {
	if _, isSQLite := backend.(*sqliteBackend); isSQLite {
		return &prepared{db: backend.DB()}
	}
	return backend.DB() // pgx keeps statements by itself
}

// prepared parses each query once.
type prepared struct {
	db         *sql.DB
	statements sync.Map
}

func (p *prepared) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	ctx = context.WithoutCancel(ctx) // watching for its end takes longer than the read
	statement, known := p.statements.Load(query)
	if !known {
		fresh, err := p.db.PrepareContext(ctx, query) //nolint:sqlclosecheck // the database closes it
		if err != nil {
			return nil, err
		}
		if statement, known = p.statements.LoadOrStore(query, fresh); known {
			_ = fresh.Close()
		}
	}
	return statement.(*sql.Stmt).QueryContext(ctx, args...)
}

// ReviewBlob is Review that fills in only the id, room, status, blob and size.
func (s *Store) ReviewBlob(ctx context.Context, caller api.Caller, id string) (Review, error) {
	scan := func(rows *sql.Rows, r *Review) error { return rows.Scan(&r.ID, &r.Room, &r.Status, &r.Blob, &r.Size) }
	review, err := first(ctx, s.lookups, scan, `SELECT id, room, status, coalesce(blob, ''), size FROM reviews WHERE id = $1`, api.FitName(id))
	if review != nil && !caller.In(review.Room) {
		review = nil
	}
	return orMissing(review, err, api.NotFound("review"))
}
