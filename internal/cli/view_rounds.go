package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/quire-review/quire/internal/comments/markdown"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

const (
	// maxReportedThreads is how many of a series' latest threads the terminal lists.
	maxReportedThreads = 20
	reportedTextBytes  = 60
)

// reportEarlierThreads says what has become of the threads of earlier revisions.
func (c *viewCommand) reportEarlierThreads(ctx context.Context, h *hub.Hub, review model.StoredReview) {
	if review.Revision < 2 || c.json {
		return
	}
	threads, err := h.AllThreads(ctx, model.Owner, review, "")
	if err != nil && ctx.Err() == nil {
		c.env.Warn("could not read the comments on earlier revisions: %v", err)
	}
	threads = slices.DeleteFunc(threads, func(t model.Thread) bool {
		// An agent may be reading the terminal.
		return t.Review == review.ID || t.Comments[0].Verdict != "" || t.Comments[0].State.Unforwarded()
	})
	if len(threads) == 0 {
		return
	}
	c.env.Say("This is revision %d, with %s from earlier ones:", review.Revision, count(len(threads), "thread"))
	older := max(len(threads)-maxReportedThreads, 0)
	for _, thread := range threads[older:] {
		excerpt := model.Fit(markdown.Excerpt(thread.Comments[0].Body), reportedTextBytes)
		c.env.Say("  %s  %s: %s", terminal.Line(whereIs(thread)), fateOf(thread), terminal.Line(excerpt))
	}
	if older > 0 {
		c.env.Say("  and %s in the browser", count(older, "older thread"))
	}
}

func whereIs(thread model.Thread) string {
	at := thread.Where()
	switch {
	case at.Path == "":
		return "The whole review"
	case at.Line == 0 || thread.Place == nil:
		return at.Path
	}
	return fmt.Sprintf("%s:%d", at.Path, at.Line)
}

// fateOf words the state of a thread, and of the code that it is about.
func fateOf(thread model.Thread) string {
	state := "open"
	switch last := thread.Comments[len(thread.Comments)-1]; {
	case thread.Resolved:
		state = "resolved"
	case last.Author.Kind == model.AuthorAgent:
		state = "answered"
	case last.State == model.CommentDraft:
		state = "a draft"
	}
	switch {
	case thread.Outdated:
		return state + ", code changed"
	case thread.Origin.Path != "" && thread.Place == nil:
		return state + ", not in this change"
	case thread.Origin.Line > 0:
		return state + ", code unchanged"
	}
	return state
}
