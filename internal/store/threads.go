package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/quire-review/quire/internal/model"
)

// idsAtOnce keeps a query's arguments few, since the driver binds them in quadratic time.
const idsAtOnce = 200

// ThreadHead is a thread without its comments.
type ThreadHead struct {
	ID       string
	Sequence int64
	// Review is the turn in which it was begun.
	Review     string
	Repository string
	Resolved   bool
	Origin     model.Location
	// Anchor is the JSON by which it finds its lines again.
	Anchor []byte
}

const (
	fromThreads    = ` FROM threads t`
	selectThreads  = `SELECT t.id, t.sequence, t.review, t.repository, t.resolved, t.origin, t.anchor` + fromThreads
	selectComments = `SELECT c.id, c.thread, c.author, c.author_kind, c.author_name, c.state, c.version, c.deleted,
		c.created_at, c.edited_at, c.body, coalesce((SELECT verdict FROM verdicts WHERE comment = c.id), '')
		FROM comments c`
)

func scanThread(rows *sql.Rows, t *ThreadHead) error {
	var origin []byte
	if err := rows.Scan(&t.ID, &t.Sequence, &t.Review, &t.Repository, &t.Resolved, &origin, &t.Anchor); err != nil {
		return err
	}
	return json.Unmarshal(origin, &t.Origin)
}

func scanComment(rows *sql.Rows, c *model.StoredComment) error {
	c.Attachments = []model.Attachment{}
	return rows.Scan(&c.ID, &c.Thread, &c.AuthorID, &c.Author.Kind, &c.Author.Name, &c.State, &c.Version, &c.Deleted,
		millis{&c.CreatedAt}, optionalMillis{&c.EditedAt}, &c.Body, &c.Verdict)
}

// threadsFor keeps the threads of a scope in which the person may read something.
func threadsFor(p model.Person, scope model.Scope) *condition {
	c := threadsOfScope(scope)
	c.and(`EXISTS (SELECT 1 FROM comments c WHERE c.thread = t.id AND NOT c.deleted AND `+readableBy(p)+`)`, p.ID)
	return c
}

// threadsIn leaves out those of later turns.
func threadsIn(p model.Person, turn model.StoredReview) *condition {
	c := threadsFor(p, turn.Scope())
	c.and(`t.review_sequence <= ?`, turn.Sequence)
	return c
}

// Threads returns the threads that a turn lists after a sequence number, oldest first.
func (s *Store) Threads(
	ctx context.Context, p model.Person, turn model.StoredReview, after int64, limit int,
) ([]ThreadHead, error) {
	c := threadsIn(p, turn)
	c.and(`t.sequence > ?`, after)
	return all(ctx, s.db, scanThread,
		selectThreads+c.String()+` ORDER BY t.sequence LIMIT `+strconv.Itoa(limit), c.args...)
}

// CountThreads counts the threads that a turn lists.
func (s *Store) CountThreads(ctx context.Context, p model.Person, turn model.StoredReview) (int, error) {
	c := threadsIn(p, turn)
	return one[int](ctx, s.lookups, `SELECT count(*)`+fromThreads+c.String(), c.args...)
}

// ThreadOf returns the thread that holds a comment, if a turn lists it.
func (s *Store) ThreadOf(
	ctx context.Context, p model.Person, turn model.StoredReview, comment string,
) (ThreadHead, error) {
	return threadOf(ctx, s.db, threadsIn(p, turn), comment)
}

func threadOf(ctx context.Context, q querier, c *condition, comment string) (ThreadHead, error) {
	c.and(`t.id = (SELECT thread FROM comments WHERE id = ?)`, model.FitName(comment))
	thread, err := first(ctx, q, scanThread, selectThreads+c.String(), c.args...)
	return orMissing(thread, err, model.NotFound("comment"))
}

// CommentsOf returns, by thread, the comments that the person may read, oldest first.
func (s *Store) CommentsOf(
	ctx context.Context, p model.Person, threads []ThreadHead,
) (map[string][]model.StoredComment, error) {
	byThread := make(map[string][]model.StoredComment, len(threads))
	for batch := range slices.Chunk(threads, idsAtOnce) {
		ids := make([]string, len(batch))
		for i, thread := range batch {
			ids[i] = thread.ID
		}
		c := new(condition)
		among(c, `c.thread`, ids)
		c.and(readableBy(p), p.ID)
		comments, err := commentsWhere(ctx, s.db, c)
		if err != nil {
			return nil, err
		}
		for _, comment := range comments {
			byThread[comment.Thread] = append(byThread[comment.Thread], comment)
		}
	}
	return byThread, nil
}

// commentsWhere returns the comments c of a condition with their attachments.
func commentsWhere(ctx context.Context, q querier, c *condition) ([]model.StoredComment, error) {
	comments, err := all(ctx, q, scanComment, selectComments+c.String()+` ORDER BY c.sequence`, c.args...)
	if err != nil {
		return nil, err
	}
	files, err := all(ctx, q, scanAttachment,
		selectAttachments+` JOIN comments c ON c.id = a.comment`+c.String()+` ORDER BY a.position`, c.args...)
	byComment := map[string][]model.Attachment{}
	for _, file := range files {
		byComment[file.Comment] = append(byComment[file.Comment], file.Attachment)
	}
	for i := range comments {
		comments[i].Attachments = append(comments[i].Attachments, byComment[comments[i].ID]...)
	}
	return comments, err
}

// ThreadComment is a comment with its thread.
type ThreadComment struct {
	model.StoredComment
	In ThreadHead
}

// findComment returns a comment that the person may read.
func findComment(ctx context.Context, q querier, p model.Person, id string) (e ThreadComment, err error) {
	c := new(condition)
	c.and(`c.id = ?`, model.FitName(id))
	c.and(readableBy(p), p.ID)
	comments, err := commentsWhere(ctx, q, c)
	if err != nil {
		return e, err
	}
	if len(comments) == 0 {
		return e, model.NotFound("comment")
	}
	e.StoredComment = comments[0]
	e.In, err = threadOf(ctx, q, new(condition), e.ID)
	return e, err
}
