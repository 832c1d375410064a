package hub

import (
	"context"
	"slices"

	"github.com/quire-review/quire/internal/comments/posting"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// checkPosting refuses a review of a pull request for what can be told without asking the forge.
func (h *Hub) checkPosting(ctx context.Context, pull *Pull) error {
	if err := pull.checkReachable(); err != nil {
		return err
	}
	if err := pull.open.CheckToken(); err != nil {
		return err
	}
	latest, err := h.store.Latest(ctx, pull.Revision.Scope())
	if err == nil && latest.ID != pull.Revision.ID {
		return model.Errorf(model.CodeHeadMoved,
			"this is not the latest revision of %s; submit from revision %d, which has your drafts too",
			pull.Name, latest.Revision)
	}
	return err
}

// PlanPosting says where a review would post each of the owner's drafts. It does not ask the forge.
func (h *Hub) PlanPosting(ctx context.Context, pull *Pull) (posting.Plan, error) {
	if err := h.checkPosting(ctx, pull); err != nil {
		return nil, err
	}
	threads, err := h.AllThreads(ctx, model.Owner, pull.Revision, "")
	if err != nil {
		return nil, err
	}
	links, err := h.store.ForgeLinks(ctx, pull.Revision.Scope())
	if err != nil {
		return nil, err
	}
	onForge := map[string]store.ForgeLink{} // by thread
	for _, link := range links {
		if link.ForgeThread != "" {
			onForge[link.Thread] = link
		}
	}
	source, closer, err := h.Source(ctx, pull.Revision)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	var drafted []posting.Thread
	for _, thread := range threads {
		if len(posting.Drafts(thread)) == 0 {
			continue
		}
		spans, err := spansHunks(ctx, h.Driver.Open(source), thread.Place)
		if err != nil {
			return nil, err
		}
		link := onForge[thread.ID]
		drafted = append(drafted,
			posting.Thread{Thread: thread, ForgeThread: link.ForgeThread, Spot: link.Spot, SpansHunks: spans})
	}
	return posting.New(pull.Forge, pull.open.Abilities(), drafted), nil
}

func spansHunks(ctx context.Context, reader *driver.Review, place *model.Place) (bool, error) {
	if place == nil || place.Line == place.EndLine {
		return false, nil
	}
	at := driver.Position{View: place.View, File: *place.File}
	part, err := reader.Lines(ctx, at, place.Side == model.SideBefore, place.Line, place.EndLine+1)
	hasGap := int64(len(part.Lines)) <= place.EndLine-place.Line
	return hasGap || slices.ContainsFunc(part.Lines, func(line driver.Line) bool { return line.Outside }), err
}
