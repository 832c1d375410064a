package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// $2 is a series.
const selectRevisions = selectReviews + `WHERE r.series = $2 AND r.revision > 0 AND r.status <> 'deleted' `

// KeptView returns the review that quire view keeps of a view's change, or nil.
func (s *Store) KeptView(ctx context.Context, view model.StoredReview) (*model.StoredReview, error) {
	return keptView(ctx, s.db, view)
}

// keptView looks in the view's own series first. A review of another counts only if it may join this one.
func keptView(ctx context.Context, q querier, view model.StoredReview) (*model.StoredReview, error) {
	own, err := first(ctx, q, scanReview, selectRevisions+`AND r.fingerprint = $3`, "", view.Series, view.Fingerprint)
	if own != nil || err != nil {
		return own, err
	}
	other, err := first(ctx, q, scanReview, byKey, "", "", "", view.Fingerprint)
	if other == nil || view.Series == "" || other.Series == other.ID {
		return other, err
	}
	// The work has moved to a new branch if that begins with just what another ended with.
	moved, err := one[bool](ctx, q, `SELECT NOT EXISTS (SELECT 1 FROM reviews
		WHERE series = $1 OR (series = $2 AND revision > $3))`, view.Series, other.Series, other.Revision)
	if !moved || other.Repository != view.Repository || view.Views[0].Files == 0 {
		return nil, err
	}
	return other, nil
}

// KeepView stores what quire view shows, as the latest revision of view.Series if that is set. The same change gets
// the same review, and keeps it for lifetime from now unless someone has marked it. That review keeps its archive
// too, unless it is the blob replaces.
func (s *Store) KeepView(
	ctx context.Context, view model.StoredReview, replaces string, lease Lease, lifetime time.Duration,
) (review model.StoredReview, err error) {
	view.Room, view.Agent = "", ""
	err = s.write(ctx, func(w *writer) error {
		earlier, err := keptView(ctx, w, view)
		if err != nil {
			return err
		}
		switch {
		case earlier == nil:
			w.exec(`UPDATE reviews SET idempotency_key = NULL WHERE room = '' AND agent = '' AND idempotency_key = $1`,
				view.Fingerprint)
			review = w.insertReview(ReviewAddition{StoredReview: view, IdempotencyKey: view.Fingerprint})
		case earlier.Blob == replaces || earlier.Status == model.StatusPurged:
			w.dropLateCommits(*earlier) // what else is derived from it stays, since a tab may have that open
			review = w.replaceArchive(*earlier, view)
		default:
			review = *earlier
		}
		if earlier == nil || view.Series != "" {
			review = w.makeLatest(review, cmp.Or(view.Series, review.ID))
		}
		w.exec(`UPDATE reviews SET expires_at = $2 WHERE id = $1 AND (expires_at IS NOT NULL OR $3)`,
			review.ID, w.now+lifetime.Milliseconds(), earlier == nil)
		w.release(lease)
		return nil
	})
	return review, err
}

// makeLatest puts a review at the end of a series. One that was in another brings all of that along.
func (w *writer) makeLatest(review model.StoredReview, series string) model.StoredReview {
	last := w.number(`SELECT coalesce(max(revision), 0) FROM reviews WHERE series = $1`, series)
	moves := review.Series != series && review.Series != ""
	if moves {
		w.exec(`UPDATE reviews SET series = $2 WHERE series = $1`, review.Series, series)
	}
	review.Series = series
	if review.Revision > 0 && (last == 0 || last == review.Revision && !moves) {
		return review
	}
	review.Revision, review.Sequence, review.CreatedAt = last+1, w.next("reviews"), time.UnixMilli(w.now).UTC()
	w.exec(`UPDATE reviews SET series = $2, revision = $3, sequence = $4, created_at = $5 WHERE id = $1`,
		review.ID, series, review.Revision, review.Sequence, w.now)
	return review
}

// Revisions returns the latest revisions of a review's series, newest first.
func (s *Store) Revisions(
	ctx context.Context, caller model.Caller, review model.StoredReview, limit int,
) ([]model.StoredReview, error) {
	const query = selectRevisions + `ORDER BY r.revision DESC LIMIT $3`
	return all(ctx, s.db, scanReview, query, caller.ID, review.Series, limit)
}

// Latest returns the newest turn of a workspace, or revision of a series. That has no id if there is none.
func (s *Store) Latest(ctx context.Context, scope model.Scope) (none model.StoredReview, err error) {
	query, args := selectRevisions+`ORDER BY r.revision DESC LIMIT 1`, []any{"", scope.Series}
	if scope.Room != "" {
		query = selectReviews + `WHERE r.status <> 'deleted'
			AND r.sequence = (SELECT latest FROM workspaces WHERE room = $2 AND agent = $3 AND repository = $4)`
		args = []any{"", scope.Room, scope.Agent, *scope.Repository}
	}
	latest, err := first(ctx, s.db, scanReview, query, args...)
	if latest == nil {
		return none, err
	}
	return *latest, nil
}

// OpenSeries returns the series that have unresolved threads, the last commented on first. Only the owner has any.
func (s *Store) OpenSeries(ctx context.Context, caller model.Caller, limit int) ([]model.OpenSeries, error) {
	if !caller.IsOwner() {
		return []model.OpenSeries{}, nil
	}
	scan := func(rows *sql.Rows, s *model.OpenSeries) error { return rows.Scan(&s.Latest.Series, &s.OpenThreads) }
	open, err := all(ctx, s.db, scan, `SELECT r.series, count(*) FROM threads t JOIN reviews r ON r.id = t.review
		WHERE t.room = '' AND NOT t.resolved GROUP BY r.series ORDER BY max(t.sequence) DESC LIMIT $1`, limit)
	for i := range open {
		latest, err := s.Latest(ctx, open[i].Latest.Scope())
		if err != nil {
			return nil, err
		}
		open[i].Latest = latest.Review
	}
	return append([]model.OpenSeries{}, open...), err
}
