package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/model"
)

type runCommand struct{ captureCommand }

func newRunCommand(env *process.Env) *cobra.Command {
	var c runCommand
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND [ARGUMENT…]",
		Short: "Run a command and publish what it changed",
		Long:  "Captures one turn around a command, and exits with the command's status.",
		Example: `  quire run --room shop -- gofmt -w .
  quire run --room shop --agent ci --summary "Regenerate" -- make generate`,
		RunE: c.run,
	}
	cmd.Flags().SetInterspersed(false)
	c.register(env, cmd)
	c.addStartFlags(cmd)
	c.addFinishFlags(cmd)
	cmd.Flags().Lookup("agent").DefValue = "the command's name"
	return cmd
}

// run ends with the command's status. Once the command has run, a failure to publish is only a warning.
func (c *runCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usagef("name the command to run after --")
	}
	if _, err := exec.LookPath(args[0]); err != nil {
		return fmt.Errorf("cannot run the command: %w", err)
	}
	if err := model.CheckText("the summary", c.finish.Summary, model.MaxSummaryBytes); err != nil {
		return err
	}
	program := cmp.Or(model.FitName(filepath.Base(args[0])), model.DefaultAgent)
	if !cmd.Flags().Changed("agent") {
		c.start.Agent = program
	}
	c.start.Session = rand.Text() // each run has its own baseline
	begun, err := c.begin(cmd)
	if err != nil {
		return err
	}
	status, signalled, err := c.env.RunInForeground(args)
	if err != nil {
		c.env.Say("quire: cannot run the command: %v", err)
		status = exitFailed
	}
	c.finish.Interrupted = signalled
	c.finish.Summary = cmp.Or(c.finish.Summary, "Ran "+program+".") // the arguments may hold secrets
	if status != exitDone && !signalled {
		summary := fmt.Sprintf("%s\n\nThe command exited with status %d.", c.finish.Summary, status)
		c.finish.Summary = model.Fit(summary, model.MaxSummaryBytes)
	}
	if c.json {
		fmt.Fprintln(c.env.Stdout) // the command's last line may have no end
	}
	if err := c.publish(context.WithoutCancel(cmd.Context()), begun.ID); err != nil {
		c.env.Warn("capture %s is not published: %v", begun.ID, err)
	}
	return exitStatus(status)
}
