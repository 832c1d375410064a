package cli

import (
	"cmp"
	"context"
	"math"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/report"
)

type patternsCommand struct {
	inputCommand
	limit uint16
	json  bool
}

func newPatternsCommand(env *process.Env) *cobra.Command {
	var c patternsCommand
	cmd := &cobra.Command{
		Use:   "patterns [INPUT]",
		Short: "Show what is left to read once mechanical edits are folded",
		Long: `Prints the edits that need reading, most pressing first, and then what explains the rest: ` +
			"formatting, import order,\nrenames, rewrites and moved code.\n\n" + inputHelp,
		Example: `  quire patterns main...HEAD
  quire patterns codemod.patch --limit 0 | less
  quire patterns work.quire --json | jq '.to_read[].path'`,
		Args: inputArgs(0),
		RunE: func(cmd *cobra.Command, args []string) error {
			// Whole files are kept, since their headers say which are generated.
			return c.read(cmd.Context(), args, input.Options{}, c.print)
		},
	}
	c.register(env, cmd)
	c.addViewFlag(cmd)
	cmd.Flags().Uint16Var(&c.limit, "limit", 20,
		"the `number` of items to show of each list; 0 shows all, as JSON always does")
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *patternsCommand) print(ctx context.Context, opened input.Opened) error {
	analysed, err := analyse(ctx, c.env, opened)
	if err != nil {
		return err
	}
	defer printWarnings(c.env, opened)
	of := report.Of{Reader: nativeDriver().Open(analysed), View: opened.View.Name}
	if c.json {
		return of.WriteJSON(ctx, c.env.Stdout)
	}
	return of.WriteText(ctx, c.env.Stdout, cmp.Or(int(c.limit), math.MaxInt32))
}
