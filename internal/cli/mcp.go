package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/agent/mcpserver"
	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/cli/process"
)

func newMCPCommand(env *process.Env) *cobra.Command {
	to := installation.Destination{Env: env}
	var publishWait time.Duration
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve an agent's MCP tools on standard input and output", Args: exactly(),
		Example: "  claude mcp add --transport stdio quire -- quire mcp",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if publishWait <= 0 {
				return usagef("--publish-wait must be more than 0")
			}
			err := mcpserver.ServeStdio(cmd.Context(), env.Stdin, env.Stdout, mcpserver.Local{
				Version: env.Version, Connect: to.Client, Recorder: to.Recorder, OpenCommand: to.OpenCommand,
				PublishWait: publishWait, Hooked: env.Getenv("QUIRE_CAPTURE") == "hooks", Dir: env.Path("."),
			})
			if cmd.Context().Err() != nil {
				return nil // a signal is how clients stop their servers
			}
			return err
		},
	}
	addDataFlag(cmd, &to.Folder)
	cmd.Flags().DurationVar(&publishWait, "publish-wait", mcpserver.DefaultPublishWait,
		"the `time` after which a publish answers \"uploading\"")
	return cmd
}
