package cli

import (
	"cmp"
	"context"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/internal/terminal"
)

type patternsCommand struct {
	input inputFlags
	view  string
	limit uint16
	json  bool
}

func newPatternsCommand() *cobra.Command {
	c := patternsCommand{input: inputFlags{withContents: true}}
	cmd := &cobra.Command{
		Use:   "patterns [INPUT]",
		Short: "Show what is left to read once mechanical edits are folded",
		Long: "Prints the edits that need reading, most pressing first, and then what explains the rest: formatting, import order,\n" +
			"renames, rewrites and moved code.\n\n" + inputHelp,
		Example: `  quire patterns main...HEAD
  quire patterns codemod.patch --limit 0 | less
  quire patterns work.quire --json | jq '.to_read[].path'`,
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.input.register(cmd)
	addViewFlag(cmd, &c.view)
	cmd.Flags().Uint16Var(&c.limit, "limit", 20, "the `number` of items to show of each list; 0 shows all, as JSON always does")
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *patternsCommand) run(ctx context.Context, args []string) error {
	return c.input.read(ctx, args, c.view, func(r review) error {
		d := driver.New(driver.Native())
		analysed, err := r.analysed(ctx, d, r.view.Name)
		if err != nil {
			return err
		}
		defer r.printWarnings()
		of := report.Of{Reader: d.Open(analysed), View: r.view.Name}
		if c.json {
			return of.WriteJSON(ctx, os.Stdout)
		}
		return of.WriteText(ctx, os.Stdout, cmp.Or(int(c.limit), math.MaxInt32))
	})
}

// analysed returns the archive with a fresh analysis of the named views, or of all.
func (r review) analysed(ctx context.Context, d *driver.Driver, views ...string) (driver.Source, error) {
	size := r.view.Totals.Bytes
	progress := terminal.StartProgress("Analysing", size)
	defer progress.Stop()
	return pack.Analyse(ctx, d, r.source, func(rows, total int64) {
		progress.Set(int64(float64(size) * float64(rows) / float64(max(total, 1))))
	}, views...)
}
