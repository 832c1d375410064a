package cli

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/terminal"
)

type packCommand struct {
	inputCommand
	output, engine string
	patterns       bool
}

func newPackCommand(env *process.Env) *cobra.Command {
	var c packCommand
	cmd := &cobra.Command{
		Use:   "pack [INPUT] -o OUT",
		Short: "Save a review as a .quire archive",
		Long:  "Writes an indexed, compressed archive that opens at once at any size.\n\n" + inputHelp,
		Example: `  quire pack -o work.quire
  quire pack v1.0..v2.0 -o release.quire --no-contents
  git log -p | quire pack -o history.quire`,
		Args: inputArgs(0),
		RunE: withContext(c.run),
	}
	c.register(env, cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.noContents, "no-contents", false, noContentsHelp)
	c.addCommitsFlag(cmd)
	flags.StringVarP(&c.output, "output", "o", "", "the `file` to write, or - for standard output")
	flags.StringVar(&c.engine, "engine", "native",
		"the `engine` that indexes: native or wasm; both give the same bytes")
	flags.BoolVar(&c.patterns, "patterns", false,
		"include the analysis of repeated edits, which takes several times as long")
	completeWith(cmd, "engine", "native", "wasm")
	return cmd
}

func (c *packCommand) run(ctx context.Context, args []string) error {
	switch {
	case c.output == "":
		return usagef("name the archive to write with -o, as in -o review.quire")
	case c.env.IsTerminal(c.output):
		return usagef("an archive is binary and would garble the terminal; name a file with -o, or redirect the output")
	case c.engine != "native" && c.engine != "wasm":
		return usagef("unknown engine %q; use native or wasm", c.engine)
	}
	d := nativeDriver()
	if c.engine == "wasm" {
		engine, stop := process.StartWazero(process.AlwaysSandboxed)
		defer stop()
		d = engine
	}
	in, err := c.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()

	progress := c.env.StartProgress("Packing", in.Size)
	options := c.forOthers(progress)
	err = c.env.WriteOutput(ctx, c.output, func(w io.Writer) error {
		if c.patterns {
			return in.PackAnalysed(ctx, d, w, options)
		}
		_, err := in.Pack(ctx, d, w, options)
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
	info, err := os.Stat(c.env.Path(c.output))
	if process.IsStdout(c.output) || err != nil || !info.Mode().IsRegular() {
		return nil
	}
	written, err := input.Open(ctx, input.Request{Dir: c.env.Dir, Name: c.output})
	if err != nil {
		return err
	}
	defer written.Close()
	opened, err := load(ctx, c.env, written, input.Options{}, "")
	if err != nil {
		return err
	}
	printWarnings(c.env, opened)
	if terminal.Is(c.env.Stderr) {
		c.env.Say("Wrote %s: %s", c.output, totalsText(opened.Totals()))
	}
	return nil
}
