package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/terminal"
)

func newPurgeCommand() *cobra.Command {
	return newRemovalCommand("purge", "Remove a review's contents and keep its card", "Purged", (*connection).Purge)
}

func newDeleteCommand() *cobra.Command {
	return newRemovalCommand("delete", "Remove a review for good", "Deleted", (*connection).Delete)
}

func newRemovalCommand(verb, short, done string, remove func(*connection, context.Context, string) error) *cobra.Command {
	var yes confirmation
	cmd := connected(&cobra.Command{
		Use: verb + " ID", Short: short, Example: "  quire " + verb + " ID --yes", Args: exactly("the review's id"),
	}, func(ctx context.Context, to *connection, args []string) error {
		review, err := to.Review(ctx, args[0])
		if err != nil {
			return err
		}
		step := fmt.Sprintf("%s %s (%q, %s)", verb, review.ID, headline(review, 60), changeText(review.Views[0].Totals))
		if err := yes.ask(ctx, step); err != nil {
			return err
		}
		return sayIfDone(remove(to, ctx, review.ID), "%s %s.", done, review.ID)
	})
	yes.register(cmd)
	return cmd
}

func newCollectCommand() *cobra.Command {
	return connected(&cobra.Command{
		Use:     "gc",
		Short:   "Free the space of what has expired",
		Long:    "Removes expired views, abandoned uploads and files that no review uses. A server does so by itself.",
		Example: "  quire gc",
		Args:    exactly(),
	}, func(ctx context.Context, to *connection, _ []string) error {
		removed, err := to.Collect(ctx)
		if err == nil {
			_, err = fmt.Printf("Removed %s.\n", count(removed, "unused file"))
		}
		return err
	})
}

// confirmation is the --yes flag of a step that cannot be undone.
type confirmation bool

func (c *confirmation) register(cmd *cobra.Command) {
	cmd.Flags().BoolVarP((*bool)(c), "yes", "y", false, "do not ask first")
}

func (c *confirmation) ask(ctx context.Context, step string) error {
	if *c {
		return nil
	}
	if !terminal.Is(os.Stdin) || !terminal.Is(os.Stderr) {
		return usagef("this cannot be undone; give --yes to %s", step)
	}
	fmt.Fprintf(os.Stderr, "This cannot be undone. Really %s? [y/N] ", terminal.Line(step))
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	}
	return errors.New("nothing was changed")
}

// sayIfDone reports a step that has no result, unless it failed.
func sayIfDone(err error, format string, args ...any) error {
	if err == nil {
		say(format, args...)
	}
	return err
}
