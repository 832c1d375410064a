//go:build !windows

package process

import "syscall"

// detached lets a process outlive the agent's process group and terminal.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
