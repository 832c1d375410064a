package cli

import (
	"context"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
)

type packCommand struct {
	input          inputFlags
	packing        input.Options
	output, engine string
	patterns       bool
}

func newPackCommand() *cobra.Command {
	var c packCommand
	cmd := &cobra.Command{
		Use:   "pack [INPUT] -o OUT",
		Short: "Save a review as a .quire archive",
		Long:  "Writes an indexed, compressed archive that opens at once at any size.\n\n" + inputHelp,
		Example: `  quire pack -o work.quire
  quire pack v1.0..v2.0 -o release.quire --no-contents
  git log -p | quire pack -o history.quire`,
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.input.register(cmd)
	addNoContentsFlag(cmd, &c.packing)
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "the `file` to write, or - for standard output")
	cmd.Flags().StringVar(&c.engine, "engine", "native", "the `engine` that indexes: native or wasm; both give the same bytes")
	cmd.Flags().BoolVar(&c.patterns, "patterns", false, "include the analysis of repeated edits, which takes several times as long")
	completeWith(cmd, "engine", "native", "wasm")
	return cmd
}

func (c *packCommand) run(ctx context.Context, args []string) error {
	switch {
	case c.output == "":
		return usagef("name the archive to write with -o, as in -o review.quire")
	case isTerminal(c.output):
		return usagef("an archive is binary and would garble the terminal; name a file with -o, or redirect the output")
	case c.engine != "native" && c.engine != "wasm":
		return usagef("unknown engine %q; use native or wasm", c.engine)
	}
	// Packing makes little garbage, so collecting it early costs little time and lowers the peak.
	debug.SetGCPercent(40)
	d := driver.New(driver.Native())
	if c.engine == "wasm" {
		engine := startEngine()
		defer func() { _ = engine.Close() }()
		d = driver.New(engine)
	}
	in, err := c.input.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()

	progress := terminal.StartProgress("Packing", in.Size)
	c.packing.Progress = progress
	err = writeOutput(ctx, c.output, func(w io.Writer) error {
		if c.patterns {
			return in.PackAnalysed(ctx, d, w, c.packing)
		}
		_, err := in.Pack(ctx, d, w, c.packing)
		return err
	})
	progress.Stop()
	if err != nil {
		return err
	}
	return c.report(ctx)
}

// report reads the new archive back, where it is a file, to say what it holds.
func (c *packCommand) report(ctx context.Context) error {
	if info, err := os.Stat(c.output); isStdout(c.output) || err != nil || !info.Mode().IsRegular() {
		return nil
	}
	written, err := input.Open(ctx, input.Request{Name: c.output})
	if err != nil {
		return err
	}
	defer written.Close()
	r, err := load(ctx, driver.New(driver.Native()), written, input.Options{})
	if err != nil {
		return err
	}
	r.printWarnings()
	if terminal.Is(os.Stderr) {
		say("Wrote %s: %s", c.output, totalsLine(r.view.Totals))
	}
	return nil
}
