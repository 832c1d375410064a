package cli

import (
	"context"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/server"
)

func (c *exportCommand) exportViewer(ctx context.Context, args []string) error {
	if len(args) > 0 || c.input.staged || c.view != "" {
		return usagef("the offline viewer holds no review; use --format html to export one")
	}
	if err := c.refuseTerminal(); err != nil {
		return err
	}
	return writeOutput(ctx, c.output, func(w io.Writer) error { return server.WriteViewer(ctx, w) })
}

func (c *exportCommand) exportHTML(ctx context.Context, args []string) error {
	if err := c.refuseTerminal(); err != nil {
		return err
	}
	in, err := c.input.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	d, progress := driver.New(driver.Native()), terminal.StartProgress("Indexing", in.Size)
	c.packing.Progress = progress
	source, err := in.Outgoing(ctx, d, c.packing)
	progress.Stop()
	if err != nil {
		return err
	}
	r, err := describe(ctx, d, source)
	if err != nil {
		return err
	}
	if r.view, err = r.description.View(c.view); err != nil {
		return err
	}
	if source, err = r.analysed(ctx, d); err != nil {
		return err
	}
	err = writeOutput(ctx, c.output, func(w io.Writer) error { return server.WriteHTML(ctx, w, source, d.Open(source), c.view) })
	if err == nil {
		r.printWarnings()
	}
	return err
}

func (c *exportCommand) refuseTerminal() error {
	if isTerminal(c.output) {
		return usagef("an HTML file is not for a terminal; name a file with -o")
	}
	return nil
}
