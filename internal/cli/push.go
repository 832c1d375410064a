package cli

import (
	"context"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

type pushCommand struct {
	inputCommand
	publication   model.Publication
	partSize      sizeFlag
	json, pending bool
}

// pushed is the line that --json prints.
type pushed struct {
	Status string `json:"status"`
	model.Published
	// Open is the command that shows the review while no server runs.
	Open string `json:"open,omitempty"`
}

func (p pushed) print(env *process.Env, totals model.Totals) error {
	env.Say("Published %s: %s", p.ID, totalsText(totals))
	err := env.Printf("%s\n", terminal.Line(p.URL))
	if p.Open != "" {
		env.Say("No server is running. See it with: %s", p.Open)
	}
	return err
}

func newPushCommand(env *process.Env) *cobra.Command {
	c := pushCommand{partSize: client.DefaultPartBytes}
	cmd := connected(env, &cobra.Command{
		Use:   "push [INPUT] --room ROOM",
		Short: "Publish a change to a room",
		Long: "Publishes a review to the server in QUIRE_URL, or else to the data folder.\n" +
			"After a failure, the same command goes on where it stopped and gives one review.\n\n" + inputHelp,
		Example: `  quire push --room shop --agent claude --summary "Add the cart"
  quire push main...feature --room shop
  QUIRE_URL=https://quire.example.com QUIRE_TOKEN=… quire push work.quire`,
		Args: inputArgs(0),
	}, c.run)
	c.register(env, cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.noContents, "no-contents", false, noContentsHelp)
	c.addCommitsFlag(cmd)
	flags.StringVar(&c.publication.Room, "room", "", "the `room`; a token's own by default")
	flags.StringVar(&c.publication.Agent, "agent", "", "the `name` of whoever made the change")
	flags.StringVar(&c.publication.Repository, "repository", "",
		"the repository's `name`, instead of the one in the input")
	flags.StringVar(&c.publication.Summary, "summary", "", "what the turn did, as Markdown `text`")
	flags.StringVar(&c.publication.IdempotencyKey, "key", "",
		"an idempotency `key`: every push with it gives the same review")
	flags.Var(&c.partSize, "part-size", "send a larger archive in parts of this size")
	flags.BoolVar(&c.json, "json", false, "print the status, id and link as JSON")
	flags.BoolVar(&c.pending, "pending", false, "send the captures that wait in the spool, instead of an input")
	pushInput := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !c.pending {
			return pushInput(cmd, args)
		}
		if c.namesInput(args) {
			return usagef("--pending takes no input")
		}
		to := installation.Destination{Env: env, Folder: flags.Lookup("data").Value.String()}
		return (&captureCommand{env: env, to: to, json: c.json}).pushPending(cmd.Context())
	}
	return cmd
}

func (c *pushCommand) run(ctx context.Context, to *connection, args []string) error {
	if err := needRoom(to, c.publication.Room); err != nil {
		return err
	}
	if c.partSize > hub.MaxPartBytes {
		return usagef("--part-size is at most %d MiB", hub.MaxPartBytes>>20)
	}
	in, err := c.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	opened, err := c.outgoing(ctx, in, "Packing")
	if err != nil {
		return err
	}
	archive, err := client.NewArchive(opened.Source.Bytes, opened.Source.Size)
	if err != nil {
		return err
	}
	pending, err := c.pendingKey(to, archive)
	if err != nil {
		c.env.Warn("without --key, running this push again after a failure may publish it twice: %v", err)
	}
	if pending != nil {
		defer pending.Release()
		c.publication.IdempotencyKey = pending.Key
	}
	progress := c.env.StartProgress("Publishing", opened.Source.Size)
	options := client.PublishOptions{PartBytes: int64(c.partSize), Progress: progress}
	published, err := to.Publish(ctx, c.publication, archive, options)
	progress.Stop()
	if err != nil {
		return explainPush(err, pending != nil)
	}
	// The key outlives the report: whoever never saw it will run the command again.
	err = c.report(to, opened, published)
	if pending != nil && (err == nil || c.env.IsClosedOutput(err)) {
		if err := pending.Forget(); err != nil {
			c.env.Warn("the next push of this change will give this review again: %v", err)
		}
	}
	return err
}

// pendingKey returns nil when the user has given a key.
func (c *pushCommand) pendingKey(to *connection, archive client.Archive) (*datadir.PendingKey, error) {
	p := c.publication
	if p.IdempotencyKey != "" {
		return nil, nil
	}
	facts := []string{"", p.Room, p.Agent, p.Repository, p.Summary, c.partSize.String(), archive.SHA256()}
	if to.Local != nil {
		return to.Local.Dir.PendingKey(facts...)
	}
	dir, err := installation.FindDir(c.env, "")
	if err != nil {
		return nil, err
	}
	facts[0] = to.Origin()
	return dir.PendingKey(facts...)
}

func explainPush(err error, keyIsKept bool) error {
	switch {
	case client.IsUnreachable(err) && keyIsKept:
		return fmt.Errorf("%w; run the same command again to go on", err)
	case client.StatusOf(err) == http.StatusGone:
		return fmt.Errorf("%w; to publish the change anew, give a new --key", err)
	}
	return err
}

func (c *pushCommand) report(to *connection, opened input.Opened, published model.Published) error {
	printWarnings(c.env, opened)
	mentionComments(c.env, opened)
	result := pushed{Status: "published", Published: published}
	if !to.Served {
		result.Open = "quire open " + published.ID
	}
	if c.json {
		return c.env.PrintJSON(result)
	}
	return result.print(c.env, opened.Totals())
}
