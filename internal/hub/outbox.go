package hub

import (
	"context"

	"github.com/quire-review/quire/internal/model"
)

// awaitedSend names the series whose comments this process waits for, and the last event before it began to.
type awaitedSend struct {
	series string
	review string // the revision that it showed
	after  int64
}

// ExpectSend makes this process the recipient of the comments in a revision's series. It returns the last event
// before their sending.
func (h *Hub) ExpectSend(ctx context.Context, revision model.StoredReview) (after int64, err error) {
	after, err = h.store.LastEvent(ctx, "")
	h.awaited.Store(&awaitedSend{series: revision.Series, review: revision.ID, after: after})
	return after, err
}

// ScopeOf returns where the comments of a review belong.
func (h *Hub) ScopeOf(ctx context.Context, review model.StoredReview) (model.Scope, error) {
	turn, err := h.store.Turn(ctx, review)
	return turn.Scope(), err
}

// Outbox says what the caller's next SendFeedback in a review would take, and to whom.
func (h *Hub) Outbox(ctx context.Context, caller model.Caller, review model.StoredReview) (model.Outbox, error) {
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return model.Outbox{}, err
	}
	outbox, err := h.store.CountDrafts(ctx, caller.Person(), turn)
	if err != nil {
		return outbox, err
	}
	outbox.Recipient, err = h.recipientOf(ctx, caller, turn)
	if err != nil || outbox.Recipient == model.RecipientEnded {
		return outbox, err
	}
	pull, err := h.PullOf(ctx, turn)
	if pull != nil {
		outbox.Recipient = model.RecipientForge
	}
	// A tab of the round before comes to life again when the next command takes the same port.
	if awaited := h.awaited.Load(); outbox.Recipient == model.RecipientCommand && awaited.review != turn.ID {
		outbox.Awaited = awaited.review
	}
	return outbox, err
}

func (h *Hub) recipientOf(ctx context.Context, caller model.Caller, turn model.StoredReview) (model.Recipient, error) {
	awaited := h.awaited.Load()
	switch {
	case !caller.IsOwner():
		return model.RecipientOwner, nil
	case turn.Room != "":
		return model.RecipientAgent, nil
	case awaited == nil || awaited.series != turn.Series:
		return model.RecipientNobody, nil
	}
	sent, err := h.store.SentSince(ctx, turn.Scope(), awaited.after)
	if sent {
		return model.RecipientEnded, err
	}
	return model.RecipientCommand, err
}

// SendFeedback sends the caller's drafts in a review's workspace. A guest's are held for the owner.
func (h *Hub) SendFeedback(
	ctx context.Context, caller model.Caller, review model.StoredReview, sending model.Sending,
) (sent model.Sent, err error) {
	if err := caller.Require(model.RoleComment); err != nil {
		return sent, err
	}
	if sent.State, err = model.StateAfterSend(caller, sending.When); err != nil {
		return sent, err
	}
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return sent, err
	}
	if err := h.refusePull(ctx, turn); err != nil {
		return sent, err
	}
	sent.Count, err = h.store.Send(ctx, caller, turn, sent.State, sending)
	return sent, err
}
