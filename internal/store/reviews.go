package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/quire-review/quire/internal/model"
)

// selectReviews takes the person whose marks to read as $1.
const selectReviews = `SELECT r.id, r.sequence, r.room, r.agent, r.repository, r.summary, r.created_at, r.status,
	r.outline, coalesce(r.blob, ''), r.size, r.fingerprint, r.series, r.revision,
	EXISTS (SELECT 1 FROM seen WHERE review = r.id AND person = $1) FROM reviews r `

func scanReview(rows *sql.Rows, r *model.StoredReview) error {
	var outline []byte
	err := rows.Scan(&r.ID, &r.Sequence, &r.Room, &r.Agent, &r.Repository, &r.Summary, millis{&r.CreatedAt},
		&r.Status, &outline, &r.Blob, &r.Size, &r.Fingerprint, &r.Series, &r.Revision, &r.Seen)
	if err != nil {
		return err
	}
	return json.Unmarshal(outline, &r.Outline)
}

// Review returns a review that the caller may know of, also a purged or deleted one.
func (s *Store) Review(ctx context.Context, caller model.Caller, id string) (model.StoredReview, error) {
	review, err := first(ctx, s.lookups, scanReview, selectReviews+`WHERE r.id = $2`, caller.ID, model.FitName(id))
	if review != nil && !caller.In(review.Room) {
		review = nil
	}
	return orMissing(review, err, model.NotFound("review"))
}

// Terms on the reviews r. $1 is a person.
const (
	isTurn    = `r.status <> 'deleted' AND r.agent <> ''`
	isDerived = `r.agent = '' AND r.revision = 0`
	isUnseen  = `NOT EXISTS (SELECT 1 FROM seen WHERE review = r.id AND person = $1)`
)

// listed selects the reviews of room, or of all open rooms, that the caller may list. Earlier arguments come first.
func listed(caller model.Caller, room string, earlier ...any) *condition {
	c := &condition{terms: []string{isTurn}, args: earlier}
	c.inRoomsOf(caller)
	if room != "" {
		c.and(`r.room = ?`, room)
	} else {
		c.terms = append(c.terms, `EXISTS (SELECT 1 FROM rooms WHERE name = r.room AND archived_at IS NULL)`)
	}
	return c
}

// filtered selects the reviews r of a filter. Its first argument is the caller's id.
func filtered(caller model.Caller, f model.ReviewFilter) (*condition, error) {
	c := listed(caller, f.Room, caller.ID)
	if f.Unseen {
		c.terms = append(c.terms, isUnseen)
	}
	return c, c.narrow(f)
}

// narrow keeps the rows r of a filter's agent, repository and stretch of sequences.
func (c *condition) narrow(f model.ReviewFilter) error {
	if f.Agent != nil {
		c.and(`r.agent = ?`, *f.Agent)
	}
	if f.Repository != nil {
		c.and(`r.repository = ?`, *f.Repository)
	}
	// Given both bounds, SQLite expects so few rows that it passes over the index of an agent's reviews.
	if f.Cursor != "" {
		before, err := strconv.ParseInt(f.Cursor, 10, 64)
		if err != nil {
			return model.BadRequest("the cursor is not one that this server gave")
		}
		c.and(`r.sequence < ?`, before)
	}
	if f.After > 0 {
		c.and(`r.sequence > ?`, f.After)
	}
	return nil
}

// Reviews returns one page of cards, newest first.
func (s *Store) Reviews(ctx context.Context, caller model.Caller, filter model.ReviewFilter) (model.Reviews, error) {
	page := model.Reviews{Reviews: []model.Review{}}
	c, err := filtered(caller, filter)
	if err != nil {
		return page, err
	}
	if filter.Unseen {
		oneMore := filter
		oneMore.Limit++
		sequences, err := s.unseenSequences(ctx, caller, oneMore)
		if len(sequences) == 0 || err != nil {
			return page, err
		}
		c = &condition{terms: []string{isTurn}, args: []any{caller.ID}}
		among(c, `r.sequence`, sequences)
	}
	found, err := all(ctx, s.db, scanReview,
		selectReviews+c.String()+` ORDER BY r.sequence DESC LIMIT `+strconv.Itoa(filter.Limit+1), c.args...)
	for i, review := range found {
		if i == filter.Limit {
			page.NextCursor = new(strconv.FormatInt(found[i-1].Sequence, 10))
			break
		}
		page.Reviews = append(page.Reviews, review.Review)
	}
	return page, err
}

// CountSince counts the reviews of a filter from its cursor down to the sequence oldest, and stops at its limit.
func (s *Store) CountSince(
	ctx context.Context, caller model.Caller, filter model.ReviewFilter, oldest int64,
) (int, error) {
	if filter.Unseen {
		sequences, err := s.unseenSequences(ctx, caller, filter)
		return len(slices.DeleteFunc(sequences, func(sequence int64) bool { return sequence < oldest })), err
	}
	c, err := filtered(caller, filter)
	if err != nil {
		return 0, err
	}
	c.and(`r.sequence >= ?`, oldest)
	// Every argument must be used, the person too.
	return one[int](ctx, s.db, `SELECT count(*) FROM (SELECT CAST($1 AS TEXT) FROM reviews r`+c.String()+
		` ORDER BY r.sequence DESC LIMIT `+strconv.Itoa(filter.Limit)+`) AS found`, c.args...)
}
