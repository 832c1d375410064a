package process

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
	stopSignals   = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
	errTerminated = fmt.Errorf("terminated: %w", context.Canceled)
	// terminationGrace is the time that a server adds to cleanupTime after SIGTERM.
	terminationGrace atomic.Int64
)

// UntilSignal returns a context that Ctrl-C, SIGTERM or SIGHUP ends.
func UntilSignal() context.Context {
	// A closed pipe becomes an error, where by default it would end the process before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, stopSignals...)
	go func() {
		if <-signals == syscall.SIGTERM {
			cancel(errTerminated)
		}
		cancel(nil)
	}()
	return ctx
}

// WasTerminated tells a supervisor's SIGTERM from the Ctrl-C of a person, who does not want to wait.
func WasTerminated(ctx context.Context) bool { return errors.Is(context.Cause(ctx), errTerminated) }

// SetTerminationGrace lets the process run for so much longer after SIGTERM.
func SetTerminationGrace(grace time.Duration) { terminationGrace.Store(int64(grace)) }

// ExitIfStuck ends the process with a status if it is still running some time after ctx has ended.
func ExitIfStuck(ctx context.Context, status int) {
	context.AfterFunc(ctx, func() {
		time.Sleep(cleanupTime)
		if WasTerminated(ctx) {
			time.Sleep(time.Duration(terminationGrace.Load()))
		}
		os.Exit(status)
	})
}
