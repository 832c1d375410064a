package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/quire-review/quire/internal/model"
)

// selectStates reads no more of comments than their next state depends on.
const selectStates = `SELECT c.id, c.thread, c.state, c.version FROM comments c`

func scanState(rows *sql.Rows, c *model.Comment) error {
	return rows.Scan(&c.ID, &c.Thread, &c.State, &c.Version)
}

// setState reports whether the state is a new one.
func (w *writer) setState(c model.Comment, state model.CommentState) (changed bool) {
	if state == c.State {
		return false
	}
	w.exec(`UPDATE comments SET state = $2 WHERE id = $1`, c.ID, string(state))
	return true
}

// commentToChange returns a comment that the caller may read, if they may write in its room and that is open.
func (w *writer) commentToChange(caller model.Caller, id string) (ThreadComment, error) {
	if err := caller.Require(model.RoleComment); err != nil {
		return ThreadComment{}, err
	}
	comment, err := findComment(w.ctx, w, caller.Person(), id)
	if err != nil {
		return comment, err
	}
	turn, err := w.liveReview(comment.In.Review)
	if err != nil {
		return comment, err
	}
	if !caller.In(turn.Room) {
		return comment, model.NotFound("comment")
	}
	return comment, checkRoomOpen(w.ctx, w, turn.Room)
}

// EditComment changes one of the caller's comments.
func (s *Store) EditComment(
	ctx context.Context, caller model.Caller, id string, change model.CommentChange,
) (comment ThreadComment, err error) {
	err = s.write(ctx, func(w *writer) error {
		comment, err = w.commentToChange(caller, id)
		if err != nil {
			return err
		}
		if err := caller.CheckEdit(comment.StoredComment); err != nil {
			return err
		}
		if err := w.checkNotOnForge(comment); err != nil {
			return err
		}
		var filesBefore []string
		for _, file := range comment.Attachments {
			filesBefore = append(filesBefore, file.ID)
		}
		body, files := comment.Body, filesBefore
		assign(&body, change.Body)
		assign(&files, change.Attachments)
		if body == "" && len(files) == 0 {
			return model.ErrEmptyComment
		}
		if body == comment.Body && slices.Equal(files, filesBefore) {
			return nil
		}
		w.rewrite(comment.Comment, body)
		if err := w.attach(caller.Person(), comment.ID, comment.In.Review, files); err != nil {
			return err
		}
		comment, err = findComment(ctx, w, caller.Person(), comment.ID)
		return err
	})
	return comment, err
}

// rewrite gives a comment another body. Nobody else has seen a draft, so its edit is no new version.
func (w *writer) rewrite(c model.Comment, body string) {
	state := c.StateAfterEdit()
	if state == model.CommentDraft {
		w.exec(`UPDATE comments SET body = $2 WHERE id = $1`, c.ID, body)
		w.announceDraft(c.ID)
		return
	}
	w.exec(`UPDATE comments SET body = $2, state = $3, version = version + 1, edited_at = $4 WHERE id = $1`,
		c.ID, body, string(state), w.now)
	w.announceThread(c.Thread)
}

// DeleteComment removes a comment, and a thread with its last one. It reports whether attachments went too.
func (s *Store) DeleteComment(ctx context.Context, caller model.Caller, id string) (hadFiles bool, err error) {
	err = s.write(ctx, func(w *writer) error {
		comment, err := w.commentToChange(caller, id)
		if err != nil {
			return err
		}
		if err := caller.CheckDelete(comment.StoredComment); err != nil {
			return err
		}
		if err := w.checkNotOnForge(comment); err != nil {
			return err
		}
		hadFiles = w.deleteComment(comment.Comment)
		return nil
	})
	return hadFiles, err
}

func (w *writer) deleteComment(comment model.Comment) (hadFiles bool) {
	if comment.State == model.CommentDraft {
		w.announceDraft(comment.ID)
	} else {
		w.announceThread(comment.Thread)
	}
	hadFiles = w.exec(`DELETE FROM attachments WHERE comment = $1`, comment.ID) > 0
	w.exec(`DELETE FROM waiting WHERE comment = $1`, comment.ID)
	w.exec(`DELETE FROM verdicts WHERE comment = $1`, comment.ID)
	if comment.ID == comment.Thread {
		w.exec(`UPDATE comments SET body = '', deleted = true, state = $2, edited_at = NULL WHERE id = $1`,
			comment.ID, string(model.StateAfterDelete))
	} else {
		w.exec(`DELETE FROM comments WHERE id = $1`, comment.ID)
	}
	w.exec(`DELETE FROM threads WHERE id = $1
		AND NOT EXISTS (SELECT 1 FROM comments WHERE thread = $1 AND NOT deleted)`, comment.Thread)
	return hadFiles
}

// Resolve resolves the thread that holds a comment, or reopens it.
func (s *Store) Resolve(ctx context.Context, caller model.Caller, id string, resolved bool) error {
	return s.write(ctx, func(w *writer) error {
		comment, err := w.commentToChange(caller, id)
		if err == nil {
			w.resolve(comment.Thread, resolved)
		}
		return err
	})
}

// resolve announces the change to everyone, unless the thread has only drafts.
func (w *writer) resolve(thread string, resolved bool) (changed bool) {
	if resolved {
		w.dropWaitingReplies(thread)
	}
	if w.exec(`UPDATE threads SET resolved = $2 WHERE id = $1 AND resolved <> $2`, thread, resolved) == 0 {
		return false
	}
	if w.exists(`SELECT 1 FROM comments WHERE thread = $1 AND state <> 'draft' AND NOT deleted`, thread) {
		w.announceThread(thread)
	} else {
		w.announceDraft(thread)
	}
	return true
}
