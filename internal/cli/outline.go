package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/outline"
)

type outlineCommand struct {
	inputCommand
	json bool
}

func newOutlineCommand(env *process.Env) *cobra.Command {
	var c outlineCommand
	cmd := &cobra.Command{
		Use:   "outline [INPUT]",
		Short: "List the functions, types and constants that changed",
		Long: "Prints the symbols that were added, removed, renamed, moved or changed, with the files in an order to read.\n" +
			"First come those whose uses the change did not touch, and new code that no test mentions.\n\n" + inputHelp,
		Example: `  quire outline --base main
  quire outline --json | jq '.symbols[] | select(.change == "signature") | .uses'`,
		Args: inputArgs(0),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.read(cmd.Context(), args, input.Options{}, c.print)
		},
	}
	c.register(env, cmd)
	c.addViewFlag(cmd)
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON, which also has the uses of every symbol")
	return cmd
}

func (c *outlineCommand) print(ctx context.Context, opened input.Opened) error {
	analysed, err := analyseAndExplain(ctx, c.env, opened, opened.View.Name)
	if err != nil {
		return err
	}
	defer printWarnings(c.env, opened)
	found, err := explain.Read[outline.Outline](analysed, opened.View.Name, outline.Part)
	if err != nil {
		return err
	}
	if c.json {
		return c.env.PrintJSON(found)
	}
	return found.WriteText(c.env.Stdout)
}
