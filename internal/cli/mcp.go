package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/agent/mcpserver"
	"github.com/quire-review/quire/internal/client"
)

func newMCPCommand() *cobra.Command {
	var folder string
	local := mcpserver.Local{
		Recorder:    func() (*capture.Recorder, error) { return newRecorder(folder) },
		OpenCommand: func(review string) string { return openCommand(folder, review) },
		Connect:     func(ctx context.Context) (*client.Client, func(), error) { return connector(folder)(ctx) },
	}
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve an agent's MCP tools on standard input and output", Args: atMost(0),
		Example: "  claude mcp add --transport stdio quire -- quire mcp",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if local.PublishWait <= 0 {
				return usagef("--publish-wait must be more than 0")
			}
			local.Version, local.Hooked = buildVersion(), os.Getenv("QUIRE_CAPTURE") == "hooks"
			if err := mcpserver.ServeStdio(cmd.Context(), local); cmd.Context().Err() == nil {
				return err
			}
			return nil // a signal is how clients stop their servers
		},
	}
	addDataFlag(cmd, &folder)
	cmd.Flags().DurationVar(&local.PublishWait, "publish-wait", mcpserver.DefaultPublishWait, "the `time` after which a publish answers \"uploading\"")
	return cmd
}
