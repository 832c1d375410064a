package store

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/quire-review/quire/internal/model"
)

// maxThreadLength bounds what reading one thread costs.
const maxThreadLength = 1000

// CommentAddition is a comment to add.
type CommentAddition struct {
	By    model.Person
	Scope model.Scope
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
func (s *Store) Repeated(ctx context.Context, addition CommentAddition) (*ThreadComment, error) {
	return repeated(ctx, s.db, addition)
}

func repeated(ctx context.Context, q querier, addition CommentAddition) (*ThreadComment, error) {
	var fingerprint string
	id, err := first(ctx, q, func(rows *sql.Rows, id *string) error { return rows.Scan(id, &fingerprint) },
		`SELECT comment, fingerprint FROM comment_keys WHERE scope = $1 AND author = $2 AND key = $3`,
		addition.keyScope(), addition.By.ID, addition.Key)
	if id == nil {
		return nil, err
	}
	if fingerprint != addition.Fingerprint {
		return nil, model.ErrIdempotencyConflict
	}
	found, err := addition.result(ctx, q, *id)
	if model.HasCode(err, model.CodeNotFound) || found.Deleted {
		err = model.Errorf(model.CodeDeleted,
			"the comment that was written under this idempotency key has been deleted")
	}
	return &found, err
}

// keyScope is where an idempotency key counts: in the room, or in a series.
func (addition CommentAddition) keyScope() string {
	return cmp.Or(addition.Scope.Room, addition.Scope.Series)
}

func (addition CommentAddition) isEmpty() bool {
	return addition.Body == "" && len(addition.Attachments) == 0
}

// result returns the comment that was added or, where there is none, a blank one with the id of the thread.
func (addition CommentAddition) result(ctx context.Context, q querier, id string) (ThreadComment, error) {
	if !addition.isEmpty() {
		return findComment(ctx, q, addition.By, id)
	}
	thread, err := threadOf(ctx, q, threadsOfScope(addition.Scope), id)
	blank := model.Comment{
		ID: id, Thread: id, Author: addition.By.Author, State: model.CommentPosted, Attachments: []model.Attachment{},
	}
	return ThreadComment{StoredComment: model.StoredComment{Comment: blank}, In: thread}, err
}

// AddComment adds a person's draft, or an agent's comment. If its key has been used for the same content, it returns
// that comment instead.
func (s *Store) AddComment(
	ctx context.Context, addition CommentAddition,
) (added ThreadComment, created bool, err error) {
	err = s.write(ctx, func(w *writer) error {
		earlier, err := repeated(ctx, w, addition)
		if err != nil {
			return err
		}
		if earlier != nil {
			added = *earlier
			return nil
		}
		id, err := w.addComment(addition)
		if err != nil {
			return err
		}
		w.keepKey(addition, id)
		created = true
		added, err = addition.result(ctx, w, id)
		return err
	})
	return added, created, err
}

func (w *writer) keepKey(addition CommentAddition, comment string) {
	if addition.Key != "" {
		w.exec(`INSERT INTO comment_keys VALUES ($1, $2, $3, $4, $5)`,
			addition.keyScope(), addition.By.ID, addition.Key, addition.Fingerprint, comment)
	}
}

func (w *writer) addComment(addition CommentAddition) (id string, err error) {
	if err := checkRoomOpen(w.ctx, w, addition.Scope.Room); err != nil {
		return "", err
	}
	id = newID()
	sequence := w.next("comments")
	thread := ThreadHead{ID: id, Sequence: sequence, Review: addition.Turn}
	if addition.ReplyTo == "" {
		err = w.beginThread(thread, addition)
	} else {
		thread, err = threadOf(w.ctx, w, threadsFor(addition.By, addition.Scope), addition.ReplyTo)
	}
	if err != nil {
		return "", err
	}
	if addition.isEmpty() {
		id = thread.ID
	} else if err := w.insertComment(id, sequence, thread, addition); err != nil {
		return "", err
	}
	if addition.Resolved != nil {
		w.exec(`UPDATE threads SET resolved = $2 WHERE id = $1`, thread.ID, *addition.Resolved)
	}
	if addition.By.Kind != model.AuthorAgent {
		return id, nil
	}
	if addition.Resolved != nil && *addition.Resolved {
		w.dropWaitingReplies(thread.ID)
	} else if !addition.isEmpty() {
		w.addWaitingReply(thread.ID, id)
	}
	w.announceThread(thread.ID)
	if addition.isEmpty() && !*addition.Resolved { // to reopen a thread is no answer
		return id, nil
	}
	return id, w.answer(thread.ID, addition.ReplyTo)
}

// beginThread also ends the expiry of a review that quire view keeps, since the thread would go with it.
func (w *writer) beginThread(thread ThreadHead, addition CommentAddition) error {
	turn, err := w.liveReview(thread.Review)
	if err != nil {
		return err
	}
	w.exec(`INSERT INTO threads VALUES ($1, $2, $3, $4, $5, $6, $7, false, $8, $9)`,
		thread.ID, thread.Sequence, turn.ID, turn.Sequence, turn.Room, turn.Agent, turn.Repository,
		w.json(addition.Origin), w.json(addition.Anchor))
	w.exec(`UPDATE reviews SET expires_at = NULL WHERE id = $1 AND room = ''`, thread.Review)
	return nil
}

func (w *writer) insertComment(id string, sequence int64, thread ThreadHead, addition CommentAddition) error {
	if w.number(`SELECT count(*) FROM comments WHERE thread = $1`, thread.ID) >= maxThreadLength {
		return model.BadRequest("a thread holds at most %d comments; begin another", maxThreadLength)
	}
	by := addition.By
	state := model.InitialState(by.Author)
	w.exec(`INSERT INTO comments VALUES ($1, $2, $3, $4, $5, $6, $7, 1, false, $8, NULL, $9)`,
		id, sequence, thread.ID, by.ID, by.Kind, by.Name, string(state), w.now, addition.Body)
	if state == model.CommentDraft {
		w.announceDraft(id)
	}
	return w.attach(by, id, thread.Review, addition.Attachments)
}

// answer updates the comments of a thread in which the agent has answered.
func (w *writer) answer(thread, repliesTo string) error {
	comments, err := all(w.ctx, w, scanState, selectStates+` WHERE c.thread = $1`, thread)
	for _, comment := range comments {
		w.setState(comment, comment.StateAfterAnswer(model.FitName(repliesTo)))
	}
	return err
}
