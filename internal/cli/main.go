// Package cli holds the commands of quire, each in a file of its name. They parse flags, call other packages and
// print. All that they take from the process comes through a process.Env.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/quire-review/quire/internal/cli/process"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	// exitChangesRequested is only for those who ask for it with --exit-code.
	exitChangesRequested = 3
)

// Main runs the command that the process was started with, and returns its exit status. It makes the settings that
// hold for a whole process, which Run leaves alone. The version is empty except in a release build.
func Main(version string) int {
	ctx := process.UntilSignal()
	env := process.Current(cmp.Or(version, moduleVersion()))
	args := os.Args[1:]
	if len(args) > 0 && args[0] == "hook" && !process.IsGuarded() {
		if err := process.GuardHook(ctx); err != nil {
			logHookError(env, err)
		}
		return exitDone
	}
	if len(args) > 0 && args[0] == "pack" {
		// Packing makes little garbage, so collecting it early costs little time and lowers the peak.
		debug.SetGCPercent(40)
	}
	process.ExitIfStuck(ctx, exitFailed)
	return Run(ctx, env, args)
}

// Run runs one command, and returns its exit status. Ending ctx is as Ctrl-C.
func Run(ctx context.Context, env *process.Env, args []string) int {
	root := newRootCommand(env)
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	switch {
	case err == nil, env.IsClosedOutput(err):
		return exitDone
	case command.Name() == "hook":
		logHookError(env, err)
		return exitDone
	case ctx.Err() != nil:
		env.Say("quire: interrupted")
		return exitFailed
	case isUsageError(err):
		env.Say("quire: %v (see %s --help)", err, command.CommandPath())
		return exitUsage
	}
	env.Say("quire: %v", err)
	return exitFailed
}

// exitStatus ends a command with that status and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.0.0-dev"
}
