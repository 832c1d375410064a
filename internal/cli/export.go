package cli

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/letagents"
)

type exportCommand struct {
	input                inputFlags
	packing              input.Options
	format, view, output string
}

func newExportCommand() *cobra.Command {
	var c exportCommand
	cmd := &cobra.Command{
		Use:   "export [INPUT] --format patch|html|letagents|viewer",
		Short: "Write a review as a patch, an HTML file or a letagents archive",
		Long: "Writes the patch of a review, byte for byte as it was packed, or the review as a letagents archive,\n" +
			"or as one HTML file that opens with no server and no network. The format viewer takes no INPUT:\n" +
			"it is that file with no review in it, which opens archives and patches.\n\n" + inputHelp,
		Example: `  quire export work.quire --format patch | git apply
  quire export --format patch -o uncommitted.patch
  quire export main...HEAD --format html -o review.html
  quire export --format viewer -o viewer.html
  quire export work.quire --format letagents -o work.letagents`,
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.input.register(cmd)
	addViewFlag(cmd, &c.view)
	addNoContentsFlag(cmd, &c.packing)
	cmd.Flags().StringVar(&c.format, "format", "patch", "the `format` to write: patch, html, letagents or viewer")
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "the `file` to write, instead of standard output")
	completeWith(cmd, "format", "patch", "html", "letagents", "viewer")
	return cmd
}

func (c *exportCommand) run(ctx context.Context, args []string) error {
	switch c.format {
	case "patch":
		return c.exportPatch(ctx, args)
	case "html":
		return c.exportHTML(ctx, args)
	case "viewer":
		return c.exportViewer(ctx, args)
	case "letagents":
		return c.exportLetagents(ctx, args)
	}
	return usagef("unknown format %q; use patch, html, letagents or viewer", c.format)
}

// exportLetagents also takes a view that is not ready, since the format has states.
func (c *exportCommand) exportLetagents(ctx context.Context, args []string) error {
	in, err := c.input.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	r, err := load(ctx, driver.New(driver.Native()), in, input.Options{NoContents: true})
	if err != nil {
		return err
	}
	if r.view, err = r.description.View(c.view); err != nil {
		return err
	}
	opened, err := archive.Open(r.source.Bytes, r.source.Size)
	if err != nil {
		return err
	}
	var losses []string
	err = writeOutput(ctx, c.output, func(w io.Writer) (err error) {
		losses, err = letagents.Export(w, opened, c.view, time.Now())
		return driver.Classify(err)
	})
	if err != nil {
		return err
	}
	r.printWarnings()
	for _, loss := range losses {
		warn(loss)
	}
	return nil
}

func (c *exportCommand) exportPatch(ctx context.Context, args []string) error {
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
		if err := pack.WritePatch(text, r.source, r.view.Name); err != nil {
			return err
		}
		return text.Flush()
	}
	if !isStdout(c.output) { // a bar would draw over a pager
		progress := terminal.StartProgress("Exporting", r.view.Totals.Bytes)
		defer progress.Stop()
		w = io.MultiWriter(w, progress)
	}
	return pack.WritePatch(w, r.source, r.view.Name)
}
