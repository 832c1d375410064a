// Package shell runs the programs that the tools depend on.
package shell

import (
	"fmt"
	"os/exec"
	"strings"
)

// A Shell says where programs run. The zero value is this process's folder and environment.
type Shell struct {
	Dir string
	Env []string // added to the environment
}

// Run returns what a program prints, without the space around it. Its complaints are part of the error.
func (s Shell) Run(program string, args ...string) (string, error) {
	var complaints strings.Builder
	command := exec.Command(program, args...)
	command.Dir = s.Dir
	command.Env = append(command.Environ(), s.Env...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", program, strings.Join(args, " "), err, &complaints)
	}
	return strings.TrimSpace(string(output)), nil
}
