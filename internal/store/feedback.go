package store

import (
	"context"
	"slices"

	"github.com/quire-review/quire/internal/model"
)

// inThreads turns a condition on threads t into one on their comments c.
func inThreads(c *condition) *condition {
	c.terms = []string{`c.thread IN (SELECT t.id` + fromThreads + c.String() + `)`}
	return c
}

// Forward gives a guest's comment, or one that is queued, a state on its way to the agent.
func (s *Store) Forward(
	ctx context.Context, caller model.Caller, id string, version int64, wanted model.CommentState,
) (sent model.Sent, err error) {
	err = s.write(ctx, func(w *writer) error {
		comment, err := w.commentToChange(caller, id)
		if err != nil {
			return err
		}
		sent.State, err = comment.StateAfterForward(wanted, version)
		if err != nil || !w.setState(comment.Comment, sent.State) {
			return err
		}
		sent.Count = 1
		w.announceThread(comment.Thread)
		if sent.State == model.CommentSent {
			w.announceIn(model.EventFeedback, comment.In.Review, "")
		}
		return nil
	})
	return sent, err
}

// Decline keeps a guest's comment from the agent, and takes it out of the owner's inbox.
func (s *Store) Decline(ctx context.Context, caller model.Caller, id string, version int64) error {
	if err := caller.Require(model.RoleOwner); err != nil {
		return err
	}
	return s.write(ctx, func(w *writer) error {
		comment, err := w.commentToChange(caller, id)
		if err != nil {
			return err
		}
		if err := comment.CheckDecline(version); err != nil {
			return err
		}
		if w.setState(comment.Comment, model.CommentDeclined) {
			w.announceThread(comment.Thread)
		}
		return nil
	})
}

// Pending is a comment that waits for an agent.
type Pending struct {
	ThreadComment
	// Earlier holds what an agent may read of the thread before it.
	Earlier []model.StoredComment
}

// Pending returns the oldest comments of a scope whose delivery is not confirmed, and the number of the others.
func (s *Store) Pending(
	ctx context.Context, scope model.Scope, queued bool, limit int,
) (pending []Pending, remaining int, err error) {
	c := inThreads(threadsOfScope(scope))
	states := model.StatesToDeliver(queued)
	c.terms = append(c.terms, `c.state IN `+stateList(states))
	ids, err := all(ctx, s.db, scanOne[string],
		`SELECT c.id FROM comments c`+c.String()+` ORDER BY c.sequence`, c.args...)
	if len(ids) == 0 {
		return nil, 0, err
	}
	remaining = max(len(ids)-limit, 0)
	ids = ids[:len(ids)-remaining]
	c = new(condition)
	among(c, `c.id`, ids)
	threads, err := all(ctx, s.db, scanThread,
		selectThreads+` WHERE t.id IN (SELECT thread FROM comments c`+c.String()+`)`, c.args...)
	if err != nil {
		return nil, 0, err
	}
	byThread, err := s.CommentsOf(ctx, model.AgentNamed(scope.Agent), threads)
	for _, thread := range threads {
		comments := byThread[thread.ID]
		for i, comment := range comments {
			// The state is looked at again, since it may have changed between the queries.
			if slices.Contains(ids, comment.ID) && slices.Contains(states, comment.State) {
				waiting := ThreadComment{StoredComment: comment, In: thread}
				pending = append(pending, Pending{ThreadComment: waiting, Earlier: comments[:i]})
			}
		}
	}
	slices.SortFunc(pending, func(a, b Pending) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return pending, remaining, err
}

// Confirm marks comments as delivered. It passes over those that were edited, answered or deleted since.
func (s *Store) Confirm(ctx context.Context, scope model.Scope, receipts []model.Receipt) error {
	return s.write(ctx, func(w *writer) error {
		var threads []string
		for _, receipt := range receipts {
			c := threadsOfScope(scope)
			c.and(`t.id = (SELECT thread FROM comments WHERE id = ?)`, model.FitName(receipt.ID))
			c = inThreads(c)
			c.and(`c.id = ?`, model.FitName(receipt.ID))
			comment, err := first(ctx, w, scanState, selectStates+c.String(), c.args...)
			if err != nil {
				return err
			}
			if comment != nil && w.setState(*comment, comment.StateAfterReceipt(receipt.Version)) {
				threads = append(threads, comment.Thread)
			}
		}
		w.announceThreads(threads)
		return nil
	})
}

// SentSince reports whether a batch was sent in a scope after an event.
func (s *Store) SentSince(ctx context.Context, scope model.Scope, event int64) (bool, error) {
	c := reviewsOfScope(scope)
	c.and(`e.type = ?`, model.EventFeedback)
	c.and(`e.id > ?`, event)
	found, err := first(ctx, s.db, scanOne[int64],
		`SELECT e.id FROM events e JOIN reviews r ON r.id = e.review`+c.String()+` LIMIT 1`, c.args...)
	return found != nil, err
}
