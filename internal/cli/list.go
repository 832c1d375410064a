package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
)

type listCommand struct {
	filter client.Filter
	limit  uint32
	json   bool
}

func newListCommand() *cobra.Command {
	var c listCommand
	cmd := connected(&cobra.Command{
		Use:   "list",
		Short: "List published reviews, newest first",
		Example: `  quire list --unseen
  quire list --room shop --agent claude --json`,
		Args: exactly(),
	}, c.run)
	flags := cmd.Flags()
	flags.StringVar(&c.filter.Room, "room", "", "only this `room`; by default all that are not archived")
	flags.StringVar(&c.filter.Agent, "agent", "", "only the agent of this `name`")
	flags.StringVar(&c.filter.Repository, "repository", "", "only the repository of this `name`")
	flags.BoolVar(&c.filter.Unseen, "unseen", false, "only turns that you have not seen")
	flags.Uint32Var(&c.limit, "limit", 50, "the `number` to list; 0 lists all")
	flags.StringVar(&c.filter.Cursor, "cursor", "", "go on from the `next_cursor` of an earlier list")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *listCommand) run(ctx context.Context, from *connection, _ []string) error {
	list, err := c.fetch(ctx, from)
	if err != nil {
		return err
	}
	if c.json {
		return printJSONLine(list)
	}
	err = printTable("reviews", list.Reviews, []string{"ID", "PUBLISHED", "ROOM", "AGENT", "CHANGE", "STATE", "SUMMARY"}, func(r model.Review) []string {
		return []string{r.ID, timeText(r.CreatedAt), r.Room, r.Agent, changeText(r.Views[0].Totals), stateOf(r), headline(r, 72)}
	})
	if err == nil && list.NextCursor != nil {
		say("Older reviews follow; --limit 0 lists all.")
	}
	return err
}

func (c *listCommand) fetch(ctx context.Context, from *connection) (model.Reviews, error) {
	const longestPage = 200
	list, filter := model.Reviews{Reviews: []model.Review{}}, c.filter
	for {
		if filter.Limit = longestPage; c.limit > 0 {
			filter.Limit = min(longestPage, int(c.limit)-len(list.Reviews))
		}
		page, err := from.Reviews(ctx, filter)
		list.Reviews, list.NextCursor = append(list.Reviews, page.Reviews...), page.NextCursor
		if err != nil || page.NextCursor == nil || c.limit > 0 && len(list.Reviews) >= int(c.limit) {
			return list, err
		}
		filter.Cursor = *page.NextCursor
	}
}

func stateOf(review model.Review) string {
	switch {
	case review.Status != model.StatusReady:
		return review.Status
	case review.Seen:
		return "seen"
	}
	return "new"
}
