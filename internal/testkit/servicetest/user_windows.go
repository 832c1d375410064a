package servicetest

import (
	"errors"
	"syscall"
)

func unprivileged(string) (*syscall.SysProcAttr, error) {
	return nil, errors.New("the tests that crash PostgreSQL need Unix signals; take initdb off PATH to skip them")
}
