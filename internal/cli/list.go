package cli

import (
	"cmp"
	"context"
	"math"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
)

type listCommand struct {
	env    *process.Env
	filter client.Filter
	limit  uint32
	json   bool
}

func newListCommand(env *process.Env) *cobra.Command {
	c := listCommand{env: env}
	cmd := connected(env, &cobra.Command{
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
	list, err := from.ManyReviews(ctx, c.filter, cmp.Or(int(c.limit), math.MaxInt))
	if err != nil {
		return err
	}
	if c.json {
		return c.env.PrintJSON(list)
	}
	var rows [][]string
	for _, r := range list.Reviews {
		published, change := timeText(r.CreatedAt), totalsText(r.Views[0].Totals)
		rows = append(rows, []string{r.ID, published, r.Room, r.Agent, change, stateOf(r), headline(r, 72)})
	}
	err = c.env.PrintTable("reviews", []string{"ID", "PUBLISHED", "ROOM", "AGENT", "CHANGE", "STATE", "SUMMARY"}, rows)
	if err == nil && list.NextCursor != nil {
		c.env.Say("Older reviews follow; --limit 0 lists all.")
	}
	return err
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
