package cli

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/server"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/letagents"
)

type exportCommand struct {
	inputCommand
	format, output string
}

func newExportCommand(env *process.Env) *cobra.Command {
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
		Args: inputArgs(0),
		RunE: withContext(c.run),
	}
	c.register(env, cmd)
	c.addViewFlag(cmd)
	cmd.Flags().BoolVar(&c.noContents, "no-contents", false, noContentsHelp)
	c.addCommitsFlag(cmd)
	cmd.Flags().StringVar(&c.format, "format", "patch", "the `format` to write: patch, html, letagents or viewer")
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "the `file` to write, instead of standard output")
	completeWith(cmd, "format", "patch", "html", "letagents", "viewer")
	return cmd
}

func (c *exportCommand) run(ctx context.Context, args []string) error {
	switch {
	case !slices.Contains([]string{"patch", "html", "letagents", "viewer"}, c.format):
		return usagef("unknown format %q; use patch, html, letagents or viewer", c.format)
	case c.format == "viewer" && (c.namesInput(args) || c.view != ""):
		return usagef("the offline viewer holds no review; use --format html to export one")
	case (c.format == "viewer" || c.format == "html") && c.env.IsTerminal(c.output):
		return usagef("an HTML file is not for a terminal; name a file with -o")
	case c.format == "viewer":
		return c.env.WriteOutput(ctx, c.output, func(w io.Writer) error { return server.WriteViewer(ctx, w) })
	case c.format == "patch":
		return c.read(ctx, args, patchOnly, c.exportPatch)
	}
	// These formats also take a view that is not ready, since they can say so.
	in, err := c.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	if c.format == "html" {
		return c.exportHTML(ctx, in)
	}
	return c.exportLetagents(ctx, in)
}

// write fills the output, and then warns of what the review lacks.
func (c *exportCommand) write(ctx context.Context, opened input.Opened, fill func(io.Writer) error) error {
	if err := c.env.WriteOutput(ctx, c.output, fill); err != nil {
		return err
	}
	printWarnings(c.env, opened)
	return nil
}

func (c *exportCommand) exportPatch(ctx context.Context, opened input.Opened) error {
	return c.write(ctx, opened, func(w io.Writer) error {
		if c.env.IsTerminal(c.output) {
			text := &terminal.TextWriter{To: w}
			if err := pack.WritePatch(text, opened.Source, opened.View.Name); err != nil {
				return err
			}
			return text.Flush()
		}
		if !process.IsStdout(c.output) { // a bar would draw over a pager
			progress := c.env.StartProgress("Exporting", opened.View.Totals.Bytes)
			defer progress.Stop()
			w = io.MultiWriter(w, progress)
		}
		return pack.WritePatch(w, opened.Source, opened.View.Name)
	})
}

func (c *exportCommand) exportHTML(ctx context.Context, in *input.Input) error {
	opened, err := c.outgoing(ctx, in, "Indexing")
	if err != nil {
		return err
	}
	analysed, err := analyseAndExplain(ctx, c.env, opened)
	if err != nil {
		return err
	}
	return c.write(ctx, opened, func(w io.Writer) error {
		return server.WriteHTML(ctx, w, analysed, nativeDriver().Open(analysed), c.view)
	})
}

func (c *exportCommand) exportLetagents(ctx context.Context, in *input.Input) error {
	opened, err := load(ctx, c.env, in, patchOnly, c.view)
	if err != nil {
		return err
	}
	packed, err := archive.Open(opened.Source.Bytes, opened.Source.Size)
	if err != nil {
		return err
	}
	var losses []string
	err = c.write(ctx, opened, func(w io.Writer) (err error) {
		losses, err = letagents.Export(w, packed, c.view, time.Now())
		return driver.Classify(err)
	})
	if err != nil {
		return err
	}
	for _, loss := range losses {
		c.env.Warn("%s", loss)
	}
	return nil
}
