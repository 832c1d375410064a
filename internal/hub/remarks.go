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
	onLines := map[string][]lineRemark{} // by repository
	for i, comment := range pending {
		remark := &feedback.Comments[i]
		if *remark, err = remarkOf(comment); err != nil {
			return feedback, err
		}
		if scope.Room != "" && remark.Side == model.SideAfter && remark.Line > 0 {
			onLines[remark.Repository] = append(onLines[remark.Repository], lineRemark{remark, comment.In})
		}
	}
	for repository, remarks := range onLines {
		key := model.WorkspaceKey{Room: scope.Room, Agent: scope.Agent, Repository: repository}
		h.report("find the lines of comments in the latest turn", h.updateLines(ctx, key, remarks))
	}
	return feedback, nil
}

// A lineRemark is a remark on lines, with its thread.
type lineRemark struct {
	*model.Remark
	thread store.ThreadHead
}

// updateLines moves remarks to where their lines stand in a workspace's latest turn, if they still do.
func (h *Hub) updateLines(ctx context.Context, key model.WorkspaceKey, remarks []lineRemark) error {
	latest, err := h.latestTurn(ctx, key)
	if err != nil || latest.ID == "" {
		return err
	}
	remarks = slices.DeleteFunc(remarks, func(r lineRemark) bool { return r.thread.Review == latest.ID })
	threads := make([]store.ThreadHead, len(remarks))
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

func (r lineRemark) moveTo(place *model.Place) {
	for i := range r.Quote {
		r.Quote[i].Line += place.Line - r.Line
	}
	r.Path, r.Line, r.EndLine = place.Path, place.Line, place.EndLine
}

// latestTurn returns a review without an id for a workspace that has none.
func (h *Hub) latestTurn(ctx context.Context, key model.WorkspaceKey) (model.StoredReview, error) {
	workspace, err := h.store.Workspace(ctx, model.Owner, key)
	if workspace.Latest == nil {
		return model.StoredReview{}, err
	}
	return h.store.Review(ctx, model.Owner, workspace.Latest.ID)
}

func remarkOf(p store.Pending) (model.Remark, error) {
	taken, err := anchorOf(p.In)
	remark := model.Remark{
		Receipt: model.Receipt{ID: p.ID, Version: p.Version}, Thread: p.Thread,
		Review: p.In.Review, Repository: p.In.Repository, Location: p.In.Origin, Quote: taken.Quote,
		Author: p.Author, Body: p.Body, Attachments: linked(p.Attachments), Earlier: []model.EarlierComment{},
	}
	for _, earlier := range p.Earlier {
		if !earlier.Deleted {
			remark.Earlier = append(remark.Earlier, model.EarlierComment{Author: earlier.Author, Body: earlier.Body})
		}
	}
	return remark, err
}
