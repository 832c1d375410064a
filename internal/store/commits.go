package store

import (
	"context"
	"strconv"

	"github.com/quire-review/quire/internal/model"
)

// quire view packs the commits of a range after it has stored the range. They are kept as a derived review which, since
// it cannot be made again from that one, lasts as long as it does.
const lateCommitsName = "commits"

func lateCommitsOf(review model.StoredReview) Derivation {
	return Derivation{Name: lateCommitsName, Sources: []model.StoredReview{review}}
}

// LateCommits returns what KeepLateCommits has stored for a review, or nil.
func (s *Store) LateCommits(ctx context.Context, review model.StoredReview) (*model.StoredReview, error) {
	return s.Derived(ctx, lateCommitsOf(review))
}

// KeepLateCommits stores the archive that holds the commits of a review, in place of an earlier one.
func (s *Store) KeepLateCommits(ctx context.Context, review, commits model.StoredReview, lease Lease) error {
	_, err := s.KeepDerived(ctx, lateCommitsOf(review), commits, lease, 0)
	return err
}

func (w *writer) dropLateCommits(review model.StoredReview) {
	w.exec(`DELETE FROM reviews WHERE room = '' AND agent = '' AND idempotency_key = $1`, lateCommitsOf(review).key())
}

// dropOrphanedCommits removes the late commits of reviews that have expired.
func (w *writer) dropOrphanedCommits() {
	const prefix = lateCommitsName + " "
	w.exec(`DELETE FROM reviews AS r WHERE r.room = '' AND `+isDerived+` AND r.idempotency_key LIKE $1 AND NOT EXISTS
		(SELECT 1 FROM reviews t WHERE t.id = substr(r.idempotency_key, `+strconv.Itoa(len(prefix)+1)+`))`, prefix+"%")
}
