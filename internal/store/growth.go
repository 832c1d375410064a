package store

import (
	"context"
	"strconv"

	"github.com/quire-review/quire/internal/model"
)

// CountSince counts the reviews of a filter from its cursor down to the sequence oldest, and stops at its limit.
func (s *Store) CountSince(ctx context.Context, caller model.Caller, filter Filter, oldest int64) (int, error) {
	c, err := filter.condition(caller)
	if err != nil {
		return 0, err
	}
	c.and(`r.sequence >= ?`, oldest)
	// Every argument must be used, and only some filters use the person.
	n, err := first(ctx, s.db, scanOne[int], `SELECT count(*) FROM (SELECT CAST($1 AS TEXT) FROM reviews r`+c.String()+
		` ORDER BY r.sequence DESC LIMIT `+strconv.Itoa(filter.Limit)+`) AS found`, c.args...)
	return orMissing(n, err, nil)
}
