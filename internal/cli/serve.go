package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server"
)

type serveCommand struct {
	addr, data, publicURL string
	noOpen, json          bool
	review                string // the one that the link leads to, if any

	maxPatch, maxBody    sizeFlag
	maxIngests           int
	retention, onTimeout durationFlag
	on                   []string
	commands             []hub.Command
	storage              storage
	operation            operation
}

func newServeCommand() *cobra.Command {
	c := serveCommand{maxPatch: hub.DefaultMaxPatchBytes, maxBody: server.DefaultMaxBodyBytes, onTimeout: durationFlag(hub.DefaultCommandTimeout)}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve all rooms",
		Long:  "Serves the rooms in the data folder until Ctrl-C, and opens the inbox in the browser.",
		Example: `  quire serve
  quire serve --retention 30d --on 'review.published=notify-send "$QUIRE_AGENT"'
  quire serve --public-url https://quire.example.com`,
		Args: exactly(),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	addDataFlag(cmd, &c.data)
	c.storage.addFlags(cmd)
	c.operation.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&c.addr, "addr", datadir.DefaultAddress, "the `address` to listen on; port 0 picks a free one")
	flags.StringVar(&c.publicURL, "public-url", "", "the `URL` at which others reach the server; needed to listen beyond loopback")
	flags.BoolVar(&c.noOpen, "no-open", false, "do not open the browser")
	flags.BoolVar(&c.json, "json", false, "print the link, origin and key as JSON")
	flags.Var(&c.retention, "retention", "purge the contents of turns older than this, such as 30d")
	flags.Var(&c.maxPatch, "max-patch", "the most patch in one review, after decompression")
	flags.Var(&c.maxBody, "max-body", "the largest request body that is not a review")
	flags.IntVar(&c.maxIngests, "max-ingests", hub.DefaultMaxIngests, "the `number` of reviews that may be indexed at once")
	flags.StringArrayVar(&c.on, "on", nil, "run a shell command on an event, as `EVENT=COMMAND`; may be repeated")
	flags.Var(&c.onTimeout, "on-timeout", "stop an event's command after this long")
	return cmd
}

func (c *serveCommand) run(ctx context.Context) error {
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
	if dir, findErr := datadir.Find(c.data); findErr == nil {
		if at, running := dir.Server(); running && strings.TrimPrefix(at.Origin, "http://") == addr {
			return fmt.Errorf("a server already runs at %s; quire open takes you there", at.Origin)
		}
	}
	return err
}

func (c *serveCommand) serveOn(ctx context.Context, listener net.Listener) error {
	defer func() { _ = listener.Close() }()
	log, flush := c.operation.startLog()
	defer flush()
	engine := startEngine()
	defer func() { _ = engine.Close() }()
	c.storage.folder, c.storage.serving = c.data, true
	c.storage = c.storage.withEnvironment()
	s, err := c.storage.open(ctx, hub.Config{
		Driver: driver.New(engine), Log: log, MaxPatchBytes: int64(c.maxPatch), MaxIngests: c.maxIngests, Retention: time.Duration(c.retention),
	})
	if err != nil {
		return err
	}
	defer s.close()
	if review := s.hub.NewestReviewWithoutBlob(ctx); review != "" {
		log.Warn("the blob store lacks the database's newest review; check that --blobs or QUIRE_BLOBS is as it was, and the same on every server", "review", review)
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	at := datadir.Server{Origin: originOf(listener), PublicURL: c.publicURL, KeyFile: s.keyFile, KeySum: datadir.SumOfKey(s.key)}
	handler, err := s.handler(server.Config{
		Origin: at.Origin, PublicURL: at.PublicURL, MaxBodyBytes: int64(c.maxBody), Stopping: ctx.Done(),
		RateLimit: int(c.operation.rateLimit), PublicMetrics: c.operation.publicMetrics,
	})
	if err != nil {
		return err
	}
	if release, err := s.dir.Record(ctx, at); err != nil {
		log.Warn("links from other commands will not lead to this server", "error", err)
	} else {
		context.AfterFunc(ctx, release)
	}
	stopped := hub.Commands{Hub: s.hub, List: c.commands, Timeout: time.Duration(c.onTimeout), Origin: at.LinkOrigin()}.Start(ctx)
	background.Go(func() { <-stopped })
	background.Go(func() { s.hub.Maintain(ctx) })
	lastEvent, err := s.hub.LastEvent(ctx, "")
	if err != nil {
		return err
	}
	background.Go(func() { s.hub.AnalysePublished(ctx, lastEvent) })
	if err := c.announce(ctx, s, at, listener.Addr()); err != nil {
		return err
	}
	return c.operation.serve(ctx, listener, handler, log)
}

func (c *serveCommand) announce(ctx context.Context, s *site, at datadir.Server, listening net.Addr) error {
	line := addressOf(at, s.key, c.review)
	if !c.noOpen && at.PublicURL == "" {
		defer func() { go openBrowser(ctx, line.URL, listening) }()
	}
	if c.json {
		return printJSONLine(line)
	}
	if c.operation.logFormat != "json" { // the log shares standard error
		say("Serving %s until Ctrl-C at", s.dir)
	}
	link := at.LinkOrigin() + pathOf(c.review)
	if !c.storage.givesKey() { // whoever gave the key has it, and a service's output ends up in logs
		link = keyed(link, s.key)
	}
	_, err := fmt.Println(link)
	return err
}

// addressOf returns how to reach a review, or the inbox, from this machine.
func addressOf(at datadir.Server, key, review string) address {
	return address{URL: keyed(at.Origin+pathOf(review), key), Origin: at.Origin, Key: key, Review: review, PublicURL: at.PublicURL}
}

func pathOf(review string) string {
	if review == "" {
		return "/"
	}
	return model.ReviewPath(review)
}
