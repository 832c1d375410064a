package hub

import (
	"context"
	"os/exec"
)

// shell uses PowerShell, because cmd expands variables before it parses a line, which would run a user's text.
func shell(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-Command", line)
}
