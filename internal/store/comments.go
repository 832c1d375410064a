package store

import (
	"context"
	"database/sql"

	"github.com/quire-review/quire/internal/model"
)

// maxThreadLength bounds what reading one thread costs.
const maxThreadLength = 1000

// Writing is a comment to add.
type Writing struct {
	By    Person
	Scope Scope
	// ReplyTo names a comment in the scope. Without it a thread begins in Turn, at Origin.
	ReplyTo string
	Turn    string
	Origin  model.Location
	Anchor  any

	Body        string
	Attachments []string
	// Resolved, if set, also resolves or reopens the thread. Only then may a reply be empty, and it adds no comment.
	Resolved *bool
	// Key is the idempotency key, if there is one, and Fingerprint identifies the content under it.
	Key, Fingerprint string
}

// Repeated returns what was written under the same key before, or nil.
func (s *Store) Repeated(ctx context.Context, writing Writing) (*Entry, error) {
	return repeated(ctx, s.db, writing)
}

func repeated(ctx context.Context, q querier, writing Writing) (*Entry, error) {
	var fingerprint string
	id, err := first(ctx, q, func(rows *sql.Rows, id *string) error { return rows.Scan(id, &fingerprint) },
		`SELECT comment, fingerprint FROM comment_keys WHERE scope = $1 AND author = $2 AND key = $3`, writing.Scope.ofKeys(), writing.By.ID, writing.Key)
	if id == nil {
		return nil, err
	}
	if fingerprint != writing.Fingerprint {
		return nil, model.ErrIdempotencyConflict
	}
	found, err := writing.result(ctx, q, *id)
	if model.HasCode(err, model.CodeNotFound) || found.Deleted {
		err = model.Errorf(model.CodeDeleted, "the comment that was written under this idempotency key has been deleted")
	}
	return &found, err
}

func (writing Writing) isEmpty() bool { return writing.Body == "" && len(writing.Attachments) == 0 }

// result returns the comment that was added or, where there is none, a blank one with the id of the thread.
func (writing Writing) result(ctx context.Context, q querier, id string) (Entry, error) {
	if !writing.isEmpty() {
		return entry(ctx, q, writing.By, id)
	}
	thread, err := threadOf(ctx, q, writing.Scope.threads(), id)
	blank := model.Comment{ID: id, Thread: id, Author: writing.By.Author, State: model.CommentPosted, Attachments: []model.Attachment{}}
	return Entry{Comment{Comment: blank}, thread}, err
}

// AddComment adds a person's draft, or an agent's comment. If its key has been used for the same content, it returns
// that comment instead.
func (s *Store) AddComment(ctx context.Context, writing Writing) (added Entry, created bool, err error) {
	err = s.write(ctx, func(w *writer) error {
		earlier, err := repeated(ctx, w, writing)
		if err != nil {
			return err
		}
		if earlier != nil {
			added = *earlier
			return nil
		}
		id, err := w.addComment(writing)
		if err != nil {
			return err
		}
		if writing.Key != "" {
			w.exec(`INSERT INTO comment_keys VALUES ($1, $2, $3, $4, $5)`, writing.Scope.ofKeys(), writing.By.ID, writing.Key, writing.Fingerprint, id)
		}
		created = true
		added, err = writing.result(ctx, w, id)
		return err
	})
	return added, created, err
}

func (w *writer) addComment(writing Writing) (id string, err error) {
	if err := refuseArchived(w.ctx, w, writing.Scope.Room); err != nil {
		return "", err
	}
	id, sequence := newID(), w.next("comments")
	thread := Thread{ID: id, Sequence: sequence, Review: writing.Turn}
	if writing.ReplyTo == "" {
		err = w.beginThread(thread, writing)
	} else {
		thread, err = threadOf(w.ctx, w, threadsFor(writing.By, writing.Scope), writing.ReplyTo)
	}
	if err != nil {
		return "", err
	}
	if writing.isEmpty() {
		id = thread.ID
	} else if err := w.insertComment(id, sequence, thread, writing); err != nil {
		return "", err
	}
	if writing.Resolved != nil {
		w.exec(`UPDATE threads SET resolved = $2 WHERE id = $1`, thread.ID, *writing.Resolved)
	}
	if writing.By.Kind == model.AuthorAgent {
		if !writing.isEmpty() || *writing.Resolved {
			w.answer(thread.ID, writing.ReplyTo)
		}
		w.announceThread(thread.ID)
	}
	return id, nil
}

// beginThread also ends the expiry of a review that quire view keeps, since the thread would go with it.
func (w *writer) beginThread(thread Thread, writing Writing) error {
	turn, err := w.liveReview(thread.Review)
	if err != nil {
		return err
	}
	w.exec(`INSERT INTO threads VALUES ($1, $2, $3, $4, $5, $6, $7, false, $8, $9)`, thread.ID, thread.Sequence,
		turn.ID, turn.Sequence, turn.Room, turn.Agent, turn.Repository, w.json(writing.Origin), w.json(writing.Anchor))
	w.exec(`UPDATE reviews SET expires_at = NULL WHERE id = $1 AND room = ''`, thread.Review)
	return nil
}

func (w *writer) insertComment(id string, sequence int64, thread Thread, writing Writing) error {
	if w.number(`SELECT count(*) FROM comments WHERE thread = $1`, thread.ID) >= maxThreadLength {
		return model.BadRequest("a thread holds at most %d comments; begin another", maxThreadLength)
	}
	by, state := writing.By, model.CommentDraft
	if by.Kind == model.AuthorAgent {
		state = model.CommentPosted
	}
	w.exec(`INSERT INTO comments VALUES ($1, $2, $3, $4, $5, $6, $7, 1, false, $8, NULL, $9)`,
		id, sequence, thread.ID, by.ID, by.Kind, by.Name, string(state), w.now, writing.Body)
	return w.attach(by, id, thread.Review, writing.Attachments)
}

// answer leaves alone what the agent may not have read. It has read a comment that it names, unless that was edited.
func (w *writer) answer(thread, named string) {
	w.exec(`UPDATE comments SET state = 'answered' WHERE thread = $1
		AND (state = 'delivered' OR id = $2 AND version = 1 AND state IN ('sent', 'queued'))`, thread, model.FitName(named))
}
