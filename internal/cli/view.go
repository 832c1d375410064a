package cli

import (
	"context"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/serving"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/ingest/demo"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/server"
)

// headStart is how long a browser has the processor to itself, to start and show the first page.
const headStart = 3 * time.Second

type viewCommand struct {
	input              inputFlags
	packing            input.Options
	addr, data         string
	noOpen, json, demo bool
	wait               bool
}

func newViewCommand() *cobra.Command {
	var c viewCommand
	cmd := &cobra.Command{
		Use:   "view [INPUT]",
		Short: "Open a review in the browser (the default command)",
		Long:  "Serves one review on this machine until Ctrl-C, and opens it in the browser.\n\n" + inputHelp,
		Example: `  quire view big.patch
  quire view --staged
  quire view work.quire --no-open --addr 127.0.0.1:7400`,
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.input.register(cmd)
	addNoContentsFlag(cmd, &c.packing)
	addDataFlag(cmd, &c.data)
	cmd.Flags().StringVar(&c.addr, "addr", "127.0.0.1:0", "the loopback `address` to listen on; port 0 picks a free one")
	cmd.Flags().BoolVar(&c.noOpen, "no-open", false, "do not open the browser")
	cmd.Flags().BoolVar(&c.json, "json", false, "print the link, origin, key and review id as JSON")
	cmd.Flags().BoolVar(&c.wait, "wait", false, "when you send your comments, print them and exit")
	cmd.Flags().BoolVar(&c.demo, "demo", false, "show a built-in example")
	return cmd
}

func (c *viewCommand) run(ctx context.Context, args []string) error {
	listener, err := listen(ctx, c.addr, adviseTunnel)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	engine := startEngine()
	defer func() { _ = engine.Close() }()
	in, err := c.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	s, err := openSiteOrTemporary(ctx, c.data, hub.Config{Driver: driver.New(engine)})
	if err != nil {
		return err
	}
	defer s.close()
	kept, err := c.keep(ctx, s.hub, in)
	if err != nil {
		return err
	}
	in.Close()
	return c.show(ctx, listener, s, kept)
}

// keep packs as quire pack does, while the server's engine loads. That engine later derives the index again.
func (c *viewCommand) keep(ctx context.Context, h *hub.Hub, in *input.Input) (model.StoredReview, error) {
	progress := terminal.StartProgress("Indexing", in.Size)
	defer progress.Stop()
	c.packing.Progress = progress
	return h.KeepView(ctx, func(w io.Writer) (pack.Result, error) {
		if in.IsArchive() && !c.packing.NoContents {
			return pack.Result{}, in.CopyArchive(io.MultiWriter(contextWriter{ctx, w}, progress))
		}
		return in.Pack(ctx, driver.New(driver.Native()), w, c.packing)
	})
}

func (c *viewCommand) show(ctx context.Context, listener net.Listener, s *site, kept model.StoredReview) error {
	source, blob, err := s.hub.Source(ctx, kept)
	if err != nil {
		return err
	}
	defer blob.Close()
	r, err := describe(ctx, s.hub.Driver, source)
	if err != nil {
		return err
	}
	at := address{Origin: originOf(listener), Key: s.key, Review: kept.ID}
	at.URL = keyed(at.Origin+model.ReviewPath(kept.ID), s.key)
	handler, err := s.handler(server.Config{Origin: at.Origin, Stopping: ctx.Done()})
	if err != nil {
		return err
	}
	if err := c.announce(r, at); err != nil {
		return err
	}
	if !c.noOpen {
		go openBrowser(ctx, at.URL, listener.Addr())
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	background.Go(func() { checkAndCollect(ctx, s.hub, source) })
	background.Go(func() { s.hub.Analyse(ctx, kept) })
	if c.wait {
		return c.serveUntilSent(ctx, listener, handler, s.hub, at)
	}
	return serving.Serve(ctx, listener, handler, serving.Options{Log: s.hub.Log})
}

func checkAndCollect(ctx context.Context, h *hub.Hub, source driver.Source) {
	select {
	case <-ctx.Done():
		return
	case <-time.After(headStart):
	}
	if err := pack.Verify(ctx, h.Driver, source); err != nil && ctx.Err() == nil {
		warn("this archive fails its check, so the page may not show what its patch does: " + err.Error())
	}
	if _, err := h.Collect(ctx); err != nil && ctx.Err() == nil {
		warn("could not tidy the data folder: " + err.Error())
	}
}

func (c *viewCommand) open(ctx context.Context, args []string) (*input.Input, error) {
	if !c.demo {
		return c.input.open(ctx, args)
	}
	if len(args) > 0 || c.input.staged {
		return nil, usagef("--demo takes no other input")
	}
	return input.FromReview(demo.Review()), nil
}

func (c *viewCommand) announce(r review, at address) error {
	r.printWarnings()
	r.mentionComments()
	if c.json {
		return printJSONLine(at)
	}
	if c.wait { // standard output is for the comments, and the key is not for whoever reads them
		say("%s: %s. Serving until you send your comments at", r.description.Title, totalsLine(r.view.Totals))
		say("%s", at.URL)
		return nil
	}
	say("%s: %s. Serving until Ctrl-C at", r.description.Title, totalsLine(r.view.Totals))
	_, err := fmt.Println(at.URL)
	return err
}
