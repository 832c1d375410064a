package hub

import (
	"context"
	"time"

	"github.com/quire-review/quire/internal/model"
)

const (
	maxRemarks  = 100
	maxReceipts = 1000
)

// Forward passes a guest's comment on to the agent.
func (h *Hub) Forward(ctx context.Context, caller model.Caller, id string, sending model.Sending) (model.Sent, error) {
	if err := caller.Require(model.RoleOwner); err != nil {
		return model.Sent{}, err
	}
	state, err := model.StateAfterSend(caller, sending.When)
	if err != nil {
		return model.Sent{}, err
	}
	return h.store.Forward(ctx, caller, id, sending.Version, state)
}

// agentScope returns the scope that a query names, if the caller may act for its agent. A review stands for its
// workspace.
func (h *Hub) agentScope(ctx context.Context, caller model.Caller, q model.FeedbackQuery) (model.Scope, error) {
	if q.Review == "" {
		p, err := caller.Authorize(model.Publication{Room: q.Room, Agent: q.Agent, Repository: q.Repository})
		scope := model.Scope{Room: p.Room, Agent: p.Agent}
		if p.Repository != "" {
			scope.Repository = &p.Repository
		}
		return scope, err
	}
	review, err := h.store.Review(ctx, caller, q.Review)
	if err != nil {
		return model.Scope{}, err
	}
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return model.Scope{}, err
	}
	return turn.Scope(), caller.CheckAgentOf(turn.Review, q)
}

// Feedback returns the comments that wait for the agent of a query, and changes nothing. If there are none it waits
// for a batch, and after each pause asks admitted whether the caller still may. Remarks lack their URL.
func (h *Hub) Feedback(
	ctx context.Context, caller model.Caller, q model.FeedbackQuery, admitted func() error,
) (feedback model.Feedback, err error) {
	const longestPause = 5 * time.Second // a token's expiry is no event
	scope, err := h.agentScope(ctx, caller, q)
	if err != nil {
		return feedback, err
	}
	deadline := time.Now().Add(min(q.Wait, model.MaxFeedbackWait))
	start, err := h.store.LastEvent(ctx, "")
	if err != nil {
		return feedback, err
	}
	known := start
	for {
		// The batch is looked for before its comments, so that they are never missing from the reply that reports it.
		sent, err := h.store.SentSince(ctx, scope, start)
		if err != nil {
			return feedback, err
		}
		feedback, err = h.pending(ctx, scope, q.Queued)
		feedback.Sent = sent
		if err != nil || sent || len(feedback.Comments) > 0 || !time.Now().Before(deadline) {
			return feedback, err
		}
		if known, err = h.Await(ctx, known, min(time.Until(deadline), longestPause)); err != nil {
			return feedback, err
		}
		if err := admitted(); err != nil {
			return feedback, err
		}
	}
}

// ConfirmFeedback marks comments as delivered.
func (h *Hub) ConfirmFeedback(ctx context.Context, caller model.Caller, c model.Confirmation) error {
	scope, err := h.agentScope(ctx, caller, model.FeedbackQuery{Room: c.Room, Agent: c.Agent, Review: c.Review})
	if err != nil {
		return err
	}
	if len(c.Receipts) > maxReceipts {
		return model.BadRequest("a confirmation holds at most %d receipts", maxReceipts)
	}
	return h.store.Confirm(ctx, scope, c.Receipts)
}
