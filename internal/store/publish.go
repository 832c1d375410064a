package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// ReviewAddition is a review to add, whose archive is already durable.
type ReviewAddition struct {
	model.StoredReview
	IdempotencyKey string
	Lease          Lease
	// Upload is the upload that this completes, if any. Its parts are let go unless KeepParts is set.
	Upload    string
	KeepParts bool
	// ReplacesPreview lets the review take the place of a preview-only one with the same key.
	ReplacesPreview bool
}

const byKey = selectReviews + `WHERE r.room = $2 AND r.agent = $3 AND r.idempotency_key = $4`

// Admit refuses early what AddReview would refuse whatever the content.
func (s *Store) Admit(ctx context.Context, p model.Publication) error {
	_, err := admit(ctx, s.db, p)
	return err
}

// admit returns the review that already has the publication's key, if there is one.
func admit(ctx context.Context, q querier, p model.Publication) (*model.StoredReview, error) {
	earlier, err := first(ctx, q, scanReview, byKey, "", p.Room, p.Agent, p.IdempotencyKey)
	switch {
	case err != nil:
		return nil, err
	case earlier == nil:
		return nil, checkRoomOpen(ctx, q, p.Room)
	case earlier.Status == model.StatusDeleted:
		return nil, model.ErrDeleted
	}
	return earlier, nil
}

// AddReview adds a turn to a room. If its key has been used for the same content, it returns that review instead.
func (s *Store) AddReview(ctx context.Context, a ReviewAddition) (review model.StoredReview, created bool, err error) {
	err = s.write(ctx, func(w *writer) error {
		earlier, err := admit(ctx, w, model.Publication{Room: a.Room, Agent: a.Agent, IdempotencyKey: a.IdempotencyKey})
		switch {
		case err != nil:
			return err
		case earlier == nil:
			review, created = w.insertReview(a), true
			w.touchRoom(a.Room)
			w.exec(`INSERT INTO workspaces VALUES ($1, $2, $3, 1, $4) ON CONFLICT (room, agent, repository)
				DO UPDATE SET turns = workspaces.turns + 1, latest = $4`,
				a.Room, a.Agent, a.Repository, review.Sequence)
			w.announce(model.EventPublished, a.Room, review.ID)
		case earlier.Fingerprint == a.Fingerprint:
			review = *earlier
		case a.ReplacesPreview && earlier.Status == model.StatusReady && earlier.Views[0].PreviewOnly:
			review = w.replaceArchive(*earlier, a.StoredReview)
			w.announce(model.EventPublished, a.Room, review.ID)
		default:
			return model.ErrIdempotencyConflict
		}
		w.release(a.Lease)
		w.completeUpload(a.Upload, review.ID, a.KeepParts)
		return nil
	})
	return review, created, err
}

func (w *writer) insertReview(a ReviewAddition) model.StoredReview {
	r := a.StoredReview
	r.ID = newID()
	r.Sequence = w.next("reviews")
	r.CreatedAt = time.UnixMilli(w.now).UTC()
	w.exec(`INSERT INTO reviews (id, sequence, room, agent, repository, created_at, idempotency_key,
		series, revision, summary, status, outline, files, additions, deletions, size, fingerprint)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, '', '', '', 0, 0, 0, 0, '')`,
		r.ID, r.Sequence, r.Room, r.Agent, r.Repository, w.now, orNull(a.IdempotencyKey), r.Series, r.Revision)
	return w.replaceArchive(r, r)
}

// replaceArchive gives review the content of another, in which its threads have yet to be placed.
func (w *writer) replaceArchive(review, content model.StoredReview) model.StoredReview {
	if review.Blob != content.Blob {
		w.exec(`DELETE FROM places WHERE review = $1`, review.ID)
	}
	review.Summary, review.Outline, review.Status = content.Summary, content.Outline, model.StatusReady
	review.Blob, review.Size, review.Fingerprint = content.Blob, content.Size, content.Fingerprint
	totals := review.Views[0].Totals
	w.exec(`UPDATE reviews SET summary = $2, status = $3, outline = $4, files = $5, additions = $6, deletions = $7,
		blob = $8, size = $9, fingerprint = $10 WHERE id = $1`,
		review.ID, review.Summary, review.Status, w.json(review.Outline),
		totals.Files, totals.Additions, totals.Deletions, review.Blob, review.Size, review.Fingerprint)
	return review
}

func (w *writer) json(value any) string {
	text, err := json.Marshal(value)
	if w.err == nil {
		w.err = err
	}
	return string(text)
}
