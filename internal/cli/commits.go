package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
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
