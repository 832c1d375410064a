package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"

	"github.com/quire-review/quire/internal/model"
)

// Import is a comment from a file or, with Resolved and no body, a change to the thread that ReplyTo names.
// A reply also has an origin and an anchor, for when its thread is gone.
type Import struct {
	CommentAddition
	// Source is its id in the file, and Revision rises with each edit there.
	Source   string
	Revision int64
}

type importRecord struct {
	revision             int64
	comment, fingerprint string
}

// Import adds, all or none, what the workspace has not had yet. It reports for each whether it took effect.
func (s *Store) Import(ctx context.Context, room string, imports []Import) (taken []bool, err error) {
	taken = make([]bool, len(imports))
	err = s.write(ctx, func(w *writer) error {
		if err := checkRoomOpen(ctx, w, room); err != nil {
			return err
		}
		m := merge{writer: w, standIns: map[string]string{}}
		for i, in := range imports {
			if taken[i], err = m.take(in); err != nil {
				return err
			}
		}
		return nil
	})
	return taken, err
}

type merge struct {
	*writer
	// standIns maps a thread that is gone to the first of its replies, which the others then follow.
	standIns map[string]string
}

func (m merge) take(in Import) (taken bool, err error) {
	earlier, err := m.recordOf(in.Scope, in.Source)
	if err != nil {
		return false, err
	}
	gone := in.ReplyTo
	if in.ReplyTo, err = m.threadFor(in, in.ReplyTo); err != nil {
		return false, err
	}
	var id string
	switch {
	case earlier != nil && earlier.revision >= in.Revision:
		id = earlier.comment
	case in.Resolved != nil:
		id = in.ReplyTo
		taken = m.resolve(id, *in.Resolved)
	case earlier != nil:
		id, taken, err = m.revise(in, *earlier)
	case m.holds(in.Scope, in.Source): // an archive carries it back to where it came from
		id = in.Source
	default:
		id, err = m.addComment(in.CommentAddition)
		taken = true
	}
	madeByImport := earlier != nil && in.Resolved == nil && id != in.Source
	if err == nil && madeByImport && earlier.revision <= in.Revision {
		taken = m.rename(in, id) || taken
	}
	if gone != "" && in.ReplyTo == "" && in.Resolved == nil {
		m.standIns[gone] = id
	}
	if id != "" && err == nil && (earlier == nil || earlier.revision < in.Revision) {
		m.exec(`INSERT INTO imported VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (source, review) DO UPDATE SET revision = $3, comment = $4, fingerprint = $5`,
			in.Source, in.Turn, in.Revision, id, model.Hash(in.Body))
	}
	return taken, err
}

func (m merge) recordOf(scope model.Scope, source string) (*importRecord, error) {
	c := reviewsOfScope(scope)
	c.and(`i.source = ?`, model.FitName(source))
	scan := func(rows *sql.Rows, r *importRecord) error { return rows.Scan(&r.revision, &r.comment, &r.fingerprint) }
	return first(m.ctx, m.writer, scan, `SELECT i.revision, i.comment, i.fingerprint FROM imported i
		JOIN reviews r ON r.id = i.review`+c.String()+` ORDER BY i.revision DESC`, c.args...)
}

// ImportRecords returns what has been imported in a scope, earlier revisions first.
func (s *Store) ImportRecords(ctx context.Context, scope model.Scope) ([]model.ImportRecord, error) {
	c := reviewsOfScope(scope)
	scan := func(rows *sql.Rows, r *model.ImportRecord) error {
		return rows.Scan(&r.Source, &r.Revision, &r.Comment)
	}
	return all(ctx, s.db, scan, `SELECT i.source, i.revision, i.comment FROM imported i
		JOIN reviews r ON r.id = i.review`+c.String()+` ORDER BY i.revision, i.source`, c.args...)
}

// rename takes a writer's corrected name into a comment that the same person imported.
func (m merge) rename(in Import, comment string) (renamed bool) {
	const update = `UPDATE comments SET author_name = $3 WHERE id = $1 AND author = $2 AND author_name <> $3`
	if m.exec(update, comment, in.By.ID, in.By.Name) == 0 {
		return false
	}
	m.announceDraft(comment) // others see the name when they next read the thread
	return true
}

func (m merge) holds(scope model.Scope, comment string) bool {
	c := threadsOfScope(scope)
	c.and(`c.id = ?`, comment)
	return m.exists(`SELECT 1`+fromThreads+` JOIN comments c ON c.thread = t.id`+c.String(), c.args...)
}

// threadFor returns the thread that an id in a file stands for, or "" if the importer sees none.
func (m merge) threadFor(in Import, source string) (string, error) {
	if source == "" {
		return "", nil
	}
	record, err := m.recordOf(in.Scope, source)
	if err != nil {
		return "", err
	}
	id := source
	if record != nil {
		id = record.comment
	}
	thread, err := threadOf(m.ctx, m.writer, threadsFor(in.By, in.Scope), cmp.Or(m.standIns[source], id))
	if model.HasCode(err, model.CodeNotFound) {
		return "", nil
	}
	return thread.ID, err
}

// revise takes an edit into the draft that an import made. Where that has been sent or changed since, the edit follows
// it as another draft, and where it has been deleted it stays so.
func (m merge) revise(in Import, earlier importRecord) (id string, taken bool, err error) {
	e, err := findComment(m.ctx, m.writer, in.By, earlier.comment)
	switch {
	case model.HasCode(err, model.CodeNotFound) || e.Deleted:
		return "", false, nil
	case err != nil:
		return "", false, err
	case e.State == model.CommentDraft && model.Hash(e.Body) == earlier.fingerprint:
		m.rewrite(e.Comment, in.Body)
		return e.ID, true, nil
	}
	in.ReplyTo = e.Thread
	id, err = m.addComment(in.CommentAddition)
	return id, true, err
}

// ReviewsSized returns the newest reviews that the caller may read and that have a view with these totals.
func (s *Store) ReviewsSized(
	ctx context.Context, caller model.Caller, totals model.Totals, limit int,
) ([]model.StoredReview, error) {
	fields, err := json.Marshal(totals)
	if err != nil {
		return nil, err
	}
	c := &condition{terms: []string{`r.blob IS NOT NULL`}, args: []any{caller.ID, limit}}
	c.and(`r.outline LIKE ?`, "%"+string(fields[1:len(fields)-1])+",%")
	c.inRoomsOf(caller)
	return all(ctx, s.db, scanReview, selectReviews+c.String()+` ORDER BY r.sequence DESC LIMIT $2`, c.args...)
}
