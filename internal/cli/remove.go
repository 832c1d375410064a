package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/terminal"
)

func newPurgeCommand(env *process.Env) *cobra.Command {
	return newRemoveCommand(env, "purge", "Remove a review's contents and keep its card and comments")
}

func newDeleteCommand(env *process.Env) *cobra.Command {
	return newRemoveCommand(env, "delete", "Remove a review and its comments for good")
}

func newRemoveCommand(env *process.Env, verb, short string) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: verb + " ID", Short: short, Example: "  quire " + verb + " ID --yes", Args: exactly("the review's id"),
	}
	addYesFlag(cmd, &yes)
	return connected(env, cmd, func(ctx context.Context, to *connection, args []string) error {
		review, err := to.Review(ctx, args[0])
		if err != nil {
			return err
		}
		step := fmt.Sprintf("%s %s (%q, %s)", verb, review.ID, headline(review, 60), totalsText(review.Views[0].Totals))
		alsoGone := ""
		if verb == "delete" && review.ThreadCount > 0 {
			alsoGone = " and its " + count(review.ThreadCount, "thread") + " of comments, which quire purge would keep"
		}
		if err := confirm(ctx, env, yes, step+alsoGone); err != nil {
			return err
		}
		if verb == "purge" {
			return sayIfDone(env, to.Purge(ctx, review.ID), "Purged %s.", review.ID)
		}
		return sayIfDone(env, to.Delete(ctx, review.ID), "Deleted %s%s.", review.ID, alsoGone)
	})
}

func newCollectCommand(env *process.Env) *cobra.Command {
	return connected(env, &cobra.Command{
		Use:     "gc",
		Short:   "Free the space of what has expired",
		Long:    "Removes expired views, abandoned uploads and files that no review uses. A server does so by itself.",
		Example: "  quire gc",
		Args:    exactly(),
	}, func(ctx context.Context, to *connection, _ []string) error {
		removed, err := to.Collect(ctx)
		if err != nil {
			return err
		}
		return env.Printf("Removed %s.\n", count(removed, "unused file"))
	})
}

func addYesFlag(cmd *cobra.Command, yes *bool) {
	cmd.Flags().BoolVarP(yes, "yes", "y", false, "do not ask first")
}

// confirm asks before a step that cannot be undone, unless --yes was given.
func confirm(ctx context.Context, env *process.Env, yes bool, step string) error {
	if yes {
		return nil
	}
	if !terminal.Is(env.Stdin) || !terminal.Is(env.Stderr) {
		return usagef("this cannot be undone; give --yes to %s", step)
	}
	fmt.Fprintf(env.Stderr, "This cannot be undone. Really %s? [y/N] ", terminal.Line(step))
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(env.Stdin).ReadString('\n')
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
