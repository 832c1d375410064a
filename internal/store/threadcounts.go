package store

import (
	"context"
	"database/sql"

	"github.com/quire-review/quire/internal/model"
)

// Tally counts what needs attention among the threads begun in a turn.
type Tally struct {
	// Open counts the unresolved threads, and Held the comments that wait for the owner to forward them.
	Open, Held int
}

// Tallies returns the tally of each of some turns, by id, in one query. Only the owner's count held comments.
func (s *Store) Tallies(ctx context.Context, caller model.Caller, turns []string) (map[string]Tally, error) {
	tallies := map[string]Tally{}
	if len(turns) == 0 {
		return tallies, nil
	}
	person, c := PersonOf(caller), new(condition)
	c.among(`t.review`, turns)
	c.and(`NOT c.deleted AND `+person.sees(), person.ID)
	_, err := all(ctx, s.db, func(rows *sql.Rows, turn *string) error {
		var tally Tally
		err := rows.Scan(turn, &tally.Open, &tally.Held)
		if caller.Role != model.RoleOwner {
			tally.Held = 0
		}
		tallies[*turn] = tally
		return err
	}, `SELECT t.review, count(DISTINCT CASE WHEN NOT t.resolved THEN t.sequence END), count(CASE WHEN c.state = 'held' THEN 1 END)
		FROM threads t JOIN comments c ON c.thread = t.id`+c.String()+` GROUP BY t.review`, c.args...)
	return tallies, err
}

// CountDrafts counts the comments that the person's next send in a scope would take.
func (s *Store) CountDrafts(ctx context.Context, p Person, scope Scope) (int, error) {
	c := scope.threads()
	c.and(`c.state = 'draft' AND c.author = ?`, p.ID)
	n, err := first(ctx, s.db, scanOne[int], `SELECT count(*)`+fromThreads+` JOIN comments c ON c.thread = t.id`+c.String(), c.args...)
	return orMissing(n, err, nil)
}
