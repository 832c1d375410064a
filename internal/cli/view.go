package cli

import (
	"cmp"
	"context"
	"io"
	"net"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/cli/serving"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/ingest/demo"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server"
)

// headStart is how long a browser has the processor to itself, to start and show the first page.
const headStart = 3 * time.Second

type viewCommand struct {
	inputCommand
	addr, data               string
	noOpen, json, demo, wait bool
	exitCode                 bool
	packCommits              input.CommitPacker // nil unless the input is a range
}

func newViewCommand(env *process.Env) *cobra.Command {
	var c viewCommand
	cmd := &cobra.Command{
		Use:   "view [INPUT]",
		Short: "Open a review in the browser (the default command)",
		Long:  "Serves one review on this machine until Ctrl-C, and opens it in the browser.\n\n" + inputHelp,
		Example: `  quire view big.patch
  quire view --staged
  quire view work.quire --no-open --addr 127.0.0.1:7400`,
		Args: inputArgs(0),
		RunE: withContext(c.run),
	}
	c.register(env, cmd)
	c.addServingFlags(cmd)
	cmd.Flags().BoolVar(&c.demo, "demo", false, "show a built-in example")
	return cmd
}

func (c *viewCommand) addServingFlags(cmd *cobra.Command) {
	addDataFlag(cmd, &c.data)
	flags := cmd.Flags()
	flags.BoolVar(&c.noContents, "no-contents", false, noContentsHelp)
	flags.StringVar(
		&c.addr,
		"addr",
		"127.0.0.1:0",
		"the loopback `address` to listen on; port 0 picks one, if possible the same as last time",
	)
	flags.BoolVar(&c.noOpen, "no-open", false, "do not open the browser")
	flags.BoolVar(&c.json, "json", false, "print the link, origin, key and review id as JSON")
	flags.BoolVar(&c.wait, "wait", false, "when you send your comments or your verdict, print them and exit")
	flags.BoolVar(&c.exitCode, "exit-code", false, "with --wait, exit with 3 if you request changes")
}

// listen checks the flags for serving, and takes an address before any slow work.
func (c *viewCommand) listen(ctx context.Context) (net.Listener, error) {
	if c.exitCode && !c.wait {
		return nil, usagef("--exit-code needs --wait")
	}
	return listen(ctx, c.addr, adviseTunnel)
}

func (c *viewCommand) run(ctx context.Context, args []string) error {
	listener, err := c.listen(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	engine, stopEngine := c.env.StartEngine(process.NativeAtFirst)
	defer stopEngine()
	in, err := c.openInputOrDemo(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	local, err := installation.OpenOrTemporary(ctx, c.env, c.data, hub.Config{Driver: engine})
	if err != nil {
		return err
	}
	defer local.Close()
	series := in.Series()
	kept, err := c.keep(ctx, local.Hub, in, series)
	if err != nil {
		return err
	}
	in.Close()
	listener = c.moveToUsualPort(ctx, listener, local.Key, cmp.Or(series.Key, kept.Repository+"\n"+kept.Title))
	return c.show(ctx, listener, local, kept)
}

// moveToUsualPort returns the listener to serve on. It leaves alone a port that the user chose.
func (c *viewCommand) moveToUsualPort(ctx context.Context, first net.Listener, key, name string) net.Listener {
	asked, _, _ := parseAddress(c.addr) // listen has checked it
	host, port, _ := net.SplitHostPort(asked)
	if port != "0" {
		return first
	}
	usual := usualAddress(host, key, name)
	listener, err := listen(ctx, usual, adviseTunnel)
	if err != nil {
		c.env.Say("The usual address %s is taken. Comments that you left unsaved there will not show here.", usual)
		return first
	}
	_ = first.Close()
	return listener
}

func (c *viewCommand) openInputOrDemo(ctx context.Context, args []string) (*input.Input, error) {
	if !c.demo {
		return c.open(ctx, args)
	}
	if c.namesInput(args) {
		return nil, usagef("--demo takes no other input")
	}
	return input.FromReview(demo.Review()), nil
}

// keep packs as quire pack does, while the server's engine loads. That engine later derives the index again.
func (c *viewCommand) keep(
	ctx context.Context, h *hub.Hub, in *input.Input, series model.Series,
) (model.StoredReview, error) {
	progress := c.env.StartProgress("Indexing", in.Size)
	defer progress.Stop()
	options := input.Options{NoContents: c.noContents, Commits: input.ListedCommits, Progress: progress}
	c.packCommits = in.CommitPacker(nativeDriver(), options)
	keepView := h.KeepView
	if c.noContents {
		keepView = h.KeepBareView
	}
	return keepView(ctx, series, func(w io.Writer) (pack.Result, error) {
		if in.IsArchive() && !c.noContents {
			return pack.Result{}, in.CopyArchive(io.MultiWriter(process.WriterUntil(ctx, w), progress))
		}
		return in.Pack(ctx, nativeDriver(), w, options)
	})
}

func (c *viewCommand) show(
	ctx context.Context, listener net.Listener, local *installation.Installation, kept model.StoredReview,
) error {
	source, blob, err := local.Hub.Source(ctx, kept)
	if err != nil {
		return err
	}
	defer blob.Close()
	opened, err := input.Describe(ctx, local.Hub.Driver, source, "")
	if err != nil {
		return err
	}
	at := addressOf(datadir.Server{Origin: originOf(listener)}, local.Key, kept.ID)
	handler, err := local.Handler(server.Config{Origin: at.Origin, Stopping: ctx.Done()})
	if err != nil {
		return err
	}
	start, err := c.beginListening(ctx, local.Hub, kept)
	if err != nil {
		return err
	}
	if err := c.announce(opened, at); err != nil {
		return err
	}
	if !c.noOpen {
		go c.env.OpenBrowser(ctx, at.URL, listener.Addr())
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	background.Go(c.expectCommits(ctx, local.Hub, kept))
	background.Go(func() { c.checkAndCollect(ctx, local.Hub, source) })
	background.Go(func() { local.Hub.Analyse(ctx, kept) })
	background.Go(func() { c.reportEarlierThreads(ctx, local.Hub, kept) })
	if c.wait {
		return c.serveUntilSent(ctx, listener, handler, local.Hub, at, start)
	}
	background.Go(func() { c.adviseCollecting(ctx, local.Hub, start) })
	return serving.Serve(ctx, listener, handler, serving.Options{Log: local.Hub.Log})
}

func (c *viewCommand) announce(opened input.Opened, at address) error {
	printWarnings(c.env, opened)
	mentionComments(c.env, opened)
	if c.json {
		return c.env.PrintJSON(at)
	}
	title := opened.Description.Title + ": " + totalsText(opened.Totals())
	if c.wait { // standard output is for the comments, and the key is not for whoever reads them
		c.env.Say("%s. Serving until you send your comments at", title)
		c.env.Say("%s", at.URL)
		return nil
	}
	c.env.Say("%s. Serving until Ctrl-C at", title)
	return c.env.Printf("%s\n", at.URL)
}

func (c *viewCommand) checkAndCollect(ctx context.Context, h *hub.Hub, source driver.Source) {
	select {
	case <-ctx.Done():
		return
	case <-time.After(headStart):
	}
	if err := pack.Verify(ctx, h.Background(), source); err != nil && ctx.Err() == nil {
		c.env.Warn("this archive fails its check, so the page may not show what its patch does: %v", err)
	}
	if _, err := h.Collect(ctx); err != nil && ctx.Err() == nil {
		c.env.Warn("could not tidy the data folder: %v", err)
	}
}
