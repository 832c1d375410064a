package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/agent/hook"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/shared/diff"
)

// backgroundTime bounds the process that sends what a hook could not wait for.
const backgroundTime = 30 * time.Minute

type hookCommand struct {
	room         string
	storePrompts bool
	complete     string
}

func newHookCommand() *cobra.Command {
	var c hookCommand
	cmd := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Capture a turn; agents call this themselves",
		Long: "Reads one event of claude, codex, cursor or gemini from standard input, and begins or publishes a turn.\n" +
			"It also hands review comments to the agent. It always exits with 0.\nquire setup installs it, and quire doctor shows its errors.",
		ValidArgs: hook.Agents, Args: cobra.ArbitraryArgs, RunE: c.run,
	}
	addHookFlags(cmd, &c.room, &c.storePrompts)
	cmd.Flags().StringVar(&c.complete, "complete", "", "finish the work of an earlier event in this `conversation`")
	cobra.CheckErr(cmd.Flags().MarkHidden("complete"))
	return cmd
}

func addHookFlags(cmd *cobra.Command, room *string, storePrompts *bool) {
	cmd.Flags().StringVar(room, "room", "", "the `room`; by default QUIRE_ROOM, a token's own, or the repository's name")
	cmd.Flags().BoolVar(storePrompts, "store-prompts", false, "quote the start of each prompt in its turn's summary")
}

func checkAgent(args []string) error {
	if len(args) == 0 || !slices.Contains(hook.Agents, args[0]) {
		return usagef("name an agent: %s", strings.Join(hook.Agents, ", "))
	}
	return nil
}

func (c *hookCommand) run(cmd *cobra.Command, args []string) error {
	if err := checkAgent(args); err != nil {
		return err
	}
	handler, err := c.handler(args[0])
	if err == nil && c.complete != "" {
		ctx, cancel := context.WithTimeout(cmd.Context(), backgroundTime)
		defer cancel()
		return explain(handler.Complete(ctx, c.complete))
	}
	var input io.Reader = os.Stdin
	if len(args) > 1 { // Codex's notify form
		input = strings.NewReader(args[len(args)-1])
	}
	event, readErr := hook.Read(args[0], input)
	if err = errors.Join(err, readErr); err == nil {
		results, failure := handler.Handle(cmd.Context(), event)
		err = errors.Join(failure, handler.Respond(cmd.Context(), event, hookMessage(results, failure), printReply))
	} else {
		_ = printReply(event.Reply("")) // the first error says more
	}
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], explain(err))
	}
	return nil
}

func printReply(reply hook.Reply) error {
	if reply == (hook.Reply{}) {
		return nil
	}
	return printJSONLine(reply)
}

func (c *hookCommand) handler(agent string) (*hook.Handler, error) {
	dir, err := datadir.Find("")
	if err != nil {
		return nil, err
	}
	h := &hook.Handler{Room: cmp.Or(c.room, os.Getenv("QUIRE_ROOM")), StorePrompts: c.storePrompts, Connect: connector("")}
	h.Detach = func(conversation string) error {
		return detach(dir, "hook", agent, "--room", h.Room, "--complete", conversation)
	}
	if h.Folder, err = dir.Folder("hooks"); err == nil {
		h.Recorder, err = newRecorder("")
	}
	return h, err
}

// detach starts quire with none of this process's streams, which the agent would wait for.
func detach(dir datadir.Dir, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, args...)
	child.Dir, child.Env, child.SysProcAttr = string(dir), append(os.Environ(), "QUIRE_DATA="+string(dir)), detached()
	if err := child.Start(); err != nil {
		return err
	}
	return child.Process.Release()
}

func hookMessage(results []capture.Result, failure error) string {
	var lines []string
	for _, r := range results {
		line := "Quire: " + totalsLine(diff.Summary{Files: r.Files, Additions: r.Additions, Deletions: r.Deletions})
		if r.Unavailable != "" {
			line = "Quire: only the workspace, since " + r.Unavailable
		}
		switch open := openCommand("", r.Review.ID); {
		case r.Status == capture.Published && open != "":
			lines = append(lines, line+": "+r.Review.URL+" (no server is running; see it with: "+open+")")
		case r.Status == capture.Published:
			lines = append(lines, line+": "+r.Review.URL)
		case r.Status == capture.Spooled && failure == nil:
			lines = append(lines, line+", still uploading")
		case r.Status == capture.Spooled:
			lines = append(lines, line+", saved but not sent; quire doctor says why")
		}
	}
	return strings.Join(lines, "\n")
}

func hookLog(dir datadir.Dir) hook.Log {
	return hook.Log(filepath.Join(string(dir), "hooks", "errors.log"))
}

// logHookError falls back on standard error, which agents show only when they are being debugged.
func logHookError(failure error) {
	dir, err := datadir.Find("")
	if err == nil {
		_, err = dir.Folder("hooks")
	}
	if err != nil || hookLog(dir).Add(failure) != nil || isUsageError(failure) {
		say("quire: %v", failure)
	}
}

func isUsageError(err error) bool { return errors.As(err, new(usageError)) }
