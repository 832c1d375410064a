package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/serving"
	"github.com/quire-review/quire/internal/terminal"
)

const (
	// interruptGrace is how long requests may run on after Ctrl-C. It leaves some of cleanupTime for closing.
	interruptGrace = 3 * time.Second
	// defaultShutdownGrace fits the 30 seconds after which Kubernetes kills.
	defaultShutdownGrace = 25 * time.Second
	defaultRateLimit     = 500
)

var logLevels = map[string]slog.Level{"debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError}

// operation holds the flags for whoever keeps a server running.
type operation struct {
	logFormat, logLevel string
	publicMetrics       bool
	rateLimit           uint16
	grace, stallTimeout durationFlag
}

func (o *operation) addFlags(cmd *cobra.Command) {
	o.logFormat, o.grace, o.stallTimeout = "text", durationFlag(defaultShutdownGrace), durationFlag(serving.DefaultStallTimeout)
	flags := cmd.Flags()
	flags.Var(oneOf{&o.logFormat, []string{"text", "json"}}, "log-format", "the `format` of the log on standard error: text or json")
	flags.Var(oneOf{&o.logLevel, []string{"debug", "info", "warn", "error"}}, "log-level",
		"the least `level` to log: debug, info, warn or error (default warn on a terminal, otherwise info)")
	flags.BoolVar(&o.publicMetrics, "public-metrics", false, "let anyone read /metrics, without the owner's key")
	flags.Uint16Var(&o.rateLimit, "rate-limit", defaultRateLimit, "the `number` of requests a second that each token may make; 0 for no limit")
	flags.Var(&o.grace, "shutdown-grace", "how long requests under way may run on after SIGTERM")
	flags.Var(&o.stallTimeout, "stall-timeout", "end a request whose client sends or takes nothing for this long")
}

func (o *operation) startLog() (log *slog.Logger, flush func()) {
	usual := "info"
	if terminal.Is(os.Stderr) {
		usual = "warn"
	}
	return serving.NewLog(os.Stderr, o.logFormat == "json", logLevels[cmp.Or(o.logLevel, usual)])
}

func (o *operation) serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	grace := func() time.Duration {
		if wasTerminated(ctx) {
			return time.Duration(o.grace)
		}
		return min(time.Duration(o.grace), interruptGrace)
	}
	terminationGrace.Store(int64(o.grace))
	log.Info("listening", "address", listener.Addr().String())
	return serving.Serve(ctx, listener, handler, serving.Options{StallTimeout: time.Duration(o.stallTimeout), Grace: grace, Log: log})
}

// oneOf is a flag that takes one of a few words.
type oneOf struct {
	value *string
	words []string
}

func (f oneOf) Type() string   { return "word" }
func (f oneOf) String() string { return *f.value }

func (f oneOf) Set(text string) error {
	word := strings.ToLower(text)
	if !slices.Contains(f.words, word) {
		return errors.New("give one of " + strings.Join(f.words, ", "))
	}
	*f.value = word
	return nil
}
