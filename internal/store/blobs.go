package store

import (
	"context"
	"time"
)

// holdTime is how long a blob may take from its hold to the row that refers to it.
const holdTime = 6 * time.Hour

// A Hold keeps the collector from a blob that no row refers to yet.
type Hold string

// Hold must be called before a blob is stored. The write that refers to the blob releases the hold.
func (s *Store) Hold(ctx context.Context, key string) (Hold, error) {
	id := newID()
	return Hold(id), s.write(ctx, func(w *writer) error {
		w.exec(`INSERT INTO blobs VALUES ($1) ON CONFLICT DO NOTHING`, key)
		w.exec(`INSERT INTO holds VALUES ($1, $2, $3)`, id, key, w.now+holdTime.Milliseconds())
		return nil
	})
}

// Release ends a hold whose blob will not be used after all.
func (s *Store) Release(ctx context.Context, hold Hold) error {
	return s.write(ctx, func(w *writer) error {
		w.release(hold)
		return nil
	})
}

func (w *writer) release(hold Hold) { w.exec(`DELETE FROM holds WHERE id = $1`, string(hold)) }

const unusedBlobs = `SELECT key FROM blobs WHERE NOT EXISTS (SELECT 1 FROM reviews WHERE blob = key)
	AND NOT EXISTS (SELECT 1 FROM upload_parts WHERE blob = key) AND NOT EXISTS (SELECT 1 FROM holds WHERE blob = key)
	AND NOT EXISTS (SELECT 1 FROM attachments WHERE blob = key)
	AND NOT EXISTS (SELECT 1 FROM analyses a JOIN reviews r ON r.blob = a.archive WHERE a.blob = key)`

// CollectBlobs calls remove for every blob that nothing uses, and returns their number. Each call is made
// under the write lock, so nobody can take a hold on a blob while it goes.
func (s *Store) CollectBlobs(ctx context.Context, remove func(key string) error) (removed int, err error) {
	const batchSize = 32
	keys, err := all(ctx, s.db, scanOne[string], unusedBlobs)
	for len(keys) > 0 && err == nil {
		batch := keys[:min(len(keys), batchSize)]
		keys = keys[len(batch):]
		err = s.write(ctx, func(w *writer) error {
			for _, key := range batch {
				if !w.exists(unusedBlobs+` AND key = $1`, key) {
					continue
				}
				if err := remove(key); err != nil {
					return err
				}
				removed += int(w.exec(`DELETE FROM blobs WHERE key = $1`, key))
			}
			return nil
		})
	}
	return removed, err
}
