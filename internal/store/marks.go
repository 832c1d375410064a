package store

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"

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

// marksOf keeps the caller's marks in the room and repository of a review.
func marksOf(caller model.Caller, review model.StoredReview) *condition {
	c := new(condition)
	c.and(`person = ?`, caller.ID)
	c.and(`room = ?`, review.Room)
	c.and(`repository = ?`, review.Repository)
	return c
}

// PlaceMarks returns those of Marks that have no fingerprint.
func (s *Store) PlaceMarks(ctx context.Context, caller model.Caller, review model.StoredReview) ([]model.Mark, error) {
	return all(ctx, s.db, scanMark, `SELECT path, fingerprint, place FROM viewed
		WHERE review = $1 AND person = $2 AND fingerprint = ''`, review.ID, caller.ID)
}

// FingerprintMarks returns up to limit of the others, which may repeat.
func (s *Store) FingerprintMarks(
	ctx context.Context, caller model.Caller, review model.StoredReview, limit int,
) ([]model.Mark, error) {
	c := marksOf(caller, review)
	return all(ctx, s.db, scanMark, `SELECT path, fingerprint, place FROM viewed`+c.String()+
		` AND fingerprint > '' ORDER BY fingerprint LIMIT `+strconv.Itoa(limit), c.args...)
}

// MarksWith returns those of Marks that have one of the fingerprints.
func (s *Store) MarksWith(
	ctx context.Context, caller model.Caller, review model.StoredReview, fingerprints []string,
) ([]model.Mark, error) {
	marks := []model.Mark{}
	for batch := range slices.Chunk(fingerprints, idsAtOnce) {
		c := marksOf(caller, review)
		among(c, `fingerprint`, batch)
		found, err := all(ctx, s.db, scanMark,
			`SELECT DISTINCT path, fingerprint, place FROM viewed`+c.String()+` AND fingerprint <> ''`, c.args...)
		if err != nil {
			return nil, err
		}
		marks = append(marks, found...)
	}
	return marks, nil
}

// MarkedPaths returns those of some paths that may have a mark: it compares only as much as the index holds.
func (s *Store) MarkedPaths(
	ctx context.Context, caller model.Caller, review model.StoredReview, paths []string,
) (map[string]bool, error) {
	marked := map[string]bool{}
	for batch := range slices.Chunk(paths, idsAtOnce) {
		c := marksOf(caller, review)
		rows := make([]string, len(batch))
		for i, path := range batch {
			rows[i] = `(CAST(` + c.bind(path) + ` AS TEXT))`
		}
		found, err := all(ctx, s.db, scanOne[string], `WITH asked (name) AS (VALUES `+strings.Join(rows, ", ")+`)
			SELECT name FROM asked
			WHERE (SELECT 1 FROM viewed`+c.String()+` AND substr(path, 1, 200) = substr(name, 1, 200) LIMIT 1) = 1`,
			c.args...)
		if err != nil {
			return nil, err
		}
		for _, path := range found {
			marked[path] = true
		}
	}
	return marked, nil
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
		w.exec(`UPDATE reviews SET expires_at = NULL WHERE id = $1 AND room = ''`, turn)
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
