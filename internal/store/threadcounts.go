package store

import (
	"context"
	"database/sql"

	"github.com/quire-review/quire/internal/model"
)

// ThreadCounts returns the counts of some turns, by id, in one query. Only the owner's include held comments.
func (s *Store) ThreadCounts(
	ctx context.Context, caller model.Caller, turns []string,
) (map[string]model.ThreadCounts, error) {
	byTurn := map[string]model.ThreadCounts{}
	if len(turns) == 0 {
		return byTurn, nil
	}
	c := new(condition)
	among(c, `t.review`, turns)
	c.and(`NOT c.deleted AND `+readableBy(caller.Person()), caller.ID)
	_, err := all(ctx, s.db, func(rows *sql.Rows, turn *string) error {
		var counts model.ThreadCounts
		err := rows.Scan(turn, &counts.Open, &counts.Held)
		if !caller.IsOwner() {
			counts.Held = 0
		}
		byTurn[*turn] = counts
		return err
	}, `SELECT t.review, count(DISTINCT CASE WHEN NOT t.resolved THEN t.sequence END),
		count(CASE WHEN c.state = 'held' THEN 1 END)
		FROM threads t JOIN comments c ON c.thread = t.id`+c.String()+` GROUP BY t.review`, c.args...)
	return byTurn, err
}

// CountThreadsBegunIn counts the threads that go with a review if it is deleted, whoever may read them.
func (s *Store) CountThreadsBegunIn(ctx context.Context, caller model.Caller, review string) (int, error) {
	if err := caller.Require(model.RoleOwner); err != nil {
		return 0, err
	}
	return one[int](ctx, s.db, `SELECT count(*) FROM threads WHERE review = $1`, review)
}
