package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

type pushCommand struct {
	input       inputFlags
	packing     input.Options
	publication model.Publication
	partSize    sizeFlag
	json        bool
}

// pushed is the line that --json prints.
type pushed struct {
	Status string `json:"status"`
	model.Published
	// Open is the command that shows the review while no server runs.
	Open string `json:"open,omitempty"`
}

func newPushCommand() *cobra.Command {
	c := pushCommand{partSize: client.DefaultPartBytes}
	cmd := connected(&cobra.Command{
		Use:   "push [INPUT] --room ROOM",
		Short: "Publish a change to a room",
		Long: "Publishes a review to the server in QUIRE_URL, or else to the data folder.\n" +
			"After a failure, the same command goes on where it stopped and gives one review.\n\n" + inputHelp,
		Example: `  quire push --room shop --agent claude --summary "Add the cart"
  quire push main...feature --room shop
  QUIRE_URL=https://quire.example.com QUIRE_TOKEN=… quire push work.quire`,
		Args: atMost(1),
	}, c.run)
	c.input.register(cmd)
	addNoContentsFlag(cmd, &c.packing)
	flags, p := cmd.Flags(), &c.publication
	flags.StringVar(&p.Room, "room", "", "the `room`; a token's own by default")
	flags.StringVar(&p.Agent, "agent", "", "the `name` of whoever made the change")
	flags.StringVar(&p.Repository, "repository", "", "the repository's `name`, instead of the one in the input")
	flags.StringVar(&p.Summary, "summary", "", "what the turn did, as Markdown `text`")
	flags.StringVar(&p.IdempotencyKey, "key", "", "an idempotency `key`: every push with it gives the same review")
	flags.Var(&c.partSize, "part-size", "send a larger archive in parts of this size")
	flags.BoolVar(&c.json, "json", false, "print the status, id and link as JSON")
	pending := flags.Bool("pending", false, "send the captures that wait in the spool, instead of an input")
	pushInput := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case !*pending:
			return pushInput(cmd, args)
		case len(args) > 0 || c.input.staged:
			return usagef("--pending takes no input")
		}
		return (&captureFlags{folder: flags.Lookup("data").Value.String(), json: c.json}).pushPending(cmd.Context())
	}
	return cmd
}

func (c *pushCommand) run(ctx context.Context, to *connection, args []string) error {
	if err := to.needRoom(c.publication.Room); err != nil {
		return err
	}
	if c.partSize > hub.MaxPartBytes {
		return usagef("--part-size is at most %d MiB", hub.MaxPartBytes>>20)
	}
	in, err := c.input.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	r, err := c.pack(ctx, in)
	if err != nil {
		return err
	}
	archive, err := client.NewArchive(r.source.Bytes, r.source.Size)
	if err != nil {
		return err
	}
	pending := c.pendingKey(to, archive)
	if pending != nil {
		defer pending.Release()
		c.publication.IdempotencyKey = pending.Key
	}
	progress := terminal.StartProgress("Publishing", r.source.Size)
	published, err := to.Publish(ctx, c.publication, archive, client.PublishOptions{PartBytes: int64(c.partSize), Progress: progress})
	progress.Stop()
	if err != nil {
		return advise(err, pending != nil)
	}
	// The key outlives the report: whoever never saw it will run the command again.
	err = c.report(to, r, published)
	if pending != nil && (err == nil || isClosedOutput(err)) {
		if err := pending.Forget(); err != nil {
			warn("the next push of this change will give this review again: " + err.Error())
		}
	}
	return err
}

func (c *pushCommand) pack(ctx context.Context, in *input.Input) (review, error) {
	d := driver.New(driver.Native())
	progress := terminal.StartProgress("Packing", in.Size)
	defer progress.Stop()
	c.packing.Progress = progress
	source, err := in.Outgoing(ctx, d, c.packing)
	if err != nil {
		return review{}, err
	}
	return describe(ctx, d, source)
}

// pendingKey returns nil when the user has given a key, or none can be kept.
func (c *pushCommand) pendingKey(to *connection, archive client.Archive) (pending *datadir.PendingKey) {
	p := c.publication
	if p.IdempotencyKey != "" {
		return nil
	}
	dir, err := datadir.Find("")
	destination := to.Origin()
	if to.local != nil {
		dir, destination, err = to.local.dir, "", nil
	}
	if err == nil {
		pending, err = dir.PendingKey(destination, p.Room, p.Agent, p.Repository, p.Summary, c.partSize.String(), archive.SHA256())
	}
	if err != nil {
		warn("without --key, running this push again after a failure may publish it twice: " + err.Error())
	}
	return pending
}

func advise(err error, keyIsKept bool) error {
	_, unreachable := errors.AsType[*client.UnreachableError](err)
	switch {
	case unreachable && keyIsKept:
		return fmt.Errorf("%w; run the same command again to go on", err)
	case client.StatusOf(err) == http.StatusGone:
		return fmt.Errorf("%w; to publish the change anew, give a new --key", err)
	}
	return err
}

func (c *pushCommand) report(to *connection, r review, published model.Published) error {
	r.printWarnings()
	r.mentionComments()
	result := pushed{Status: "published", Published: published}
	if !to.served {
		result.Open = "quire open " + published.ID
	}
	if c.json {
		return printJSONLine(result)
	}
	return result.print(totalsLine(r.view.Totals))
}
