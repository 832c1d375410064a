package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

// cleanupTime is how long a command may take to stop after Ctrl-C. One that is blocked on its output never would.
const cleanupTime = 5 * time.Second

var (
	errTerminated = fmt.Errorf("terminated: %w", context.Canceled)
	// terminationGrace is the time that a server adds to cleanupTime after SIGTERM.
	terminationGrace atomic.Int64
)

// untilSignal returns a context that Ctrl-C, SIGTERM or SIGHUP ends.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		if <-signals == syscall.SIGTERM {
			cancel(errTerminated)
		}
		cancel(nil)
	}()
	return ctx
}

// wasTerminated tells a supervisor's SIGTERM from the Ctrl-C of a person, who does not want to wait.
func wasTerminated(ctx context.Context) bool { return errors.Is(context.Cause(ctx), errTerminated) }

func timeToStop(ctx context.Context) time.Duration {
	if wasTerminated(ctx) {
		return cleanupTime + time.Duration(terminationGrace.Load())
	}
	return cleanupTime
}
