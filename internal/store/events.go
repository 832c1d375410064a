package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

// announce adds an event. What quire view keeps has no room, and no events but those of its comments.
func (w *writer) announce(kind, room, review string) {
	if room != "" {
		w.exec(`INSERT INTO events VALUES ($1, $2, $3, $4, '', $5)`, w.next("events"), kind, room, review, w.now)
	}
}

func (w *writer) announceIn(kind, review, thread string) {
	w.exec(`INSERT INTO events VALUES ($1, $2, (SELECT room FROM reviews WHERE id = $3), $3, $4, $5)`,
		w.next("events"), kind, review, thread, w.now)
}

// announceThread tells streams and inboxes of a change. It must not be called for what is a draft, which nobody else
// may learn of.
func (w *writer) announceThread(id string) {
	w.updateWaiting(id)
	w.exec(`INSERT INTO events
		SELECT CAST($1 AS BIGINT), $2, t.room, t.review, t.id, CAST($3 AS BIGINT)`+fromThreads+` WHERE t.id = $4`,
		w.next("events"), model.EventComment, w.now, id)
}

// announceDraft tells the other pages of a comment's author. Their id follows the event's type, after a space.
func (w *writer) announceDraft(comment string) {
	w.exec(`INSERT INTO events
		SELECT CAST($1 AS BIGINT), CAST($2 AS TEXT) || c.author, t.room, t.review, t.id, CAST($3 AS BIGINT)`+fromThreads+`
		JOIN comments c ON c.thread = t.id WHERE c.id = $4`, w.next("events"), model.EventDraft+" ", w.now, comment)
}

func (w *writer) announceThreads(ids []string) {
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		w.announceThread(id)
	}
}

const selectEvents = `SELECT id, type, room, review, thread, created_at FROM events `

func scanEvent(rows *sql.Rows, e *model.Event) error {
	err := rows.Scan(&e.ID, &e.Type, &e.Room, &e.Review, &e.Thread, millis{&e.At})
	e.Type, e.Author, _ = strings.Cut(e.Type, " ")
	return err
}

// Events returns the next few events after an id, in one room or, for an empty name, in all.
func (s *Store) Events(ctx context.Context, room string, after int64) ([]model.Event, error) {
	if room == "" {
		return all(ctx, s.db, scanEvent, selectEvents+`WHERE id > $1 ORDER BY id LIMIT 200`, after)
	}
	return all(ctx, s.db, scanEvent, selectEvents+`WHERE room = $2 AND id > $1 ORDER BY id LIMIT 200`, after, room)
}

// EventsOf is Events for a turn: those of its room, without the comments of other scopes.
func (s *Store) EventsOf(ctx context.Context, turn model.StoredReview, after int64) ([]model.Event, error) {
	c := reviewsOfScope(turn.Scope())
	c.terms = []string{`(type NOT IN ('` + model.EventComment + `', '` + model.EventFeedback + `')
		OR EXISTS (SELECT 1 FROM reviews r` + c.String() + ` AND r.id = events.review))`}
	c.and(`room = ?`, turn.Room)
	c.and(`id > ?`, after)
	return all(ctx, s.db, scanEvent, selectEvents+c.String()+` ORDER BY id LIMIT 200`, c.args...)
}

// LastEvent returns the id of the latest event in one room or, for an empty name, in all. It is 0 if none is kept.
func (s *Store) LastEvent(ctx context.Context, room string) (int64, error) {
	const latest = `SELECT coalesce(max(id), 0) FROM events`
	if room == "" {
		return one[int64](ctx, s.lookups, latest)
	}
	return one[int64](ctx, s.lookups, latest+` WHERE room = $1`, room)
}

// BeginClaims counts all events so far as claimed, unless a server has claimed events before.
func (s *Store) BeginClaims(ctx context.Context) error {
	return s.writeOne(ctx,
		`INSERT INTO counters SELECT 'commands', coalesce(max(id), 0) FROM events WHERE true ON CONFLICT DO NOTHING`)
}

// ClaimEvent returns the next event that no server has claimed for its commands, or nil if there is none.
func (s *Store) ClaimEvent(ctx context.Context) (event *model.Event, err error) {
	err = s.write(ctx, func(w *writer) error {
		event, err = first(ctx, w, scanEvent,
			selectEvents+`WHERE id > (SELECT value FROM counters WHERE name = 'commands') ORDER BY id LIMIT 1`)
		if event != nil {
			w.exec(`UPDATE counters SET value = $1 WHERE name = 'commands'`, event.ID)
		}
		return err
	})
	return event, err
}
