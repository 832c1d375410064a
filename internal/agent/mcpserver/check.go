package mcpserver

import (
	"context"
	"strings"

	"github.com/quire-review/quire/internal/check"
	"github.com/quire-review/quire/internal/client"
)

func (t *tools) addCheckTool() {
	addAPITool(t, checkReview, reads.tool("check_review", "Check a review for shortcuts and risky changes",
		"Check your own work after publishing it. Lists findings with path and line, by these rules: "+
			strings.Join(check.Rules(), ", ")+". Mend each, or tell the user why it stays. A side of before means a "+
			"line of the old file. Fixed rules do not find everything. The lists go on from next_cursor until it is null."))
}

type checkInput struct {
	viewInput
	FailOn string `json:"fail_on,omitempty" jsonschema:"the rules that count in totals.failing, separated by commas"`
	Cursor string `json:"cursor,omitempty" jsonschema:"next_cursor of the previous call"`
}

func checkReview(ctx context.Context, c *client.Client, in checkInput) (any, error) {
	return fittingPage(
		func(limit int) (any, error) { return c.Findings(ctx, in.Review, in.View, in.FailOn, limit, in.Cursor) },
	)
}
