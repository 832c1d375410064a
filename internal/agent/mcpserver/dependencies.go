package mcpserver

import (
	"context"

	"github.com/quire-review/quire/internal/client"
)

func (t *tools) addDependenciesTool() {
	addAPITool(t, listDependencies, reads.tool("list_review_dependencies", "List the packages that a review changes",
		"Use this instead of reading lockfiles. Lists each added, removed and changed package with its versions "+
			"before and after. Those with concerns come first: a changed checksum or source, a new install script, "+
			"a downgrade, a major upgrade. lockfiles counts what else changed in each, or says why it is unread. "+
			"Both lists go on from next_cursor until it is null."))
}

type dependenciesInput struct {
	viewInput
	Cursor string `json:"cursor,omitempty" jsonschema:"next_cursor of the previous call"`
}

func listDependencies(ctx context.Context, c *client.Client, in dependenciesInput) (any, error) {
	return fittingPage(
		func(limit int) (any, error) { return c.Dependencies(ctx, in.Review, in.View, limit, in.Cursor) },
	)
}
