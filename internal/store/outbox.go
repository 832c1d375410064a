package store

import (
	"context"
	"database/sql"

	"github.com/quire-review/quire/internal/model"
)

// CountDrafts counts the comments that the person's next send in a turn would take. It leaves the recipient out.
func (s *Store) CountDrafts(ctx context.Context, p model.Person, turn model.StoredReview) (model.Outbox, error) {
	c := threadsOfScope(turn.Scope())
	c.and(`c.state = 'draft' AND c.author = ?`, p.ID)
	later := `count(CASE WHEN t.review_sequence > ` + c.bind(turn.Sequence) + ` THEN 1 END)`
	query := `SELECT count(*), ` + later + fromThreads + ` JOIN comments c ON c.thread = t.id` + c.String()
	scan := func(rows *sql.Rows, outbox *model.Outbox) error { return rows.Scan(&outbox.Drafts, &outbox.Later) }
	outbox, err := first(ctx, s.db, scan, query, c.args...)
	return orMissing(outbox, err, model.NotFound("review"))
}

// Send gives the caller's drafts in a turn's scope a state, and returns their number.
func (s *Store) Send(
	ctx context.Context, caller model.Caller, turn model.StoredReview, state model.CommentState, sending model.Sending,
) (count int, err error) {
	err = s.write(ctx, func(w *writer) error {
		if count, err = w.send(caller, turn, state); err != nil {
			return err
		}
		return sending.CheckDrafts(count)
	})
	return count, err
}

func (w *writer) send(caller model.Caller, turn model.StoredReview, state model.CommentState) (count int, err error) {
	if err := checkRoomOpen(w.ctx, w, turn.Room); err != nil {
		return 0, err
	}
	c := inThreads(threadsOfScope(turn.Scope()))
	c.and(`c.state = 'draft' AND c.author = ?`, caller.ID)
	update := `UPDATE comments AS c SET state = ` + c.bind(string(state)) + c.String() + ` RETURNING thread`
	threads, err := all(w.ctx, w, scanOne[string], update, c.args...)
	if err != nil {
		return 0, err
	}
	w.announceThreads(threads)
	if state == model.CommentSent {
		w.announceIn(model.EventFeedback, turn.ID, "")
	}
	return len(threads), nil
}
