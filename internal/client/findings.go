package client

import (
	"context"

	"github.com/quire-review/quire/internal/check"
)

// Findings returns up to limit findings of a review. failOn is rules, separated by commas.
func (c *Client) Findings(ctx context.Context, id, view, failOn string, limit int, from string) (check.Report, error) {
	question := get(reviewPath(id)+"/findings").with("view", view).with("fail_on", failOn)
	return call[check.Report](ctx, c, question.paged(limit, from))
}
