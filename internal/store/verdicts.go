package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/quire-review/quire/internal/model"
)

// verdictsRead is how many of a scope's latest verdicts are looked at to find each person's.
const verdictsRead = "100"

// VerdictAddition is a submission to store.
type VerdictAddition struct {
	model.Submission
	// Comment is the comment on the whole review that stands for it.
	Comment CommentAddition
	// State is what that comment and the caller's drafts become.
	State model.CommentState
}

// Submit stores a verdict and sends the caller's drafts, wholly or not at all. A repeat of its key changes nothing.
func (s *Store) Submit(
	ctx context.Context, caller model.Caller, turn model.StoredReview, a VerdictAddition,
) (submitted model.Submitted, err error) {
	submitted = model.Submitted{Verdict: a.Verdict, Sent: model.Sent{State: a.State}}
	err = s.write(ctx, func(w *writer) error {
		earlier, err := repeated(ctx, w, a.Comment)
		if earlier != nil {
			submitted.Comment = earlier.ID
		}
		if earlier != nil || err != nil {
			return err
		}
		if submitted.Comment, err = w.addVerdict(a); err != nil {
			return err
		}
		withVerdict, err := w.send(caller, turn, a.State)
		if err != nil {
			return err
		}
		submitted.Count = withVerdict - 1
		return model.Sending{Drafts: a.Drafts}.CheckDrafts(submitted.Count)
	})
	return submitted, err
}

func (w *writer) addVerdict(a VerdictAddition) (comment string, err error) {
	if a.Verdict != model.VerdictCommented {
		if err := w.resolveVerdicts(a.Comment.By, a.Comment.Scope); err != nil {
			return "", err
		}
	}
	if comment, err = w.addComment(a.Comment); err != nil {
		return "", err
	}
	w.keepKey(a.Comment, comment)
	w.exec(`INSERT INTO verdicts SELECT id, sequence, review, room, agent, repository, CAST($2 AS TEXT)
		FROM threads WHERE id = $1`, comment, string(a.Verdict))
	return comment, nil
}

// resolveVerdicts closes the threads of a person's earlier verdicts, whose place a new one takes.
func (w *writer) resolveVerdicts(by model.Person, scope model.Scope) error {
	c := inScope(scope, `v`, `review`)
	c.and(`c.author = ?`, by.ID)
	threads, err := all(w.ctx, w, scanOne[string], `SELECT t.id FROM verdicts v JOIN comments c ON c.id = v.comment
		JOIN threads t ON t.id = c.thread`+c.String()+` AND NOT t.resolved`, c.args...)
	for _, thread := range threads {
		w.resolve(thread, true)
	}
	return err
}

// Verdicts returns each person's last approval or request for changes up to a turn or revision, newest first.
func (s *Store) Verdicts(ctx context.Context, reader model.Person, turn model.Review) ([]model.GivenVerdict, error) {
	type stored struct {
		model.GivenVerdict
		author, fingerprint string
	}
	c := inScope(turn.Scope(), `v`, `review`)
	c.and(`v.verdict <> ?`, string(model.VerdictCommented))
	c.and(`r.sequence <= (SELECT sequence FROM reviews WHERE id = ?)`, turn.ID)
	c.and(readableBy(reader), reader.ID)
	found, err := all(ctx, s.lookups, func(rows *sql.Rows, v *stored) error {
		return rows.Scan(&v.Verdict, &v.Author.Kind, &v.Author.Name, &v.Comment, &v.Review, &v.Revision,
			millis{&v.CreatedAt}, &v.author, &v.fingerprint)
	}, `SELECT v.verdict, c.author_kind, c.author_name, c.id, r.id, r.revision, c.created_at, c.author, r.fingerprint
		FROM verdicts v JOIN comments c ON c.id = v.comment JOIN reviews r ON r.id = v.review`+c.String()+`
		ORDER BY v.sequence DESC LIMIT `+verdictsRead, c.args...)
	if len(found) == 0 {
		return nil, err
	}
	latest, err := s.Latest(ctx, turn.Scope())
	var standing []model.GivenVerdict
	for i, verdict := range found {
		if !slices.ContainsFunc(found[:i], func(later stored) bool { return later.author == verdict.author }) {
			verdict.Stale = verdict.fingerprint != latest.Fingerprint
			standing = append(standing, verdict.GivenVerdict)
		}
	}
	return standing, err
}

// LastVerdict returns the owner's last approval or request for changes in a scope, or on the one review there that is
// named. It has only what was given, where and when, and is empty if there is none.
func (s *Store) LastVerdict(ctx context.Context, scope model.Scope, review string) (model.GivenVerdict, error) {
	c := inScope(scope, `v`, `review`)
	c.and(`v.verdict <> ?`, string(model.VerdictCommented))
	c.and(`c.author = ?`, model.OwnerID)
	if review != "" {
		c.and(`v.review = ?`, review)
	}
	last, err := first(ctx, s.db, func(rows *sql.Rows, v *model.GivenVerdict) error {
		return rows.Scan(&v.Verdict, &v.Review, &v.Revision, millis{&v.CreatedAt})
	}, `SELECT v.verdict, r.id, r.revision, c.created_at FROM verdicts v JOIN comments c ON c.id = v.comment
		JOIN reviews r ON r.id = v.review`+c.String()+` ORDER BY v.sequence DESC LIMIT 1`, c.args...)
	return orMissing(last, err, nil)
}
