package cli

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/cli/serving"
	"github.com/quire-review/quire/internal/terminal"
)

const (
	// interruptGrace is how long requests may run on after Ctrl-C. It leaves time for closing before the process ends.
	interruptGrace = 3 * time.Second
	// defaultShutdownGrace fits the 30 seconds after which Kubernetes kills.
	defaultShutdownGrace = 25 * time.Second
	defaultRateLimit     = 500
)

// operationFlags are for whoever keeps a server running.
type operationFlags struct {
	logFormat, logLevel string
	publicMetrics       bool
	rateLimit           uint16
	grace, stallTimeout durationFlag
}

func (o *operationFlags) register(cmd *cobra.Command) {
	o.logFormat = "text"
	o.grace = durationFlag(defaultShutdownGrace)
	o.stallTimeout = durationFlag(serving.DefaultStallTimeout)
	flags := cmd.Flags()
	flags.Var(wordFlag{value: &o.logFormat, words: []string{"text", "json"}}, "log-format",
		"the `format` of the log on standard error: text or json")
	flags.Var(wordFlag{value: &o.logLevel, words: []string{"debug", "info", "warn", "error"}}, "log-level",
		"the least `level` to log: debug, info, warn or error (default warn on a terminal, otherwise info)")
	flags.BoolVar(&o.publicMetrics, "public-metrics", false, "let anyone read /metrics, without the owner's key")
	flags.Uint16Var(&o.rateLimit, "rate-limit", defaultRateLimit,
		"the `number` of requests a second that each token may make; 0 for no limit")
	flags.Var(&o.grace, "shutdown-grace", "how long requests under way may run on after SIGTERM")
	flags.Var(&o.stallTimeout, "stall-timeout", "end a request whose client sends or takes nothing for this long")
}

func (o *operationFlags) startLog(out io.Writer) (log *slog.Logger, flush func()) {
	level := slog.LevelInfo
	if o.logLevel != "" {
		_ = level.UnmarshalText([]byte(o.logLevel)) // the flag takes only names of levels
	} else if terminal.Is(out) {
		level = slog.LevelWarn
	}
	return serving.NewLog(out, o.logFormat == "json", level)
}

func (o *operationFlags) serve(ctx context.Context, on net.Listener, handler http.Handler, log *slog.Logger) error {
	grace := func() time.Duration {
		if process.WasTerminated(ctx) {
			return time.Duration(o.grace)
		}
		return min(time.Duration(o.grace), interruptGrace)
	}
	process.SetTerminationGrace(time.Duration(o.grace))
	log.Info("listening", "address", on.Addr().String())
	options := serving.Options{StallTimeout: time.Duration(o.stallTimeout), Grace: grace, Log: log}
	return serving.Serve(ctx, on, handler, options)
}
