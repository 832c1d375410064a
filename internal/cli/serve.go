package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/server"
)

type serveCommand struct {
	env             *process.Env
	addr, publicURL string
	noOpen, json    bool
	review          string // the one that the link leads to, if any

	maxPatch, maxBody    sizeFlag
	maxIngests           int
	retention, onTimeout durationFlag
	on                   []string
	commands             []hub.Command
	where                installation.Flags
	operation            operationFlags
}

func newServeCommand(env *process.Env) *cobra.Command {
	c := serveCommand{
		env: env, maxPatch: hub.DefaultMaxPatchBytes, maxBody: server.DefaultMaxBodyBytes,
		onTimeout: durationFlag(hub.DefaultCommandTimeout),
	}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve all rooms",
		Long:  "Serves the rooms in the data folder until Ctrl-C, and opens the inbox in the browser.",
		Example: `  quire serve
  quire serve --retention 30d --on 'review.published=notify-send "$QUIRE_AGENT"'
  quire serve --public-url https://quire.example.com`,
		Args: exactly(),
		RunE: withContext(c.run),
	}
	addInstallationFlags(cmd, &c.where)
	c.operation.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&c.addr, "addr", datadir.DefaultAddress, "the `address` to listen on; port 0 picks a free one")
	flags.StringVar(&c.publicURL, "public-url", "",
		"the `URL` at which others reach the server; needed to listen beyond loopback")
	flags.BoolVar(&c.noOpen, "no-open", false, "do not open the browser")
	flags.BoolVar(&c.json, "json", false, "print the link, origin and key as JSON")
	flags.Var(&c.retention, "retention", "purge the contents of turns older than this, such as 30d")
	flags.Var(&c.maxPatch, "max-patch", "the most patch in one review, after decompression")
	flags.Var(&c.maxBody, "max-body", "the largest request body that is not a review")
	flags.IntVar(&c.maxIngests, "max-ingests", hub.DefaultMaxIngests,
		"the `number` of reviews that may be indexed at once")
	flags.StringArrayVar(&c.on, "on", nil, "run a shell command on an event, as `EVENT=COMMAND`; may be repeated")
	flags.Var(&c.onTimeout, "on-timeout", "stop an event's command after this long")
	return cmd
}

func (c *serveCommand) run(ctx context.Context, _ []string) error {
	if err := c.check(); err != nil {
		return usageError{err}
	}
	advice := "to serve other machines, say with --public-url where they reach this one"
	if c.publicURL != "" {
		advice = ""
	}
	listener, err := listen(ctx, c.addr, advice)
	if err != nil {
		return c.explainBusyPort(err)
	}
	return c.serveOn(ctx, listener)
}

func (c *serveCommand) check() error {
	if c.maxIngests < 1 {
		return errors.New("--max-ingests must be at least 1")
	}
	for _, text := range c.on {
		command, err := hub.ParseCommand(text)
		if err != nil {
			return fmt.Errorf("--on: %w", err)
		}
		c.commands = append(c.commands, command)
	}
	if c.publicURL == "" {
		return nil
	}
	public, err := client.New(c.publicURL, "", nil)
	if err != nil {
		return fmt.Errorf("--public-url: %w", err)
	}
	c.publicURL = public.Origin()
	return nil
}

func (c *serveCommand) explainBusyPort(err error) error {
	addr, _, _ := parseAddress(c.addr)
	if dir, findErr := installation.FindDir(c.env, c.where.Folder); findErr == nil {
		if at, running := dir.Server(); running && strings.TrimPrefix(at.Origin, "http://") == addr {
			return fmt.Errorf("a server already runs at %s; quire open takes you there", at.Origin)
		}
	}
	return err
}

func (c *serveCommand) serveOn(ctx context.Context, listener net.Listener) error {
	defer func() { _ = listener.Close() }()
	log, flush := c.operation.startLog(c.env.Stderr)
	defer flush()
	engine, stopEngine := c.env.StartEngine(process.AlwaysSandboxed)
	defer stopEngine()
	location, err := installation.Locate(c.env, c.where)
	if err != nil {
		return err
	}
	location.Serving = true
	local, err := location.Open(ctx, c.env, hub.Config{
		Driver: engine, Log: log,
		MaxPatchBytes: int64(c.maxPatch), MaxIngests: c.maxIngests, Retention: time.Duration(c.retention),
	})
	if err != nil {
		return err
	}
	defer local.Close()
	if review := local.Hub.NewestReviewWithoutBlob(ctx); review != "" {
		log.Warn("the blob store lacks the database's newest review; "+
			"check that --blobs or QUIRE_BLOBS is as it was, and the same on every server", "review", review)
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	at := datadir.Server{
		Origin: originOf(listener), PublicURL: c.publicURL, KeyFile: local.KeyFile, KeySum: datadir.SumOfKey(local.Key),
	}
	handler, err := local.Handler(server.Config{
		Origin: at.Origin, PublicURL: at.PublicURL, MaxBodyBytes: int64(c.maxBody), Stopping: ctx.Done(),
		RateLimit: int(c.operation.rateLimit), PublicMetrics: c.operation.publicMetrics,
	})
	if err != nil {
		return err
	}
	if release, err := local.Dir.Record(ctx, at); err != nil {
		log.Warn("links from other commands will not lead to this server", "error", err)
	} else {
		context.AfterFunc(ctx, release)
	}
	if err := c.startBackground(ctx, &background, local.Hub, at); err != nil {
		return err
	}
	link := addressOf(at, local.Key, c.review)
	if err := c.announce(link, location); err != nil {
		return err
	}
	if !c.noOpen && at.PublicURL == "" {
		go c.env.OpenBrowser(ctx, link.URL, listener.Addr())
	}
	return c.operation.serve(ctx, listener, handler, log)
}

// startBackground starts what a server does besides answering requests, until ctx ends.
func (c *serveCommand) startBackground(ctx context.Context, work *sync.WaitGroup, h *hub.Hub, at datadir.Server) error {
	commands := hub.Commands{Hub: h, List: c.commands, Timeout: time.Duration(c.onTimeout), Origin: at.LinkOrigin()}
	stopped := commands.Start(ctx)
	work.Go(func() { <-stopped })
	work.Go(func() { h.Maintain(ctx) })
	lastEvent, err := h.LastEvent(ctx, "")
	if err != nil {
		return err
	}
	work.Go(func() { h.AnalysePublished(ctx, lastEvent) })
	return nil
}

func (c *serveCommand) announce(at address, location installation.Location) error {
	if c.json {
		return c.env.PrintJSON(at)
	}
	if c.operation.logFormat != "json" { // the log shares standard error
		c.env.Say("Serving %s until Ctrl-C at", location.Dir)
	}
	link := cmp.Or(at.PublicURL, at.Origin) + pathOf(c.review)
	if !location.GivesKey() { // whoever gave the key has it, and a service's output ends up in logs
		link = keyed(link, at.Key)
	}
	return c.env.Printf("%s\n", link)
}
