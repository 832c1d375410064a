// Package serving runs an HTTP server: its time-outs, its shutdown and its log.
package serving

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// DefaultStallTimeout is how long a client may send or take nothing in the middle of a request.
	DefaultStallTimeout = time.Minute

	headerTimeout = 30 * time.Second
	// keepAlive outlasts the minute for which load balancers commonly keep a connection, so that they close it first.
	keepAlive = 2 * time.Minute
)

// Options change how Serve runs. Each may be left out.
type Options struct {
	StallTimeout time.Duration
	// Grace is asked once the context has ended. Without it, requests under way are cut at once.
	Grace func() time.Duration
	Log   *slog.Logger
}

// Serve answers requests until ctx ends, and then lets those under way finish within the grace. No request has a
// time limit as a whole.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, options Options) error {
	stall, log := cmp.Or(options.StallTimeout, DefaultStallTimeout), cmp.Or(options.Log, slog.Default())
	var unused unusedConnections
	s := &http.Server{
		Handler: watchBodies(handler, stall), ReadHeaderTimeout: min(headerTimeout, stall), IdleTimeout: keepAlive,
		ConnState: unused.track, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	s.RegisterOnShutdown(unused.close)
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(watchedListener{listener, stall}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	if options.Grace == nil {
		_ = s.Close()
		return nil
	}
	grace := options.Grace()
	log.Info("stopping", "grace", grace.String())
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if s.Shutdown(ctx) != nil {
		log.Warn("the grace is over, so the requests still under way are cut")
		_ = s.Close()
	}
	return nil
}

// unusedConnections are those that browsers open ahead of need. Shutdown would wait five seconds for them.
type unusedConnections struct{ set sync.Map }

func (u *unusedConnections) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		u.set.Store(conn, nil)
	} else {
		u.set.Delete(conn)
	}
}

func (u *unusedConnections) close() {
	for conn := range u.set.Range {
		_ = conn.(net.Conn).Close()
	}
}
