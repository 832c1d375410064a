package store

import (
	"context"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// What is derived from a turn or a revision, such as its comparison with an earlier one, is kept as a review of the
// same room or series, with no agent and no number. That keeps it out of every list, while every route that reads a
// review reads it too.

// Derivation says what a derived review is made from.
type Derivation struct {
	// Name has no space, and tells it from others of the same sources. It starts with the version of the method, so
	// that what an earlier one made is not shown again.
	Name string
	// Sources ends with the turn or revision that its comments belong to.
	Sources []model.StoredReview
}

func (d Derivation) turn() model.StoredReview { return d.Sources[len(d.Sources)-1] }

func (d Derivation) key() string {
	key := d.Name
	for _, source := range d.Sources {
		key += " " + source.ID
	}
	return key
}

// Derived returns the kept review of a derivation, or nil.
func (s *Store) Derived(ctx context.Context, d Derivation) (*model.StoredReview, error) {
	return first(ctx, s.db, scanReview, byKey+` AND r.status = 'ready'`, "", d.turn().Room, "", d.key())
}

// KeepDerived stores the review of a derivation for lifetime, or without end for 0, unless a source has been removed
// meanwhile.
func (s *Store) KeepDerived(
	ctx context.Context, d Derivation, review model.StoredReview, lease Lease, lifetime time.Duration,
) (kept model.StoredReview, err error) {
	turn := d.turn()
	review.Room, review.Agent, review.Repository, review.Series = turn.Room, "", turn.Repository, turn.Series
	err = s.write(ctx, func(w *writer) error {
		for _, source := range d.Sources {
			if !w.exists(`SELECT 1 FROM reviews WHERE id = $1 AND status = 'ready'`, source.ID) {
				return model.ErrPurged
			}
		}
		earlier, err := first(ctx, w, scanReview, byKey, "", turn.Room, "", d.key())
		if earlier != nil {
			kept = w.replaceArchive(*earlier, review)
		} else if err == nil {
			kept = w.insertReview(ReviewAddition{StoredReview: review, IdempotencyKey: d.key()})
		}
		if lifetime > 0 {
			w.exec(`UPDATE reviews SET expires_at = $2 WHERE id = $1`, kept.ID, w.now+lifetime.Milliseconds())
		}
		w.release(lease)
		return err
	})
	return kept, err
}

// Turn returns the turn or revision that a review is derived from, and any other review itself.
func (s *Store) Turn(ctx context.Context, review model.StoredReview) (model.StoredReview, error) {
	id, err := turnBehind(ctx, s.db, review)
	if err != nil || id == review.ID {
		return review, err
	}
	return s.Review(ctx, model.Owner, id)
}

// turnBehind is Turn for the id alone.
func turnBehind(ctx context.Context, q querier, review model.StoredReview) (string, error) {
	if !review.IsDerived() {
		return review.ID, nil
	}
	key, err := derivationKey(ctx, q, review)
	return key[strings.LastIndexByte(key, ' ')+1:], err
}

// DerivationName returns the name under which a review was derived, and "" for any other review.
func (s *Store) DerivationName(ctx context.Context, review model.StoredReview) (string, error) {
	if !review.IsDerived() {
		return "", nil
	}
	key, err := derivationKey(ctx, s.db, review)
	name, _, _ := strings.Cut(key, " ")
	return name, err
}

func derivationKey(ctx context.Context, q querier, derived model.StoredReview) (string, error) {
	return one[string](ctx, q, `SELECT idempotency_key FROM reviews WHERE id = $1`, derived.ID)
}

// dropDerived removes those that hold text of a review.
func (w *writer) dropDerived(review model.StoredReview) {
	w.exec(`DELETE FROM reviews AS r WHERE r.room = $1 AND `+isDerived+` AND r.idempotency_key LIKE $2`,
		review.Room, "%"+review.ID+"%")
}
