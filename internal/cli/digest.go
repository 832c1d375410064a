package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

func newDigestCommand() *cobra.Command {
	var (
		room, period string
		asJSON       bool
	)
	cmd := connected(&cobra.Command{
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
			return printJSONLine(digest)
		}
		_, err = os.Stdout.WriteString(digestMarkdown(digest))
		return err
	})
	cmd.Flags().StringVar(&room, "room", "", "only this `room`")
	cmd.Flags().StringVar(&period, "period", "day", "the `period`: day or week")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	completeWith(cmd, "period", "day", "week")
	return cmd
}

func digestMarkdown(digest model.Digest) string {
	var out strings.Builder
	where := "all rooms"
	if digest.Room != "" {
		where = markdownText(digest.Room)
	}
	fmt.Fprintf(&out, "# The last %s in %s\n", markdownText(digest.Period), where)
	if len(digest.Agents) == 0 {
		fmt.Fprintf(&out, "\nNo turns since %s.\n", timeText(digest.Since))
	}
	for _, agent := range digest.Agents {
		fmt.Fprintf(&out, "\n## %s\n\n%s: %s\n\n", markdownText(agent.Agent), count(agent.Turns, "turn"), changeText(agent.Totals))
		for _, turn := range agent.Latest {
			facts := changeText(turn.Views[0].Totals)
			if digest.Room == "" {
				facts += ", in " + markdownText(turn.Room)
			}
			fmt.Fprintf(&out, "- [%s](%s) %s (%s)\n", timeText(turn.CreatedAt), terminal.Line(turn.URL), markdownText(headline(turn, 400)), facts)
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
