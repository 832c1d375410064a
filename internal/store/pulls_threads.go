package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/quire-review/quire/internal/model"
)

// ForgeLink ties a comment to its copy on a forge.
type ForgeLink struct {
	model.Comment
	ForgeID string
	// ForgeThread is the id of the first comment of its thread there, and Spot that thread's line. A comment on no
	// file has neither.
	ForgeThread, Spot string

	fingerprint string
	resolved    bool
}

// ForgeLinks returns the links of a series' comments, oldest first.
func (s *Store) ForgeLinks(ctx context.Context, scope model.Scope) ([]ForgeLink, error) {
	return forgeLinks(ctx, s.db, scope)
}

func forgeLinks(ctx context.Context, q querier, scope model.Scope) ([]ForgeLink, error) {
	c := inThreads(threadsOfScope(scope))
	return all(ctx, q, func(rows *sql.Rows, l *ForgeLink) error {
		return rows.Scan(&l.ID, &l.Thread, &l.Author.Kind, &l.State,
			&l.ForgeID, &l.ForgeThread, &l.Spot, &l.fingerprint, &l.resolved)
	}, `SELECT c.id, c.thread, c.author_kind, c.state, f.forge_id, f.forge_thread, f.spot, f.fingerprint, f.resolved
		FROM forge_comments f JOIN comments c ON c.id = f.comment`+c.String()+` ORDER BY c.sequence`, c.args...)
}

// ForgeThread is a thread to take from a forge.
type ForgeThread struct {
	model.ForgeThread
	// Origin and Anchor are needed unless its first comment has a link.
	Origin model.Location
	Anchor any
}

// MergeForge makes a series' threads agree with all those of its pull request. New ones begin in turn. name gives the
// name under which a login is shown.
func (s *Store) MergeForge(
	ctx context.Context, turn model.StoredReview, threads []ForgeThread, name func(login string) string,
) error {
	return s.write(ctx, func(w *writer) error {
		m := forgeMerge{writer: w, turn: turn, name: name}
		if err := m.load(); err != nil {
			return err
		}
		for _, thread := range threads {
			if err := m.takeThread(thread); err != nil {
				return err
			}
		}
		m.dropDeleted()
		w.announceThreads(m.changed)
		return nil
	})
}

type forgeMerge struct {
	*writer
	turn model.StoredReview
	name func(login string) string

	// links holds, by forge id, those that the forge has not listed yet.
	links    map[string][]ForgeLink
	unlinked map[string]model.StoredComment
	// ownReviews holds the author of each review that Quire posted, by its mark.
	ownReviews map[string]string
	changed    []string
}

func (m *forgeMerge) load() error {
	links, err := forgeLinks(m.ctx, m.writer, m.turn.Scope())
	if err != nil {
		return err
	}
	m.links = map[string][]ForgeLink{}
	for _, link := range links {
		m.links[link.ForgeID] = append(m.links[link.ForgeID], link)
	}
	if m.unlinked, err = m.unlinkedByMark(m.turn.Scope()); err != nil {
		return err
	}
	type review struct{ mark, author string }
	reviews, err := all(m.ctx, m.writer, func(rows *sql.Rows, r *review) error { return rows.Scan(&r.mark, &r.author) },
		`SELECT mark, author FROM forge_reviews WHERE `+inSeries, m.turn.Series)
	m.ownReviews = map[string]string{}
	for _, r := range reviews {
		m.ownReviews[r.mark] = r.author
	}
	return err
}

func (m *forgeMerge) takeThread(thread ForgeThread) error {
	local := "" // the thread here that the comment before is in
	for _, comment := range thread.Comments {
		links := m.links[comment.ID]
		delete(m.links, comment.ID)
		if len(links) == 0 {
			links = m.recognise(comment)
		}
		marksOwnReview := func(mark string) bool { return m.ownReviews[mark] == comment.Author }
		if len(links) == 0 && !slices.ContainsFunc(comment.Marks, marksOwnReview) {
			added, err := m.add(thread, comment, local)
			if err != nil {
				return err
			}
			links = append(links, added)
		}
		for _, link := range links {
			local = link.Thread
			m.update(link, thread, comment)
		}
	}
	return nil
}

