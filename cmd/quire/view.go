package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/demo"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/input"
	"github.com/quire-review/quire/server"
)

type viewCommand struct {
	input              inputFlags
	packing            input.Options
	addr               string
	noOpen, json, demo bool
}

// address is the line that --json prints.
type address struct {
	URL    string `json:"url"`
	Origin string `json:"origin"`
	Key    string `json:"key"`
	Review string `json:"review"`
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
	cmd.Flags().StringVar(&c.addr, "addr", "127.0.0.1:0", "the loopback `address` to listen on; port 0 picks a free one")
	cmd.Flags().BoolVar(&c.noOpen, "no-open", false, "do not open the browser")
	cmd.Flags().BoolVar(&c.json, "json", false, "print the link, origin, key and review id as JSON")
	cmd.Flags().BoolVar(&c.demo, "demo", false, "show a built-in example")
	return cmd
}

func (c *viewCommand) run(ctx context.Context, args []string) error {
	listener, err := listenOnLoopback(ctx, c.addr)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	engine := startEngine()
	defer func() { _ = engine.Close() }()
	d := driver.New(engine)

	in, err := c.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	r, err := load(ctx, d, in, c.packing)
	if err != nil {
		return err
	}

	at := address{Origin: "http://" + listener.Addr().String(), Key: rand.Text(), Review: strings.ToLower(rand.Text()[:12])}
	at.URL = at.Origin + "/reviews/" + at.Review + "?key=" + at.Key
	handler, err := server.New(server.Config{
		Driver: d, Key: at.Key, Origin: at.Origin, Reviews: server.Single(at.Review, r.source),
		Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	if err != nil {
		return err
	}
	if err := c.announce(r, at); err != nil {
		return err
	}
	if !c.noOpen {
		go openBrowser(ctx, at.URL, listener.Addr())
	}
	return serve(ctx, listener, handler)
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
	if c.json {
		return printJSONLine(at)
	}
	say("%s: %s. Serving until Ctrl-C at", r.description.Title, totalsLine(r.view.Totals))
	_, err := fmt.Println(at.URL)
	return err
}

// listenOnLoopback accepts HOST:PORT, :PORT and PORT.
func listenOnLoopback(ctx context.Context, addr string) (net.Listener, error) {
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil || !isPort(port) {
		return nil, usagef("--addr must look like 127.0.0.1:7400")
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return nil, usagef("--addr %s is not a loopback address; to look from another machine, forward the port with ssh -L", addr)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

// serve answers requests until ctx ends.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	s := &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second}
	stop := context.AfterFunc(ctx, func() { _ = s.Close() })
	defer stop()
	if err := s.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
