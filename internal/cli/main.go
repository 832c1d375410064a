// Package cli holds the commands of quire.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/quire-review/quire/internal/terminal"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// Main runs the command that the process was started with, and returns its exit status.
func Main(releaseVersion string) int {
	version = releaseVersion
	ctx := untilSignal()
	// A closed pipe becomes an error, where by default it would end the process before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if needsGuard() {
		guardHook(ctx)
		return exitDone
	}
	context.AfterFunc(ctx, func() { time.AfterFunc(timeToStop(ctx), func() { os.Exit(exitFailed) }) })

	command, err := newRootCommand().ExecuteContextC(ctx)
	switch {
	case err == nil, isClosedOutput(err):
		return exitDone
	case command.Name() == "hook":
		logHookError(err)
		return exitDone
	case ctx.Err() != nil:
		say("quire: interrupted")
		return exitFailed
	case isUsageError(err):
		say("quire: %v (see %s --help)", err, command.CommandPath())
		return exitUsage
	}
	say("quire: %v", err)
	return exitFailed
}

// usageError is a mistake in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// isClosedOutput reports whether the reader of standard output has gone, as head does once it has enough.
func isClosedOutput(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	failed, ok := errors.AsType[*os.PathError](err)
	if !ok || failed.Path != os.Stdout.Name() {
		return false
	}
	if runtime.GOOS == "windows" {
		return errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)
	}
	return errors.Is(err, syscall.EPIPE)
}

// say prints one line on standard error.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, terminal.Line(fmt.Sprintf(format, args...)))
}

func warn(message string) { say("quire: warning: %s", message) }
