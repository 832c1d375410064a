package store

import (
	"context"
	"slices"
	"strconv"

	"github.com/quire-review/quire/internal/model"
)

// inThreads turns a condition on threads t into one on their comments c.
func inThreads(c *condition) *condition {
	c.terms = []string{`c.thread IN (SELECT t.id` + fromThreads + c.String() + `)`}
	return c
}

// Send gives the caller's drafts in a turn's scope a state, and returns their number.
func (s *Store) Send(ctx context.Context, caller model.Caller, turn Review, state model.CommentState) (count int, err error) {
	c := inThreads(ScopeOf(turn).threads())
	c.and(`c.state = 'draft' AND c.author = ?`, caller.ID)
	err = s.write(ctx, func(w *writer) error {
		if err := refuseArchived(ctx, w, turn.Room); err != nil {
			return err
		}
		threads, err := all(ctx, w, scanOne[string], `UPDATE comments AS c SET state = $`+strconv.Itoa(len(c.args)+1)+c.String()+` RETURNING thread`,
			append(c.args, string(state))...)
		count = len(threads)
		w.announceThreads(threads)
		if state == model.CommentSent {
			w.announceIn(model.EventFeedback, turn.ID, "")
		}
		return err
	})
	return count, err
}

// Forward gives a guest's comment, or one that is queued, a state on its way to the agent. It leaves one that is further.
func (s *Store) Forward(ctx context.Context, caller model.Caller, id string, version int64, state model.CommentState) (sent model.Sent, err error) {
	err = s.changeComment(ctx, caller, id, func(w *writer, e Entry) error {
		switch sent.State = e.State; {
		case e.State == model.CommentDraft || e.State == model.CommentPosted:
			return model.Errorf(model.CodeNotHeld, "only a comment that a person has sent can be forwarded")
		case version != 0 && version != e.Version:
			return model.Errorf(model.CodeCommentChanged, "this comment was edited meanwhile; read it again before you forward it")
		case e.State == state || e.State != model.CommentHeld && e.State != model.CommentQueued:
			return nil
		}
		sent = model.Sent{Count: 1, State: state}
		w.exec(`UPDATE comments SET state = $2 WHERE id = $1`, e.ID, string(state))
		w.announceThread(e.Thread)
		if state == model.CommentSent {
			w.announceIn(model.EventFeedback, e.In.Review, "")
		}
		return nil
	})
	return sent, err
}

// Pending is a comment that waits for an agent.
type Pending struct {
	Entry
	// Earlier holds what an agent may read of the thread before it.
	Earlier []Comment
}

// Pending returns the oldest comments of a scope whose delivery is not confirmed, and the number of the others.
func (s *Store) Pending(ctx context.Context, scope Scope, queued bool, limit int) (pending []Pending, remaining int, err error) {
	c := inThreads(scope.threads())
	states := []string{string(model.CommentSent)}
	if queued {
		states = append(states, string(model.CommentQueued))
	}
	c.among(`c.state`, states)
	ids, err := all(ctx, s.db, scanOne[string], `SELECT c.id FROM comments c`+c.String()+` ORDER BY c.sequence`, c.args...)
	if len(ids) == 0 {
		return nil, 0, err
	}
	remaining, ids = max(len(ids)-limit, 0), ids[:min(len(ids), limit)]
	c = new(condition)
	c.among(`c.id`, ids)
	threads, err := all(ctx, s.db, scanThread, selectThreads+` WHERE t.id IN (SELECT thread FROM comments c`+c.String()+`)`, c.args...)
	if err != nil {
		return nil, 0, err
	}
	byThread, err := s.CommentsOf(ctx, AgentNamed(scope.Agent), threads)
	for _, thread := range threads {
		comments := byThread[thread.ID]
		for i, comment := range comments {
			// The state is looked at again, since it may have changed between the queries.
			if slices.Contains(ids, comment.ID) && slices.Contains(states, string(comment.State)) {
				pending = append(pending, Pending{Entry{comment, thread}, comments[:i]})
			}
		}
	}
	slices.SortFunc(pending, func(a, b Pending) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return pending, remaining, err
}

// Confirm marks comments as delivered. It passes over those that were edited, answered or deleted since.
func (s *Store) Confirm(ctx context.Context, scope Scope, receipts []model.Receipt) error {
	return s.write(ctx, func(w *writer) error {
		var threads []string
		for _, receipt := range receipts {
			c := scope.threads()
			c.and(`t.id = (SELECT thread FROM comments WHERE id = ?)`, model.FitName(receipt.ID))
			c = inThreads(c)
			c.and(`c.id = ?`, model.FitName(receipt.ID))
			c.and(`c.state IN ('sent', 'queued') AND c.version = ?`, receipt.Version)
			changed, err := all(ctx, w, scanOne[string], `UPDATE comments AS c SET state = 'delivered'`+c.String()+` RETURNING thread`, c.args...)
			if err != nil {
				return err
			}
			threads = append(threads, changed...)
		}
		w.announceThreads(threads)
		return nil
	})
}

// SentSince reports whether a batch was sent in a scope after an event.
func (s *Store) SentSince(ctx context.Context, scope Scope, event int64) (bool, error) {
	c := scope.condition()
	c.and(`e.type = ?`, model.EventFeedback)
	c.and(`e.id > ?`, event)
	found, err := first(ctx, s.db, scanOne[int64], `SELECT e.id FROM events e JOIN reviews r ON r.id = e.review`+c.String()+` LIMIT 1`, c.args...)
	return found != nil, err
}
