package store

import (
	"context"
	"strconv"

	"github.com/quire-review/quire/internal/model"
)

// $1 is a person.
const (
	selectListedTo = `SELECT coalesce(max(listed_to), 0) FROM inboxes WHERE person = $1`
	insertUnseen   = `INSERT INTO unseen SELECT CAST($1 AS TEXT), r.sequence, r.room, r.agent, r.repository,
		EXISTS (SELECT 1 FROM rooms WHERE name = r.room AND archived_at IS NOT NULL) FROM reviews r`
)

// SetSeen marks one review as seen by the caller, or as not seen.
func (s *Store) SetSeen(ctx context.Context, caller model.Caller, id string, seen bool) error {
	return s.write(ctx, func(w *writer) error {
		if seen {
			w.exec(`INSERT INTO seen SELECT id, $1 FROM reviews WHERE id = $2 ON CONFLICT DO NOTHING`, caller.ID, id)
			w.exec(`DELETE FROM unseen WHERE person = $1 AND sequence = (SELECT sequence FROM reviews WHERE id = $2)`,
				caller.ID, id)
		} else {
			w.exec(`DELETE FROM seen WHERE person = $1 AND review = $2`, caller.ID, id)
			w.exec(insertUnseen+` WHERE r.id = $2 AND `+isTurn+` ON CONFLICT DO NOTHING`, caller.ID, id)
		}
		w.listUnseen(caller)
		return nil
	})
}

// SeeAll marks the reviews of a filter as seen, up to and including the one with the id newest, so that a
// turn which arrived since the person looked stays unseen.
func (s *Store) SeeAll(ctx context.Context, caller model.Caller, filter model.ReviewFilter, newest string) error {
	c, err := filtered(caller, filter)
	if err != nil {
		return err
	}
	c.and(`r.sequence <= (SELECT sequence FROM reviews WHERE id = ?)`, newest)
	return s.write(ctx, func(w *writer) error {
		w.exec(`INSERT INTO seen SELECT r.id, $1 FROM reviews r`+c.String()+` ON CONFLICT DO NOTHING`, c.args...)
		w.exec(`DELETE FROM unseen WHERE person = $1 AND sequence IN (SELECT r.sequence FROM reviews r`+c.String()+`)`,
			c.args...)
		w.listUnseen(caller)
		return nil
	})
}

// listUnseen brings the caller's rows in the table unseen up to the latest turn.
func (w *writer) listUnseen(caller model.Caller) {
	c := &condition{terms: []string{isTurn, isUnseen}, args: []any{caller.ID}}
	c.and(`r.sequence > ?`, w.number(selectListedTo, caller.ID))
	c.inRoomsOf(caller)
	w.exec(insertUnseen+c.String()+` ON CONFLICT DO NOTHING`, c.args...)
	w.exec(`INSERT INTO inboxes VALUES ($1, (SELECT coalesce(max(sequence), 0) FROM reviews))
		ON CONFLICT (person) DO UPDATE SET listed_to = excluded.listed_to`, caller.ID)
}

// archiveUnseen takes a room's turns out of every inbox, or puts them back.
func (w *writer) archiveUnseen(room string, archived bool) {
	w.listUnseen(model.Owner) // the only one whose inbox has other rooms too
	w.exec(`UPDATE unseen SET archived = $2 WHERE room = $1`, room, archived)
}

// unseenSequences finds the newest unseen turns of a filter, up to its limit. It reads no turn that was seen.
func (s *Store) unseenSequences(ctx context.Context, caller model.Caller, f model.ReviewFilter) ([]int64, error) {
	listedTo, err := one[int64](ctx, s.db, selectListedTo, caller.ID)
	if err != nil {
		return nil, err
	}
	newest := ` ORDER BY r.sequence DESC LIMIT ` + strconv.Itoa(f.Limit)
	c, err := filtered(caller, f)
	if err != nil {
		return nil, err
	}
	c.and(`r.sequence > ?`, listedTo)
	later, err := all(ctx, s.db, scanOne[int64], `SELECT r.sequence FROM reviews r`+c.String()+newest, c.args...)
	if err != nil {
		return nil, err
	}

	// As a subquery, this would keep PostgreSQL from the index.
	archived, err := one[bool](ctx, s.db, `SELECT archived_at IS NOT NULL FROM rooms WHERE name = $1`, f.Room)
	if err != nil {
		return nil, err
	}
	c = new(condition)
	c.and(`r.person = ?`, caller.ID)
	c.and(`r.sequence <= ?`, listedTo)
	c.and(`r.archived = ?`, archived)
	c.inRoomsOf(caller)
	if f.Room != "" {
		c.and(`r.room = ?`, f.Room)
	}
	if err := c.narrow(f); err != nil {
		return nil, err
	}
	earlier, err := all(ctx, s.db, scanOne[int64], `SELECT r.sequence FROM unseen r`+c.String()+newest, c.args...)
	found := append(later, earlier...)
	return found[:min(len(found), f.Limit)], err
}

// LastSeenBefore returns the latest turn of a review's workspace, or revision of its series, that came before it and
// that the caller has seen, or nil.
func (s *Store) LastSeenBefore(
	ctx context.Context, caller model.Caller, review model.StoredReview,
) (*model.StoredReview, error) {
	c := reviewsOfScope(review.Scope(), caller.ID)
	c.and(`r.sequence < ?`, review.Sequence)
	earlier := `SELECT r.id, r.sequence FROM reviews r` + c.String() +
		` ORDER BY r.sequence DESC LIMIT ` + strconv.Itoa(model.MaxUnseen)
	return first(
		ctx,
		s.db,
		scanReview,
		selectReviews+`WHERE r.sequence = (SELECT max(sequence) FROM (`+earlier+`) AS earlier
		WHERE EXISTS (SELECT 1 FROM seen WHERE review = earlier.id AND person = $1))`,
		c.args...)
}
