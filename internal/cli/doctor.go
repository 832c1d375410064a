package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/agent/hook"
	"github.com/quire-review/quire/internal/agent/setup"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

// The statuses of a finding. Only a failed one fails the command.
const (
	checkOK      = "ok"
	checkOff     = "off"
	checkWarning = "warning"
	checkFailed  = "failed"
)

type finding struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func newDoctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Say what is and is not working, and how to fix it", Args: exactly(),
		RunE: func(cmd *cobra.Command, _ []string) error { return reportFindings(examine(cmd.Context()), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func reportFindings(findings []finding, asJSON bool) (err error) {
	var text strings.Builder
	var failed []string
	for _, f := range findings {
		if fmt.Fprintf(&text, "%-8s %-12s %s\n", f.Status, f.Name, terminal.Line(f.Detail)); f.Fix != "" {
			fmt.Fprintf(&text, "%21s Fix: %s\n", "", terminal.Line(f.Fix))
		}
		if f.Status == checkFailed {
			failed = append(failed, f.Name)
		}
	}
	if asJSON {
		err = printJSONLine(map[string]any{"ok": failed == nil, "checks": findings})
	} else {
		_, err = fmt.Print(text.String())
	}
	if err == nil && failed != nil {
		err = fmt.Errorf("not working: %s", strings.Join(failed, ", "))
	}
	return err
}

func examine(ctx context.Context) []finding {
	findings := []finding{examineGit(ctx), examinePath()}
	dir, err := datadir.Find("")
	if err == nil {
		err = dir.CheckWritable()
	}
	if err != nil {
		findings = append(findings, finding{"data", checkFailed, err.Error(), "set QUIRE_DATA to a folder that you can write to"})
	} else {
		findings = append(findings, finding{"data", checkOK, string(dir), ""}, examineServer(ctx, dir), examineSpool(), examineLog(hookLog(dir)))
	}
	var places []setup.Target
	for _, global := range []bool{false, true} {
		if dir, err := settingsFolder(ctx, global); err == nil {
			places = append(places, setup.Target{Dir: dir, Global: global})
		}
	}
	for _, agent := range hook.Agents {
		findings = append(findings, examineAgent(agent, places))
	}
	return findings
}

func examineGit(ctx context.Context) finding {
	version, err := exec.CommandContext(ctx, "git", "--version").Output()
	if err != nil {
		return finding{"git", checkFailed, err.Error(), "install git and put it on PATH"}
	}
	return finding{"git", checkOK, strings.TrimSpace(string(version)), ""}
}

func examinePath() finding {
	path, err := exec.LookPath("quire")
	if err != nil {
		return finding{"path", checkWarning, "quire is not on PATH, so agents cannot run it", "add its folder to PATH"}
	}
	return finding{"path", checkOK, path, ""}
}

func examineServer(ctx context.Context, dir datadir.Dir) finding {
	if os.Getenv("QUIRE_URL") == "" {
		place := storage{}.withEnvironment().withServersKey()
		if err := place.check(dir); err != nil {
			return finding{"server", checkFailed, err.Error(), "set those variables for your agents too"}
		}
		if at, running := dir.Server(); running {
			return finding{"server", checkOK, "running at " + at.LinkOrigin(), ""}
		}
		return finding{"server", checkOff, "none is running; turns are still kept in the data folder", "quire serve, or quire open"}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	switch caller, err := (publisher{}).Caller(ctx); {
	case err != nil:
		return finding{"server", checkFailed, explain(err).Error(), "start the server, or correct QUIRE_URL and QUIRE_TOKEN"}
	case slices.Contains([]model.Role{model.RoleRead, model.RoleComment}, caller.Role):
		return finding{"server", checkFailed, "QUIRE_TOKEN may not publish", "ask the owner for: quire token create --role publish"}
	case caller.Room != "":
		return finding{"server", checkOK, fmt.Sprintf("QUIRE_TOKEN may publish to the room %q at QUIRE_URL", caller.Room), ""}
	}
	return finding{"server", checkOK, "QUIRE_TOKEN may publish to every room at QUIRE_URL", ""}
}

func examineSpool() finding {
	recorder, err := newRecorder("")
	if err != nil {
		return finding{"spool", checkFailed, err.Error(), "check the permissions of the data folder"}
	}
	switch pending, elsewhere, err := recorder.Pending(); {
	case err != nil:
		return finding{"spool", checkFailed, err.Error(), "check the permissions of the data folder"}
	case len(pending) > 0:
		return finding{"spool", checkWarning, count(len(pending), "turn") + " not sent yet", "quire push --pending"}
	case elsewhere > 0:
		return finding{"spool", checkWarning, count(elsewhere, "turn") + " waiting for another destination", "quire push --pending, with QUIRE_URL as it was then"}
	}
	return finding{"spool", checkOK, "nothing waits to be sent", ""}
}

func examineLog(log hook.Log) finding {
	lines := log.Since(time.Now().Add(-24 * time.Hour))
	if len(lines) == 0 {
		return finding{"hook errors", checkOK, "none in the last day", ""}
	}
	return finding{"hook errors", checkWarning, fmt.Sprintf("%d in the last day; the latest: %s", len(lines), lines[len(lines)-1]), "read " + string(log)}
}

// examineAgent takes the project's and the user's settings together, as the agent does.
func examineAgent(agent string, places []setup.Target) finding {
	var hooked setup.State
	var server setup.Server
	var disabled string
	install := "quire setup " + agent
	for _, target := range places {
		target.Agent = agent
		state, err := target.Inspect()
		if err != nil {
			return finding{agent, checkFailed, err.Error(), "correct that file"}
		}
		if len(state.Hooked) > len(hooked.Hooked) {
			if hooked = state; target.Global {
				install += " --global"
			}
		}
		if !server.Present {
			server = state.Server
		}
		if state.Disabled != "" {
			disabled = state.Disabled
		}
	}
	switch {
	case hooked.Hooked == nil && server.Present:
		return finding{agent, checkOff, "an MCP entry, but no hooks", install}
	case hooked.Hooked == nil:
		return finding{agent, checkOff, "not set up", install}
	case disabled != "":
		return finding{agent, checkFailed, "hooks are turned off", "remove " + disabled}
	case hooked.Missing != nil:
		return finding{agent, checkWarning, "no hook for " + strings.Join(hooked.Missing, ", "), install}
	case !server.Present:
		return finding{agent, checkWarning, "hooks, but no MCP entry", install}
	case !server.LeavesCapture:
		return finding{agent, checkWarning, "hooks and MCP may each publish a turn", captureTwiceFix}
	}
	return finding{agent, checkOK, "MCP entry, and hooks in " + hooked.HooksPath, ""}
}
