package process

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// guardedVariable tells the child of GuardHook that it is the one to do the work.
const guardedVariable = "QUIRE_HOOK_GUARDED"

// IsGuarded reports whether this process was started by GuardHook.
func IsGuarded() bool { return os.Getenv(guardedVariable) != "" }

// GuardHook runs this command again in a child, and returns how that failed. Go ends a process with status 2 for a
// panic in any goroutine or a lack of memory, and status 2 makes an agent erase the user's prompt or go round again.
func GuardHook(ctx context.Context) error {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGQUIT, syscall.SIGABRT)
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	child := exec.CommandContext(ctx, self, os.Args[1:]...)
	child.Env = append(os.Environ(), guardedVariable+"=1")
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, &complaint
	child.Cancel = func() error { return child.Process.Signal(syscall.SIGTERM) }
	child.WaitDelay = cleanupTime / 2
	if err := child.Run(); err != nil {
		return fmt.Errorf("the hook ended early: %w\n%s", err, &complaint)
	}
	_, _ = complaint.WriteTo(os.Stderr)
	return nil
}

// detach starts quire with none of this process's streams, which an agent would wait for.
func detach(dataFolder string, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, args...)
	child.Dir = dataFolder
	child.Env = append(os.Environ(), "QUIRE_DATA="+dataFolder)
	child.SysProcAttr = detached()
	if err := child.Start(); err != nil {
		return err
	}
	return child.Process.Release()
}

// RunInForeground returns a program's status as a shell gives it, and lets the program decide what a signal means.
// The terminal sends Ctrl-C to it directly; signals for this process alone are passed on.
func (e *Env) RunInForeground(args []string) (status int, signalled bool, err error) {
	const signalStatus = 128 // plus the signal's number
	signals := make(chan os.Signal, 1)
	signal.Reset(stopSignals...)
	signal.Notify(signals, stopSignals...)
	defer signal.Stop(signals)

	child := exec.Command(args[0], args[1:]...)
	child.Dir = e.Dir
	child.Stdin, child.Stdout, child.Stderr = e.Stdin, e.Stdout, e.Stderr
	if err := child.Start(); err != nil {
		return 0, false, err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = child.Wait() // ProcessState says how it ended
	}()
	for {
		select {
		case received := <-signals:
			if received != os.Interrupt {
				_ = child.Process.Signal(received)
			}
		case <-ended:
			if wait, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
				return signalStatus + int(wait.Signal()), true, nil
			}
			return child.ProcessState.ExitCode(), false, nil
		}
	}
}
