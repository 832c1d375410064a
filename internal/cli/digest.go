package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

func newDigestCommand(env *process.Env) *cobra.Command {
	var room, period string
	var asJSON bool
	cmd := connected(env, &cobra.Command{
		Use:   "digest",
		Short: "Sum up the last day or week by agent, as Markdown",
		Example: `  quire digest
  quire digest --room shop --period week > week.md`,
		Args: exactly(),
	}, func(ctx context.Context, from *connection, _ []string) error {
		if period != "day" && period != "week" {
			return usagef("unknown period %q; use day or week", period)
		}
		digest, err := from.Digest(ctx, room, period)
		if err != nil {
			return err
		}
		if asJSON {
			return env.PrintJSON(digest)
		}
		return env.Printf("%s", digestMarkdown(digest))
	})
	cmd.Flags().StringVar(&room, "room", "", "only this `room`")
	cmd.Flags().StringVar(&period, "period", "day", "the `period`: day or week")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	completeWith(cmd, "period", "day", "week")
	return cmd
}

func digestMarkdown(digest model.Digest) string {
	var out strings.Builder
	where := cmp.Or(markdownText(digest.Room), "all rooms")
	fmt.Fprintf(&out, "# The last %s in %s\n", markdownText(digest.Period), where)
	if len(digest.Agents) == 0 {
		fmt.Fprintf(&out, "\nNo turns since %s.\n", timeText(digest.Since))
	}
	for _, agent := range digest.Agents {
		fmt.Fprintf(&out, "\n## %s\n\n", markdownText(agent.Agent))
		fmt.Fprintf(&out, "%s: %s\n\n", count(agent.Turns, "turn"), totalsText(agent.Totals))
		for _, turn := range agent.Latest {
			facts := totalsText(turn.Views[0].Totals)
			if digest.Room == "" {
				facts += ", in " + markdownText(turn.Room)
			}
			summary := markdownText(headline(turn, 400))
			fmt.Fprintf(&out, "- [%s](%s) %s (%s)\n", timeText(turn.CreatedAt), terminal.Line(turn.URL), summary, facts)
		}
		if earlier := agent.Turns - len(agent.Latest); earlier > 0 {
			fmt.Fprintf(&out, "- and %s\n", count(earlier, "earlier turn"))
		}
	}
	return out.String()
}

// markdownText makes text stand for itself within a line of Markdown.
func markdownText(text string) string {
	var out strings.Builder
	for _, r := range terminal.Line(text) {
		if strings.ContainsRune("\\`*_[]<>#|~&$@", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
