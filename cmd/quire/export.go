package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/input"
	"github.com/quire-review/quire/internal/terminal"
)

type exportCommand struct {
	input                inputFlags
	format, view, output string
}

func newExportCommand() *cobra.Command {
	var c exportCommand
	cmd := &cobra.Command{
		Use:   "export [INPUT] --format patch",
		Short: "Write a review's patch",
		Long:  "Writes the patch of a review, byte for byte as it was packed.\n\n" + inputHelp,
		Example: `  quire export work.quire --format patch | git apply
  quire export --format patch -o uncommitted.patch`,
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.input.register(cmd)
	addViewFlag(cmd, &c.view)
	cmd.Flags().Bool("no-contents", false, "leave out the whole contents of changed files, as a patch always does")
	cmd.Flags().StringVar(&c.format, "format", "patch", "the `format` to write: patch")
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "the `file` to write, instead of standard output")
	completeWith(cmd, "format", "patch")
	return cmd
}

func (c *exportCommand) run(ctx context.Context, args []string) error {
	if c.format != "patch" {
		return usagef("unknown format %q; use patch", c.format)
	}
	return c.input.read(ctx, args, c.view, func(r review) error {
		err := writeOutput(ctx, c.output, func(w io.Writer) error { return c.writePatch(w, r) })
		if err == nil {
			r.printWarnings()
		}
		return err
	})
}

func (c *exportCommand) writePatch(w io.Writer, r review) error {
	if isTerminal(c.output) {
		text := &terminal.TextWriter{To: w}
		if err := input.WritePatch(text, r.source, r.view.Name); err != nil {
			return err
		}
		return text.Flush()
	}
	if !isStdout(c.output) { // a bar would draw over a pager
		progress := terminal.StartProgress("Exporting", r.view.Totals.Bytes)
		defer progress.Stop()
		w = io.MultiWriter(w, progress)
	}
	return input.WritePatch(w, r.source, r.view.Name)
}
