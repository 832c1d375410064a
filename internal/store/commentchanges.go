package store

import (
	"context"
	"slices"

	"github.com/quire-review/quire/internal/model"
)

// changeComment passes change a comment that the caller may read, in a room that is open.
func (s *Store) changeComment(ctx context.Context, caller model.Caller, id string, change func(*writer, Entry) error) error {
	return s.write(ctx, func(w *writer) error {
		e, err := entry(ctx, w, PersonOf(caller), id)
		if err != nil {
			return err
		}
		turn, err := w.liveReview(e.In.Review)
		if err != nil {
			return err
		}
		if !caller.In(turn.Room) {
			return model.NotFound("comment")
		}
		if err := refuseArchived(ctx, w, turn.Room); err != nil {
			return err
		}
		return change(w, e)
	})
}

// EditComment changes one of the caller's comments. One that has been sent goes to the agent again, and a guest's
// back to the owner.
func (s *Store) EditComment(ctx context.Context, caller model.Caller, id string, change model.CommentChange) (edited Entry, err error) {
	err = s.changeComment(ctx, caller, id, func(w *writer, e Entry) error {
		var before []string
		for _, file := range e.Attachments {
			before = append(before, file.ID)
		}
		body, files := e.Body, before
		assign(&body, change.Body)
		if change.Attachments != nil {
			files = *change.Attachments
		}
		switch edited = e; {
		case e.Deleted:
			return model.NotFound("comment")
		case e.AuthorID != caller.ID:
			return model.Forbidden("only its author may edit a comment")
		case body == "" && len(files) == 0:
			return model.ErrEmptyComment
		case body == e.Body && slices.Equal(files, before):
			return nil
		}
		w.rewrite(e.Comment, body)
		if err := w.attach(PersonOf(caller), e.ID, e.In.Review, files); err != nil {
			return err
		}
		edited, err = entry(ctx, w, PersonOf(caller), e.ID)
		return err
	})
	return edited, err
}

func (w *writer) rewrite(c Comment, body string) {
	state := model.CommentSent
	switch {
	case c.State == model.CommentDraft:
		w.exec(`UPDATE comments SET body = $2 WHERE id = $1`, c.ID, body)
		return
	case c.Author.Kind == model.AuthorGuest:
		state = model.CommentHeld
	case c.State == model.CommentQueued:
		state = c.State
	}
	w.exec(`UPDATE comments SET body = $2, state = $3, version = version + 1, edited_at = $4 WHERE id = $1`, c.ID, body, string(state), w.now)
	w.announceThread(c.Thread)
}

// DeleteComment removes a comment of the caller's or, for the owner, of anyone's. A thread goes with its last comment.
// It reports whether attachments went too.
func (s *Store) DeleteComment(ctx context.Context, caller model.Caller, id string) (hadFiles bool, err error) {
	err = s.changeComment(ctx, caller, id, func(w *writer, e Entry) error {
		switch {
		case e.Deleted:
			return model.NotFound("comment")
		case e.AuthorID != caller.ID && caller.Role != model.RoleOwner:
			return model.Forbidden("only its author or the owner may delete a comment")
		case e.State != model.CommentDraft:
			w.announceThread(e.Thread)
		}
		hadFiles = w.exec(`DELETE FROM attachments WHERE comment = $1`, e.ID) > 0
		if e.ID == e.Thread { // as posted, it waits for nobody
			w.exec(`UPDATE comments SET body = '', deleted = true, state = 'posted', edited_at = NULL WHERE id = $1`, e.ID)
		} else {
			w.exec(`DELETE FROM comments WHERE id = $1`, e.ID)
		}
		w.exec(`DELETE FROM threads WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM comments WHERE thread = $1 AND NOT deleted)`, e.Thread)
		return nil
	})
	return hadFiles, err
}

// Resolve resolves the thread that holds a comment, or reopens it.
func (s *Store) Resolve(ctx context.Context, caller model.Caller, id string, resolved bool) error {
	return s.changeComment(ctx, caller, id, func(w *writer, e Entry) error {
		if e.In.Resolved == resolved {
			return nil
		}
		w.exec(`UPDATE threads SET resolved = $2 WHERE id = $1`, e.Thread, resolved)
		if w.exists(`SELECT 1 FROM comments WHERE thread = $1 AND state <> 'draft' AND NOT deleted`, e.Thread) {
			w.announceThread(e.Thread)
		}
		return nil
	})
}
