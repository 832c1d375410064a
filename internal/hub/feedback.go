package hub

import (
	"context"
	"slices"
	"time"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

const (
	maxRemarks  = 100
	maxReceipts = 1000
)

// SendFeedback sends the caller's drafts in a review's workspace. A guest's are held for the owner.
func (h *Hub) SendFeedback(ctx context.Context, caller model.Caller, review store.Review, when string) (sent model.Sent, err error) {
	if sent.State, err = stateFor(when); err != nil {
		return sent, err
	}
	if caller.Role != model.RoleOwner {
		sent.State = model.CommentHeld
	}
	turn, err := h.Store.Turn(ctx, review)
	if err == nil {
		sent.Count, err = h.Store.Send(ctx, caller, turn, sent.State)
	}
	return sent, err
}

// Forward passes a guest's comment on to the agent. The caller must be the owner.
func (h *Hub) Forward(ctx context.Context, caller model.Caller, id string, sending model.Sending) (model.Sent, error) {
	state, err := stateFor(sending.When)
	if err != nil {
		return model.Sent{}, err
	}
	return h.Store.Forward(ctx, caller, id, sending.Version, state)
}

func stateFor(when string) (model.CommentState, error) {
	switch when {
	case "", model.SendNow:
		return model.CommentSent, nil
	case model.SendQueue:
		return model.CommentQueued, nil
	}
	return "", model.BadRequest("when must be now or queue")
}

// AgentScope returns the scope that a query names, if the caller may act for its agent. A review stands for its workspace.
func (h *Hub) AgentScope(ctx context.Context, caller model.Caller, q model.FeedbackQuery) (store.Scope, error) {
	if q.Review == "" {
		p := model.Publication{Room: q.Room, Agent: q.Agent, Repository: q.Repository}
		err := Check(caller, &p)
		scope := store.Scope{Room: p.Room, Agent: p.Agent}
		if p.Repository != "" {
			scope.Repository = &p.Repository
		}
		return scope, err
	}
	turn, err := h.Store.Review(ctx, caller, q.Review)
	if err == nil {
		turn, err = h.Store.Turn(ctx, turn)
	}
	switch {
	case err != nil:
	case turn.Status == model.StatusDeleted:
		err = model.ErrDeleted
	case caller.Agent != "" && caller.Agent != turn.Agent:
		err = model.Forbidden("this token may act only as the agent %q", caller.Agent)
	case turn.Room != "" && (q.Room != "" && q.Room != turn.Room || q.Agent != "" && q.Agent != turn.Agent):
		err = model.Forbidden("that review is a turn of the agent %q in the room %q", turn.Agent, turn.Room)
	}
	return store.ScopeOf(turn), err
}

// Feedback returns the comments that wait in a scope, and changes nothing. If there are none it waits for a batch, and
// after each pause asks admitted whether the caller still may. Remarks lack their URL.
func (h *Hub) Feedback(ctx context.Context, scope store.Scope, q model.FeedbackQuery, admitted func() error) (feedback model.Feedback, err error) {
	const longestPause = 5 * time.Second // a token's expiry is no event
	deadline := time.Now().Add(min(q.Wait, model.MaxFeedbackWait))
	start, err := h.Store.LastEvent(ctx, "")
	for known := start; err == nil; {
		// The batch is looked for before its comments, so that they are never missing from the reply that reports it.
		var sent bool
		if sent, err = h.Store.SentSince(ctx, scope, start); err != nil {
			break
		}
		feedback, err = h.pending(ctx, scope, q.Queued)
		if feedback.Sent = sent; err != nil || sent || len(feedback.Comments) > 0 || !time.Now().Before(deadline) {
			break
		}
		if known, err = h.Await(ctx, known, min(time.Until(deadline), longestPause)); err == nil {
			err = admitted()
		}
	}
	return feedback, err
}

func (h *Hub) pending(ctx context.Context, scope store.Scope, queued bool) (feedback model.Feedback, err error) {
	pending, remaining, err := h.Store.Pending(ctx, scope, queued, maxRemarks)
	feedback = model.Feedback{Comments: make([]model.Remark, len(pending)), Remaining: remaining}
	onLines := map[string][]quoting{} // by repository
	for i := 0; i < len(pending) && err == nil; i++ {
		remark, thread := &feedback.Comments[i], pending[i].In
		if *remark, err = remarkOf(pending[i]); scope.Room != "" && remark.Side == model.SideAfter && remark.Line > 0 {
			onLines[thread.Repository] = append(onLines[thread.Repository], quoting{remark, thread})
		}
	}
	if err != nil {
		return feedback, err
	}
	for repository, remarks := range onLines {
		key := model.WorkspaceKey{Room: scope.Room, Agent: scope.Agent, Repository: repository}
		h.report("find the lines of comments in the latest turn", h.updateLines(ctx, key, remarks))
	}
	return feedback, nil
}

// A quoting is a remark on lines, with its thread.
type quoting struct {
	*model.Remark
	thread store.Thread
}

// updateLines moves remarks to where their lines stand in a workspace's latest turn, if they still do.
func (h *Hub) updateLines(ctx context.Context, key model.WorkspaceKey, remarks []quoting) error {
	latest, err := h.latestTurn(ctx, key)
	if err != nil || latest.ID == "" {
		return err
	}
	remarks = slices.DeleteFunc(remarks, func(r quoting) bool { return r.thread.Review == latest.ID })
	threads := make([]store.Thread, len(remarks))
	for i, remark := range remarks {
		threads[i] = remark.thread
	}
	placed, err := h.place(ctx, latest, latest.Workspace().Name, threads)
	for i, thread := range placed {
		if now := thread.Place; now != nil && !thread.Outdated && now.Side == model.SideAfter {
			remarks[i].moveTo(now)
		}
	}
	return err
}

func (r quoting) moveTo(place *model.Place) {
	for i := range r.Quote {
		r.Quote[i].Line += place.Line - r.Line
	}
	r.Path, r.Line, r.EndLine = place.Path, place.Line, place.EndLine
}

// latestTurn returns a review without an id for a workspace that has none.
func (h *Hub) latestTurn(ctx context.Context, key model.WorkspaceKey) (store.Review, error) {
	workspace, err := h.Store.Workspace(ctx, model.Owner, key)
	if workspace.Latest == nil {
		return store.Review{}, err
	}
	return h.Store.Review(ctx, model.Owner, workspace.Latest.ID)
}

func remarkOf(p store.Pending) (model.Remark, error) {
	taken, err := anchorOf(p.In)
	remark := model.Remark{
		Receipt: model.Receipt{ID: p.ID, Version: p.Version}, Thread: p.Thread, Review: p.In.Review, Repository: p.In.Repository,
		Location: p.In.Origin, Quote: taken.Quote, Author: p.Author, Body: p.Body, Attachments: linked(p.Attachments), Earlier: []model.EarlierComment{},
	}
	for _, earlier := range p.Earlier {
		if !earlier.Deleted {
			remark.Earlier = append(remark.Earlier, model.EarlierComment{Author: earlier.Author, Body: earlier.Body})
		}
	}
	return remark, err
}

// ConfirmFeedback marks comments as delivered.
func (h *Hub) ConfirmFeedback(ctx context.Context, caller model.Caller, c model.Confirmation) error {
	scope, err := h.AgentScope(ctx, caller, model.FeedbackQuery{Room: c.Room, Agent: c.Agent, Review: c.Review})
	if err != nil {
		return err
	}
	if len(c.Receipts) > maxReceipts {
		return model.BadRequest("a confirmation holds at most %d receipts", maxReceipts)
	}
	return h.Store.Confirm(ctx, scope, c.Receipts)
}
