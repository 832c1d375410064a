package store

import (
	"context"
	"database/sql"
)

// lostHold keeps every blob while the blob store belongs to a database that is missing. A restore that fails there
// lists those blobs, and must not leave them to the collector.
const lostHold = "lost-database"

// ExpectsNoBlobs reports whether the database has never had a review, and has stored no blob of its own.
func (s *Store) ExpectsNoBlobs(ctx context.Context) (bool, error) {
	return one[bool](ctx, s.db, `SELECT NOT EXISTS (SELECT 1 FROM counters WHERE name = 'reviews')
		AND (NOT EXISTS (SELECT 1 FROM blobs) OR EXISTS (SELECT 1 FROM holds WHERE id = $1))`, lostHold)
}

// SetLost says whether the blob store belongs to a database that is missing. A restore that succeeds ends that too.
func (s *Store) SetLost(ctx context.Context, lost bool) error {
	held, err := first(ctx, s.db, scanOne[int], `SELECT 1 FROM holds WHERE id = $1`, lostHold)
	if err != nil || lost == (held != nil) {
		return err
	}
	if !lost {
		return s.Release(ctx, lostHold)
	}
	return s.writeFromReserve(ctx, statement(holdEveryBlob, lostHold, int64(never)))
}

// A BlobUse is something that people have stored, and that is lost with a blob.
type BlobUse struct {
	// Kind is "review", "attachment" or "upload".
	Kind string
	// Name is that of an attachment, or the id of an upload.
	Name string
	// Review is empty for an unfinished upload, and Room for what quire view keeps.
	Review, Room string
}

// UsesOf leaves out analyses and derived reviews, which are made again.
func (s *Store) UsesOf(ctx context.Context, key string) ([]BlobUse, error) {
	scan := func(rows *sql.Rows, u *BlobUse) error { return rows.Scan(&u.Kind, &u.Name, &u.Review, &u.Room) }
	return all(ctx, s.db, scan, `SELECT 'review', '', id, room FROM reviews r
		WHERE blob = $1 AND NOT (`+isDerived+`)
		UNION SELECT 'attachment', a.name, r.id, r.room FROM attachments a JOIN reviews r ON r.id = a.review
		WHERE a.blob = $1
		UNION SELECT 'upload', u.id, coalesce(u.review, ''), u.room FROM upload_parts p JOIN uploads u ON u.id = p.upload
		WHERE p.blob = $1
		ORDER BY 1, 2, 3`, key)
}

// forgetBlob drops all that needs a blob which is lost. Its reviews keep their cards and comments.
func (w *writer) forgetBlob(key string) error {
	w.exec(`DELETE FROM attachments WHERE blob = $1`, key)
	w.exec(`DELETE FROM uploads WHERE id IN (SELECT upload FROM upload_parts WHERE blob = $1)`, key)
	w.exec(`DELETE FROM reviews AS r WHERE r.blob = $1 AND `+isDerived, key)
	w.exec(`DELETE FROM blobs WHERE key = $1`, key) // and with it, analyses
	reviews, err := all(w.ctx, w, scanOne[string], `SELECT id FROM reviews WHERE blob = $1`, key)
	for _, id := range reviews {
		if err := w.purge(id); err != nil {
			return err
		}
	}
	return err
}
