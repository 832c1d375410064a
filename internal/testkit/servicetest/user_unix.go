//go:build unix

package servicetest

import (
	"os"
	"syscall"
)

const nobody = 65534

// unprivileged returns how to run a program that refuses to run as root, and gives it a folder.
func unprivileged(folder string) (*syscall.SysProcAttr, error) {
	if os.Geteuid() != 0 {
		return new(syscall.SysProcAttr), nil
	}
	user := &syscall.Credential{Uid: nobody, Gid: nobody}
	return &syscall.SysProcAttr{Credential: user}, os.Chown(folder, nobody, nobody)
}
