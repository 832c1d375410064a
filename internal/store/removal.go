package store

import (
	"context"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// Purge drops a review's archive and keeps its card and its comments.
func (s *Store) Purge(ctx context.Context, id string) error {
	return s.writeFromReserve(ctx, func(w *writer) error { return w.purge(id) })
}

func (w *writer) purge(id string) error {
	review, err := w.liveReview(id)
	if err != nil || review.Status == model.StatusPurged {
		return err
	}
	w.exec(`UPDATE reviews SET status = 'purged', blob = NULL WHERE id = $1`, id)
	w.exec(`DELETE FROM places WHERE review = $1`, id)
	w.exec(`DELETE FROM upload_parts WHERE upload IN (SELECT id FROM uploads WHERE review = $1)`, id)
	w.dropDerived(review)
	w.announce(model.EventPurged, review.Room, id)
	return nil
}

func (w *writer) liveReview(id string) (model.StoredReview, error) {
	found, err := first(w.ctx, w, scanReview, selectReviews+`WHERE r.id = $2`, "", id)
	if found != nil && found.Status == model.StatusDeleted {
		return model.StoredReview{}, model.ErrDeleted
	}
	return orMissing(found, err, model.NotFound("review"))
}

// Delete drops all of a review but the fact that it was deleted.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.writeFromReserve(ctx, func(w *writer) error {
		r, err := w.liveReview(id)
		if err != nil {
			return err
		}
		// Viewing the same change again is no retry, so a view gives up its key.
		w.exec(`UPDATE reviews SET status = 'deleted', blob = NULL, repository = '', summary = '', outline = '{}',
			fingerprint = '', files = 0, additions = 0, deletions = 0, size = 0,
			idempotency_key = CASE WHEN revision = 0 THEN idempotency_key END WHERE id = $1`, id)
		w.exec(`DELETE FROM uploads WHERE review = $1`, id)
		w.exec(`DELETE FROM seen WHERE review = $1`, id)
		w.exec(`DELETE FROM unseen WHERE person IN (SELECT person FROM inboxes) AND sequence = $1`, r.Sequence)
		w.exec(`DELETE FROM places WHERE review = $1`, id)
		w.exec(`DELETE FROM viewed WHERE review = $1`, id)
		w.exec(`DELETE FROM threads WHERE review = $1`, id)
		w.exec(`DELETE FROM attachments WHERE review = $1`, id)
		w.exec(`DELETE FROM pulls WHERE review = $1`, id)
		w.exec(`DELETE FROM forge_reviews WHERE review = $1`, id)
		const workspace = ` WHERE room = $1 AND agent = $2 AND repository = $3`
		w.exec(`UPDATE workspaces SET turns = turns - 1,
			latest = (SELECT coalesce(max(sequence), 0) FROM reviews`+workspace+` AND status <> 'deleted')`+workspace,
			r.Room, r.Agent, r.Repository)
		w.exec(`DELETE FROM workspaces`+workspace+` AND turns = 0`, r.Room, r.Agent, r.Repository)
		w.dropDerived(r)
		w.announce(model.EventDeleted, r.Room, id)
		return nil
	})
}

// Lifetimes says how long things are kept.
type Lifetimes struct {
	// Contents is the age at which a turn is purged; 0 means never.
	Contents time.Duration
	// Uploads is how long an unfinished upload may stand still.
	Uploads time.Duration
	// Attachments is how long a file waits for a comment to name it.
	Attachments time.Duration
	Events      time.Duration
}

// Expire drops what has outlived its time. The blobs that this lets go are left to CollectBlobs.
func (s *Store) Expire(ctx context.Context, keep Lifetimes) error {
	return s.writeFromReserve(ctx, func(w *writer) error {
		w.exec(`DELETE FROM reviews WHERE agent = '' AND expires_at <= $1`, w.now)
		w.dropOrphanedCommits()
		w.exec(`DELETE FROM sessions WHERE expires_at <= $1`, w.now)
		w.exec(`DELETE FROM holds WHERE expires_at <= $1`, w.now)
		w.exec(`DELETE FROM uploads WHERE review IS NULL AND updated_at <= $1`, w.now-keep.Uploads.Milliseconds())
		w.exec(`DELETE FROM attachments WHERE comment IS NULL AND created_at <= $1`,
			w.now-keep.Attachments.Milliseconds())
		w.exec(`DELETE FROM events WHERE created_at <= $1`, w.now-keep.Events.Milliseconds())
		if keep.Contents == 0 {
			return nil
		}
		old, err := all(ctx, w, scanOne[string],
			`SELECT id FROM reviews WHERE created_at <= $1 AND status = 'ready' AND agent <> ''`,
			w.now-keep.Contents.Milliseconds())
		for _, id := range old {
			if err := w.purge(id); err != nil {
				return err
			}
		}
		return err
	})
}
