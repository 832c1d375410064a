package hub

import (
	"context"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// Submit ends the caller's review with a verdict, and sends their drafts with it: to the forge for a pull request, and
// otherwise as SendFeedback does. The idempotency key may be empty.
func (h *Hub) Submit(
	ctx context.Context, caller model.Caller, review model.StoredReview, s model.Submission, key string,
) (none model.Submitted, err error) {
	if err := caller.Require(model.RoleComment); err != nil {
		return none, err
	}
	if s.Verdict.Words() == "" {
		return none, model.BadRequest("the verdict must be approved, changes_requested or commented")
	}
	if err := checkBody(&s.Body); err != nil {
		return none, err
	}
	if err := checkKey(key); err != nil {
		return none, err
	}
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return none, err
	}
	addition, err := verdictAddition(caller, turn, s, key)
	if err != nil {
		return none, err
	}
	pull, err := h.AwaitPull(ctx, turn)
	if err != nil {
		return none, err
	}
	if pull != nil {
		return h.submitToForge(ctx, pull, addition)
	}
	return h.store.Submit(ctx, caller, turn, addition)
}

func verdictAddition(
	caller model.Caller, turn model.StoredReview, s model.Submission, key string,
) (a store.VerdictAddition, err error) {
	whole := model.Location{View: turn.Views[0].Name}
	a.Submission = s
	a.Comment = store.CommentAddition{
		By: caller.Person(), Scope: turn.Scope(), Turn: turn.ID, Key: key,
		Origin: whole, Anchor: anchor.Anchor{Place: model.Place{Location: whole}, Source: turn.Blob},
		Body: s.CommentBody(), Resolved: new(!s.NeedsAnswer()),
	}
	if a.Comment.Fingerprint, err = fingerprint(turn.ID, s.Verdict, s.Body); err != nil {
		return a, err
	}
	a.State, err = model.StateAfterSend(caller, model.SendNow)
	return a, err
}
