package hook

import (
	"context"
	"errors"
	"net/http"

	"github.com/quire-review/quire/internal/api"
	"github.com/quire-review/quire/internal/client"
)

// A mailbox gathers the comments of several workspaces.
type mailbox struct {
	api.Feedback
	server *client.Client
	// from has the query that found each comment.
	from map[string]api.FeedbackQuery
}

// add also takes comments on reviews that name no repository, which no other checkout has a better claim to.
func (m *mailbox) add(ctx context.Context, q api.FeedbackQuery, wanted func(id string) bool) error {
	anywhere := q
	anywhere.Repository = ""
	found, err := m.server.Feedback(ctx, anywhere)
	if found.Remaining > 0 { // those of other repositories may fill the whole answer
		found, err = m.server.Feedback(ctx, q)
	}
	if api.StatusOf(err) == http.StatusNotFound { // nothing was published there yet
		return nil
	}
	for _, remark := range found.Comments {
		if _, known := m.from[remark.ID]; !known && wanted(remark.ID) && (remark.Repository == "" || remark.Repository == q.Repository) {
			m.Comments, m.from[remark.ID] = append(m.Comments, remark), q
		}
	}
	m.Remaining = max(m.Remaining, found.Remaining)
	return err
}

func (m *mailbox) confirm(ctx context.Context, receipts []api.Receipt) (failures error) {
	byQuery := map[api.FeedbackQuery][]api.Receipt{}
	for _, receipt := range receipts {
		byQuery[m.from[receipt.ID]] = append(byQuery[m.from[receipt.ID]], receipt)
	}
	for q, receipts := range byQuery {
		failures = errors.Join(failures, m.server.ConfirmFeedback(ctx, api.Confirmation{Room: q.Room, Agent: q.Agent, Receipts: receipts}))
	}
	return failures
}
