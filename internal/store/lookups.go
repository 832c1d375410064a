package store

import (
	"context"
	"database/sql"
	"sync"

	"github.com/quire-review/quire/internal/model"
)

// lookupsOn returns the querier for the few short reads that every request or page makes. It keeps no result, so
// a revocation or a deletion holds at once.
func lookupsOn(backend Backend) querier {
	if _, isSQLite := backend.(*sqliteBackend); isSQLite {
		return &prepared{db: backend.DB()}
	}
	return backend.DB() // a prepared statement would not survive a connection pool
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

// ReviewBlob is Review that fills in only the id, room, status, blob and size. It also returns the blob's key with its
// present generation, which spares each range read a second query.
func (s *Store) ReviewBlob(
	ctx context.Context, caller model.Caller, id string,
) (found model.StoredReview, key string, err error) {
	var generation int64
	scan := func(rows *sql.Rows, r *model.StoredReview) error {
		return rows.Scan(&r.ID, &r.Room, &r.Status, &r.Blob, &r.Size, &generation)
	}
	review, err := first(ctx, s.lookups, scan, `SELECT id, room, status, coalesce(blob, ''), size,
		(SELECT count(*) FROM holds WHERE blob = r.blob AND `+isRetired+`) FROM reviews r WHERE id = $1`,
		model.FitName(id))
	if review != nil && !caller.In(review.Room) {
		review = nil
	}
	found, err = orMissing(review, err, model.NotFound("review"))
	return found, withGeneration(found.Blob, generation), err
}

// Session reads a session and its token in one query.
func (s *Store) Session(ctx context.Context, secret string) (model.Session, error) {
	scan := func(rows *sql.Rows, in *model.Session) error {
		var c model.Caller
		var ended bool
		err := rows.Scan(&in.Credential, &c.ID, &c.Role, &c.Room, &c.Agent, &c.Name, &ended)
		in.Room = c.Room
		if !ended {
			in.Caller = c
		}
		return err
	}
	in, err := first(ctx, s.lookups, scan, `SELECT s.credential, coalesce(t.id, ''), coalesce(t.role, ''),
		coalesce(t.room, ''), coalesce(t.agent, ''), coalesce(t.name, ''),
		t.revoked_at IS NOT NULL OR coalesce(t.expires_at <= $2, false)
		FROM sessions s LEFT JOIN tokens t ON t.hash = s.credential
		WHERE s.hash = $1 AND s.expires_at > $2`, model.Hash(secret), s.Now().UnixMilli())
	return orMissing(in, err, nil)
}

// RoomOf returns the room of the review, comment or attachment with an id, or "" if there is none.
func (s *Store) RoomOf(ctx context.Context, id string) (string, error) {
	return one[string](ctx, s.lookups, `SELECT room FROM reviews WHERE id = $1
		UNION ALL SELECT t.room FROM comments c JOIN threads t ON t.id = c.thread WHERE c.id = $1
		UNION ALL SELECT r.room FROM attachments a JOIN reviews r ON r.id = a.review WHERE a.id = $1`,
		model.FitName(id))
}
