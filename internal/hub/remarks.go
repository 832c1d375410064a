package hub

import (
	"context"
	"slices"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// pending returns the comments that wait in a scope, as an agent gets them.
func (h *Hub) pending(ctx context.Context, scope model.Scope, queued bool) (feedback model.Feedback, err error) {
	pending, remaining, err := h.store.Pending(ctx, scope, queued, maxRemarks)
	if err != nil {
		return feedback, err
	}
	feedback = model.Feedback{Comments: make([]model.Remark, len(pending)), Remaining: remaining}
	onCode := map[string][]codeRemark{} // by repository
	for i, comment := range pending {
		remark := &feedback.Comments[i]
		if *remark, err = remarkOf(comment); err != nil {
			return feedback, err
		}
		if followsCode(remark.Location) {
			onCode[remark.Repository] = append(onCode[remark.Repository], codeRemark{remark, comment.In})
		}
		if remark.Verdict != "" {
			if remark.Outdated, err = h.isStale(ctx, remark.Review); err != nil {
				return feedback, err
			}
		}
	}
	for repository, remarks := range onCode {
		scope.Repository = &repository
		h.report("find the lines of comments in the latest turn", h.updateLines(ctx, scope, remarks))
	}
	return feedback, nil
}

// followsCode reports whether a location is in the code as it now is: on lines of the new side, or on a whole file.
func followsCode(at model.Location) bool { return at.Path != "" && at.Side != model.SideBefore }

// A codeRemark is a remark that follows its code, with its thread.
type codeRemark struct {
	*model.Remark
	thread store.ThreadHead
}

// updateLines moves remarks to where their lines stand in a scope's latest turn, or marks them as outdated.
func (h *Hub) updateLines(ctx context.Context, scope model.Scope, remarks []codeRemark) error {
	latest, err := h.store.Latest(ctx, scope)
	if err != nil || latest.ID == "" {
		return err
	}
	remarks = slices.DeleteFunc(
		remarks,
		func(r codeRemark) bool { return r.thread.Review == latest.ID && r.Commit == "" },
	)
	threads := make([]store.ThreadHead, len(remarks))
	for i, remark := range remarks {
		threads[i] = remark.thread
	}
	placed, err := h.place(ctx, latest, latest.Workspace().Name, threads)
	for i, thread := range placed {
		remarks[i].Outdated = thread.Outdated
		if now := thread.Place; now != nil && !thread.Outdated && followsCode(now.Location) {
			remarks[i].moveTo(now)
		}
	}
	return err
}

func (r codeRemark) moveTo(place *model.Place) {
	for i := range r.Quote {
		r.Quote[i].Line += place.Line - r.Line
	}
	r.Path, r.Line, r.EndLine, r.Commit = place.Path, place.Line, place.EndLine, ""
}

// ThreadsForPrompt returns the threads that a review lists. An agent works on the latest code, so they are placed as
// its feedback is: in the whole workspace of the latest turn.
func (h *Hub) ThreadsForPrompt(
	ctx context.Context, caller model.Caller, review model.StoredReview, view string,
) ([]model.Thread, error) {
	review, err := h.rangeOf(ctx, review)
	if err != nil {
		return nil, err
	}
	threads, err := h.AllThreads(ctx, caller, review, view)
	if err != nil {
		return nil, err
	}
	scope, err := h.ScopeOf(ctx, review)
	if err != nil {
		return nil, err
	}
	latest, err := h.store.Latest(ctx, scope)
	if err != nil || latest.ID == "" || latest.ID == review.ID && len(review.Views) == 1 {
		return threads, err
	}
	current, err := h.AllThreads(ctx, caller, latest, latest.Workspace().Name)
	h.report("find the lines of comments in the latest turn", err)
	found := map[string]model.Thread{}
	for _, thread := range current {
		if followsCode(thread.Origin) && (thread.Place != nil || thread.Outdated) {
			found[thread.ID] = thread
		}
	}
	for i := range threads {
		if thread, ok := found[threads[i].ID]; ok {
			threads[i] = thread
		}
	}
	return threads, nil
}

func remarkOf(p store.Pending) (model.Remark, error) {
	taken, err := anchorOf(p.In)
	remark := model.Remark{
		Receipt: model.Receipt{ID: p.ID, Version: p.Version}, Thread: p.Thread,
		Review: p.In.Review, Repository: p.In.Repository, Location: p.In.Origin, Quote: taken.Quote,
		Author: p.Author, Body: p.Body, Attachments: linked(p.Attachments), Earlier: []model.EarlierComment{},
		Verdict: p.Verdict, Commit: taken.Commit,
	}
	for _, earlier := range p.Earlier {
		if !earlier.Deleted {
			remark.Earlier = append(remark.Earlier, model.EarlierComment{Author: earlier.Author, Body: earlier.Body})
		}
	}
	return remark, err
}
