package servicetest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
)

// InTools returns a path in the folder that .ci/install fills.
func InTools(names ...string) string {
	home, _ := os.UserHomeDir()
	tools := cmp.Or(os.Getenv("QUIRE_TOOLS"), filepath.Join(home, ".cache", "quire-tools"))
	return filepath.Join(tools, filepath.Join(names...))
}

// findTool looks for a program on PATH, and then in its folder among the tools.
func findTool(folder, name string) (string, error) {
	if program, err := exec.LookPath(name); err == nil {
		return program, nil
	}
	return exec.LookPath(InTools(folder, "bin", name))
}