// recognise returns the owner's comments that a forge's comment was posted from. They are no longer drafts.
func (m *forgeMerge) recognise(comment model.ForgeComment) (links []ForgeLink) {
	for _, mark := range comment.Marks {
		if own, ok := m.unlinked[mark]; ok {
			delete(m.unlinked, mark)
			m.endDraft(own.Comment)
			links = append(links, ForgeLink{Comment: own.Comment, fingerprint: model.Hash(comment.Body)})
		}
	}
	return links
}

// add stores a comment as a guest's that is held, in a thread or else in a new one.
func (m *forgeMerge) add(from ForgeThread, comment model.ForgeComment, thread string) (ForgeLink, error) {
	id, sequence := newID(), m.next("comments")
	if thread == "" {
		thread = id
		head := ThreadHead{ID: id, Sequence: sequence, Review: m.turn.ID}
		if err := m.beginThread(head, CommentAddition{Origin: from.Origin, Anchor: from.Anchor}); err != nil {
			return ForgeLink{}, err
		}
	}
	author, name := "forge:"+comment.Author, m.name(comment.Author)
	m.exec(`INSERT INTO comments VALUES ($1, $2, $3, $4, 'guest', $5, 'held', 1, false, $6, NULL, $7)`,
		id, sequence, thread, author, name, comment.CreatedAt.UnixMilli(), comment.Body)
	m.changed = append(m.changed, thread)
	return ForgeLink{Comment: model.Comment{ID: id, Thread: thread}, fingerprint: model.Hash(comment.Body)}, nil
}

// update takes what has changed on the forge since it was last read, and so leaves a thread that was resolved here.
func (m *forgeMerge) update(link ForgeLink, thread ForgeThread, comment model.ForgeComment) {
	now := link
	now.ForgeID, now.fingerprint = comment.ID, model.Hash(comment.Body)
	if thread.Path != "" {
		now.ForgeThread, now.Spot = thread.Comments[0].ID, thread.Spot()
	}
	if thread.Resolved != nil {
		now.resolved = *thread.Resolved
	}
	if now.resolved != link.resolved {
		m.resolve(link.Thread, now.resolved)
	}
	isEdited := now.fingerprint != link.fingerprint
	switch {
	case isEdited && link.Author.Kind == model.AuthorGuest:
		m.rewrite(link.Comment, comment.Body)
	case isEdited && len(comment.Marks) <= 1 && thread.Path != "": // otherwise it is only a part of the forge's text
		m.exec(`UPDATE comments SET body = $2, edited_at = $3 WHERE id = $1`, link.ID, comment.Body, m.now)
		m.changed = append(m.changed, link.Thread)
	}
	isSame := now.ForgeID == link.ForgeID && now.ForgeThread == link.ForgeThread && now.Spot == link.Spot
	if isEdited || !isSame || now.resolved != link.resolved {
		m.exec(`INSERT INTO forge_comments VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (comment)
			DO UPDATE SET forge_thread = $3, spot = $4, fingerprint = $5, resolved = $6`,
			now.ID, now.ForgeID, now.ForgeThread, now.Spot, now.fingerprint, now.resolved)
	}
}

// dropDeleted removes the comments of others that the forge no longer has. The owner's stay.
func (m *forgeMerge) dropDeleted() {
	for _, links := range m.links {
		for _, link := range links {
			if link.Author.Kind == model.AuthorGuest {
				m.exec(`DELETE FROM forge_comments WHERE comment = $1`, link.ID)
				m.deleteComment(link.Comment)
			} else {
				m.exec(`UPDATE forge_comments SET forge_thread = '', spot = '' WHERE comment = $1`, link.ID)
			}
		}
	}
}
