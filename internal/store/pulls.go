package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// $1 is a series.
const inSeries = `review IN (SELECT id FROM reviews WHERE series = $1)`

// KeepPull makes a review a revision of a pull request, or updates what is known of that.
func (s *Store) KeepPull(ctx context.Context, review string, status model.PullStatus) error {
	return s.write(ctx, func(w *writer) error {
		if _, err := w.liveReview(review); err != nil {
			return err
		}
		w.exec(`INSERT INTO pulls VALUES ($1, $2, 0) ON CONFLICT (review) DO UPDATE SET status = $2`,
			review, w.json(status))
		return nil
	})
}

// Pull returns nil for a review that is not a revision of a pull request.
func (s *Store) Pull(ctx context.Context, review string) (*model.PullStatus, error) {
	return first(ctx, s.db, func(rows *sql.Rows, status *model.PullStatus) error {
		var text []byte
		if err := rows.Scan(&text); err != nil {
			return err
		}
		return json.Unmarshal(text, status)
	}, `SELECT status FROM pulls WHERE review = $1`, review)
}

// checkNotOnForge refuses to change a comment here alone. Only drafts and an agent's comments are not on the forge.
func (w *writer) checkNotOnForge(comment ThreadComment) error {
	isLocal := comment.State == model.CommentDraft || comment.Author.Kind == model.AuthorAgent
	if !isLocal && w.exists(`SELECT 1 FROM pulls WHERE review = $1`, comment.In.Review) {
		return model.Forbidden("this comment is on the pull request, so edit or delete it there")
	}
	return nil
}

// BeginPosting takes, for a time, the sole right to post to the pull request of a series. It reports whether that was
// free.
func (s *Store) BeginPosting(ctx context.Context, series string, lease time.Duration) (began bool, err error) {
	err = s.write(ctx, func(w *writer) error {
		began = !w.exists(`SELECT 1 FROM pulls WHERE `+inSeries+` AND posting_until > $2`, series, w.now)
		if began {
			w.exec(`UPDATE pulls SET posting_until = $2 WHERE `+inSeries, series, w.now+lease.Milliseconds())
		}
		return nil
	})
	return began, err
}

// RenewPosting makes that right last for a time from now.
func (s *Store) RenewPosting(ctx context.Context, series string, lease time.Duration) error {
	until := s.Now().Add(lease).UnixMilli()
	return s.writeOne(ctx, `UPDATE pulls SET posting_until = $2 WHERE `+inSeries, series, until)
}

// ExpectReview notes a review that is about to be posted, so that it is not taken for someone else's.
func (s *Store) ExpectReview(ctx context.Context, review, mark, author string) error {
	return s.writeOne(ctx, `INSERT INTO forge_reviews VALUES ($1, $2, $3, '')
		ON CONFLICT (review, mark) DO UPDATE SET author = $3, comment = ''`, review, mark, author)
}

// VerdictOf returns the comment that holds the verdict of a review that was wholly posted, or "".
func (s *Store) VerdictOf(ctx context.Context, review, mark string) (string, error) {
	return one[string](ctx, s.db, `SELECT comment FROM forge_reviews WHERE review = $1 AND mark = $2`, review, mark)
}

// MarkPosted ends the drafts of a series that have these marks. It leaves one that has been edited since.
func (s *Store) MarkPosted(ctx context.Context, scope model.Scope, marks []string) error {
	return s.write(ctx, func(w *writer) error {
		unlinked, err := w.unlinkedByMark(scope)
		for _, mark := range marks {
			if comment, ok := unlinked[mark]; ok {
				w.endDraft(comment.Comment)
			}
		}
		return err
	})
}

func (w *writer) endDraft(comment model.Comment) {
	if comment.State == model.CommentDraft {
		w.setState(comment, model.CommentPosted)
		w.announceThread(comment.Thread)
	}
}

// unlinkedByMark returns the owner's comments that have not yet been seen on the forge.
func (w *writer) unlinkedByMark(scope model.Scope) (map[string]model.StoredComment, error) {
	c := inThreads(threadsOfScope(scope))
	c.and(`c.author = ? AND NOT EXISTS (SELECT 1 FROM forge_comments f WHERE f.comment = c.id)`, model.OwnerID)
	comments, err := all(w.ctx, w, scanComment, selectComments+c.String(), c.args...)
	byMark := make(map[string]model.StoredComment, len(comments))
	for _, comment := range comments {
		byMark[model.MarkOf(comment.ID, comment.Body)] = comment
	}
	return byMark, err
}

// SubmitPosted stores the verdict of a review that has been posted with a mark, and returns its comment. That comment
// and the posted ones among some others take a.State. Drafts stay drafts.
func (s *Store) SubmitPosted(
	ctx context.Context, a VerdictAddition, mark string, comments []string,
) (verdict string, err error) {
	err = s.write(ctx, func(w *writer) error {
		if verdict, err = w.addVerdict(a); err != nil {
			return err
		}
		w.exec(`UPDATE forge_reviews SET comment = $3 WHERE review = $1 AND mark = $2`, a.Comment.Turn, mark, verdict)
		w.exec(`UPDATE comments SET state = $2 WHERE id = $1`, verdict, string(a.State))
		w.announceThread(verdict)
		if a.State != model.CommentSent {
			return nil
		}
		for _, id := range comments {
			w.exec(`UPDATE comments SET state = 'sent' WHERE id = $1 AND state = 'posted'`, id)
		}
		w.announceIn(model.EventFeedback, a.Comment.Turn, "")
		return nil
	})
	return verdict, err
}
