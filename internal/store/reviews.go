package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

// Review is a card with what only the server needs.
type Review struct {
	model.Review
	Sequence int64
	// Blob is the key of the archive, and empty once that is purged or deleted.
	Blob string
	Size int64
	// Fingerprint identifies the content, for comparing under an idempotency key.
	Fingerprint string
}

// selectReviews takes the person whose marks to read as $1.
const selectReviews = `SELECT r.id, r.sequence, r.room, r.agent, r.repository, r.summary, r.created_at, r.status, r.outline,
	coalesce(r.blob, ''), r.size, r.fingerprint, EXISTS (SELECT 1 FROM seen WHERE review = r.id AND person = $1) FROM reviews r `

func scanReview(rows *sql.Rows, r *Review) error {
	var outline []byte
	err := rows.Scan(&r.ID, &r.Sequence, &r.Room, &r.Agent, &r.Repository, &r.Summary, millis{&r.CreatedAt}, &r.Status, &outline,
		&r.Blob, &r.Size, &r.Fingerprint, &r.Seen)
	if err != nil {
		return err
	}
	return json.Unmarshal(outline, &r.Outline)
}

// Review returns a review that the caller may know of, also a purged or deleted one.
func (s *Store) Review(ctx context.Context, caller model.Caller, id string) (Review, error) {
	review, err := first(ctx, s.lookups, scanReview, selectReviews+`WHERE r.id = $2`, caller.ID, model.FitName(id))
	if review != nil && !caller.In(review.Room) {
		review = nil
	}
	return orMissing(review, err, model.NotFound("review"))
}

// Filter picks reviews that are in a room and not deleted.
type Filter struct {
	// Room is empty for all of the caller's rooms that are not archived.
	Room string
	// Agent and Repository are nil for any.
	Agent, Repository *string
	Unseen            bool
	// After leaves out reviews up to that sequence number.
	After  int64
	Cursor string
	Limit  int
}

// A condition is SQL that grows with its arguments.
type condition struct {
	terms []string
	args  []any
}

// and adds a term whose "?" stands for value.
func (c *condition) and(term string, value any) {
	c.args = append(c.args, value)
	c.terms = append(c.terms, strings.ReplaceAll(term, "?", "$"+strconv.Itoa(len(c.args))))
}

func (c *condition) String() string { return ` WHERE ` + strings.Join(c.terms, ` AND `) }

// listed selects the reviews of room, or of all open rooms, that the caller may list. Earlier arguments come first.
func listed(caller model.Caller, room string, earlier ...any) *condition {
	c := &condition{terms: []string{`r.status <> 'deleted'`, `r.agent <> ''`}, args: earlier}
	if caller.Role != model.RoleOwner {
		c.and(`r.room = ?`, caller.Room)
	}
	if room != "" {
		c.and(`r.room = ?`, room)
	} else {
		c.terms = append(c.terms, `EXISTS (SELECT 1 FROM rooms WHERE name = r.room AND archived_at IS NULL)`)
	}
	return c
}

func (f *Filter) condition(caller model.Caller) (*condition, error) {
	c := listed(caller, f.Room, caller.ID)
	if f.Agent != nil {
		c.and(`r.agent = ?`, *f.Agent)
	}
	if f.Repository != nil {
		c.and(`r.repository = ?`, *f.Repository)
	}
	if f.Unseen {
		c.terms = append(c.terms, `NOT EXISTS (SELECT 1 FROM seen WHERE review = r.id AND person = $1)`)
	}
	// Given both bounds, SQLite expects so few rows that it passes over the index of an agent's reviews.
	if f.Cursor != "" {
		before, err := strconv.ParseInt(f.Cursor, 10, 64)
		if err != nil {
			return nil, model.BadRequest("the cursor is not one that this server gave")
		}
		c.and(`r.sequence < ?`, before)
	}
	if f.After > 0 {
		c.and(`r.sequence > ?`, f.After)
	}
	return c, nil
}

// Reviews returns one page of cards, newest first.
func (s *Store) Reviews(ctx context.Context, caller model.Caller, filter Filter) (model.Reviews, error) {
	page := model.Reviews{Reviews: []model.Review{}}
	c, err := filter.condition(caller)
	if err != nil {
		return page, err
	}
	found, err := all(ctx, s.db, scanReview, selectReviews+c.String()+` ORDER BY r.sequence DESC LIMIT `+strconv.Itoa(filter.Limit+1), c.args...)
	for i, review := range found {
		if i == filter.Limit {
			page.NextCursor = new(strconv.FormatInt(found[i-1].Sequence, 10))
			break
		}
		page.Reviews = append(page.Reviews, review.Review)
	}
	return page, err
}

// SetSeen marks one review as seen by the caller, or as not seen.
func (s *Store) SetSeen(ctx context.Context, caller model.Caller, id string, seen bool) error {
	return s.write(ctx, func(w *writer) error {
		if seen {
			w.exec(`INSERT INTO seen SELECT id, $2 FROM reviews WHERE id = $1 ON CONFLICT DO NOTHING`, id, caller.ID)
		} else {
			w.exec(`DELETE FROM seen WHERE review = $1 AND person = $2`, id, caller.ID)
		}
		return nil
	})
}

// SeeAll marks the reviews of a filter as seen, up to and including the one with the id newest, so that a
// turn which arrived since the person looked stays unseen.
func (s *Store) SeeAll(ctx context.Context, caller model.Caller, filter Filter, newest string) error {
	c, err := filter.condition(caller)
	if err != nil {
		return err
	}
	c.and(`r.sequence <= (SELECT sequence FROM reviews WHERE id = ?)`, newest)
	return s.write(ctx, func(w *writer) error {
		w.exec(`INSERT INTO seen SELECT r.id, $1 FROM reviews r`+c.String()+` ON CONFLICT DO NOTHING`, c.args...)
		return nil
	})
}
