package store

import (
	"context"
	"database/sql"

	"github.com/quire-review/quire/internal/model"
)

const marksInReview = ` FROM viewed
	WHERE person = $1 AND room = $2 AND repository = $3 AND (fingerprint <> '' OR review = $4)`

func scanMark(rows *sql.Rows, m *model.Mark) error {
	return rows.Scan(&m.Path, &m.Fingerprint, &m.Place)
}

// Marks returns the caller's marks that hold in a review wherever it has the same change.
func (s *Store) Marks(ctx context.Context, caller model.Caller, review model.StoredReview) ([]model.Mark, error) {
	return all(ctx, s.db, scanMark,
		`SELECT DISTINCT path, fingerprint, place`+marksInReview+` ORDER BY path, fingerprint, place`,
		caller.ID, review.Room, review.Repository, review.ID)
}

// AddMarks also ends the expiry of a review that quire view keeps, since the marks would go with it.
func (s *Store) AddMarks(ctx context.Context, caller model.Caller, id string, marks []model.Mark) error {
	return s.write(ctx, func(w *writer) error {
		review, err := w.liveReview(id)
		if err != nil {
			return err
		}
		turn, err := turnBehind(ctx, w, review)
		if err != nil {
			return err
		}
		for _, mark := range marks {
			keeper := turn // so that the mark outlives a comparison
			if mark.Fingerprint == "" {
				keeper = id
			}
			w.exec(`INSERT INTO viewed VALUES ($1, $2, $3, $4, $5, $6, $7)
				ON CONFLICT (review, person, fingerprint, place) DO UPDATE SET path = excluded.path`,
				keeper, caller.ID, review.Room, review.Repository, mark.Path, mark.Fingerprint, mark.Place)
		}
		w.exec(`UPDATE reviews SET expires_at = NULL WHERE id = $1 AND room = ''`, id)
		return nil
	})
}

// RemoveMarks removes marks that hold in a review, whichever reviews they were made in.
func (s *Store) RemoveMarks(
	ctx context.Context, caller model.Caller, review model.StoredReview, marks []model.Mark,
) error {
	return s.write(ctx, func(w *writer) error {
		for _, mark := range marks {
			w.exec(`DELETE`+marksInReview+` AND fingerprint = $5 AND place = $6`,
				caller.ID, review.Room, review.Repository, review.ID, mark.Fingerprint, mark.Place)
		}
		return nil
	})
}
