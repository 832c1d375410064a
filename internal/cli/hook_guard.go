package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// guardedVariable tells the child of guardHook that it is the one to do the work.
const guardedVariable = "QUIRE_HOOK_GUARDED"

func needsGuard() bool {
	return len(os.Args) > 1 && os.Args[1] == "hook" && os.Getenv(guardedVariable) == ""
}

// guardHook runs a hook in a child process and logs how that failed. Go ends a process with status 2 for a panic in
// any goroutine or a lack of memory, and status 2 makes an agent erase the user's prompt or go round again.
func guardHook(ctx context.Context) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGQUIT, syscall.SIGABRT)
	self, err := os.Executable()
	if err != nil {
		logHookError(err)
		return
	}
	var complaint bytes.Buffer
	child := exec.CommandContext(ctx, self, os.Args[1:]...)
	child.Env = append(os.Environ(), guardedVariable+"=1")
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, &complaint
	child.Cancel, child.WaitDelay = func() error { return child.Process.Signal(syscall.SIGTERM) }, cleanupTime/2
	if err := child.Run(); err != nil {
		logHookError(errors.Join(fmt.Errorf("the hook ended early: %w", err), errors.New(complaint.String())))
		return
	}
	_, _ = complaint.WriteTo(os.Stderr)
}
