package cli

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
)

// addCommitsFlag is for a command whose archive goes to others.
func (c *inputCommand) addCommitsFlag(cmd *cobra.Command) {
	const help = "leave out the commits of a range, and with them what one added and a later one removed"
	cmd.Flags().BoolVar(&c.noCommits, "no-commits", false, help)
}

// forOthers returns how such a command packs its input.
func (c *inputCommand) forOthers(progress io.Writer) input.Options {
	options := input.Options{NoContents: c.noContents, Commits: input.WholeCommits, Progress: progress}
	if c.noCommits {
		options.Commits = input.NoCommits
	}
	return options
}

// expectCommits returns background work that packs the commits of a range, which its first rows do not wait for.
func (c *viewCommand) expectCommits(ctx context.Context, h *hub.Hub, kept model.StoredReview) func() {
	if c.packCommits == nil {
		return func() {}
	}
	work := h.ExpectCommits(ctx, kept, hub.LateCommits{Pack: c.packCommits, Bare: c.noContents})
	return func() {
		select {
		case <-ctx.Done():
		case <-time.After(commitsHeadStart):
		}
		// Also after ctx has ended, this waits for the work if a request has begun it.
		if err := work(); err != nil && ctx.Err() == nil {
			c.env.Warn("could not read the commits of this range: %v", err)
		}
	}
}

// commitsHeadStart is shorter than headStart, since a reader may soon ask for a commit.
const commitsHeadStart = time.Second
