package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/agent/hook"
	"github.com/quire-review/quire/internal/agent/setup"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

const captureTwiceFix = `add QUIRE_CAPTURE=hooks to the "env" of the MCP entry named quire`

type setupCommand struct {
	options                setup.Options
	dryRun, global, remove bool
}

func newSetupCommand() *cobra.Command {
	var c setupCommand
	cmd := &cobra.Command{
		Use:   "setup AGENT",
		Short: "Publish every turn of claude, codex, cursor or gemini",
		Long:  "Adds Quire's hooks and MCP entry to an agent's settings for this repository, and changes nothing else in them.",
		Example: `  quire setup claude
  quire setup codex --global --dry-run
  quire setup cursor --remove`,
		ValidArgs: hook.Agents, Args: exactly("AGENT"), RunE: c.run,
	}
	addHookFlags(cmd, &c.options.Room, &c.options.StorePrompts)
	cmd.Flags().BoolVar(&c.global, "global", false, "use your own settings, which hold in every repository")
	cmd.Flags().BoolVar(&c.dryRun, "dry-run", false, "show the changes without making them")
	cmd.Flags().BoolVar(&c.remove, "remove", false, "take Quire out again")
	return cmd
}

func (c *setupCommand) run(cmd *cobra.Command, args []string) error {
	if err := checkAgent(args); err != nil {
		return err
	}
	if err := model.CheckRoom(c.options.Room); err != nil && cmd.Flags().Changed("room") {
		return usageError{err}
	}
	dir, err := settingsFolder(cmd.Context(), c.global)
	if err != nil {
		return err
	}
	target := setup.Target{Agent: args[0], Dir: dir, Global: c.global}
	edits, err := c.plan(target)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		if err := c.carryOut(edit); err != nil {
			return err
		}
	}
	if !c.remove {
		c.advise(target)
	}
	return nil
}

// settingsFolder returns the home folder, or the top of the checkout.
func settingsFolder(ctx context.Context, global bool) (string, error) {
	if global {
		return os.UserHomeDir()
	}
	top, err := exec.CommandContext(ctx, "git", "rev-parse", "--show-toplevel").Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		reason, _, _ := strings.Cut(strings.TrimPrefix(string(failed.Stderr), "fatal: "), "\n")
		err = fmt.Errorf("%s; run this in a repository, or use --global", reason)
	}
	return filepath.FromSlash(strings.TrimSuffix(string(top), "\n")), err
}

func (c *setupCommand) plan(target setup.Target) ([]setup.Edit, error) {
	data, err := datadir.Find("")
	if err != nil {
		return nil, err
	}
	receipts := filepath.Join(string(data), "setup")
	if c.remove {
		return target.Remove(receipts)
	}
	return target.Install(c.options, receipts)
}

func (c *setupCommand) carryOut(edit setup.Edit) error {
	did, would := "Updated", "Would update"
	switch {
	case !edit.Changes():
		did, would = "Nothing to change in", "Nothing to change in"
	case edit.Delete:
		did, would = "Removed", "Would remove"
	case !edit.Existed:
		did, would = "Created", "Would create"
	}
	if c.dryRun {
		_, err := fmt.Print(would, " ", terminal.Line(edit.Path), "\n", changedLines(edit.Before, edit.After))
		return err
	}
	if err := edit.Apply(); err != nil {
		return err
	}
	_, err := fmt.Println(did, terminal.Line(edit.Path))
	return err
}

// changedLines shows the lines that only one text has. It leaves out the rest, where settings keep their secrets.
func changedLines(before, after string) string {
	var out strings.Builder
	onlyIn := func(sign, text, other string) {
		shared := map[string]int{}
		for line := range strings.Lines(other) {
			shared[strings.TrimRight(line, ",\r\n")]++
		}
		for line := range strings.Lines(text) {
			key := strings.TrimRight(line, ",\r\n")
			if shared[key]--; shared[key] < 0 {
				out.WriteString(sign + terminal.Code(strings.TrimRight(line, "\r\n")) + "\n")
			}
		}
	}
	onlyIn("- ", before, after)
	onlyIn("+ ", after, before)
	return out.String()
}

func (c *setupCommand) advise(target setup.Target) {
	if _, err := exec.LookPath("quire"); err != nil {
		warn("quire is not on PATH, so the agent cannot run it; add its folder to PATH")
	}
	state, _ := target.Inspect() // the plan has read the same files
	if state.Server.Present && !state.Server.LeavesCapture {
		warn("your own MCP entry is kept, and may publish a turn a second time; " + captureTwiceFix)
	}
	if state.Disabled != "" {
		warn("hooks are turned off by " + state.Disabled)
	}
	if c.dryRun {
		return
	}
	if target.Agent == "codex" {
		say("Codex runs a hook only once you have trusted it: type /hooks there.")
	}
	say("Restart the agent. Then see its turns with: quire open")
}
