//go:build unix

package hub

import (
	"context"
	"os/exec"
	"syscall"
)

// shell runs a line in its own process group, so that the time limit also ends what it started.
func shell(ctx context.Context, line string) *exec.Cmd {
	process := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
	return process
}
