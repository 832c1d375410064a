package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/agent/hook"
	"github.com/quire-review/quire/internal/agent/setup"
	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/hub/datadir"
)

// backgroundTime bounds the process that sends what a hook could not wait for.
const backgroundTime = 30 * time.Minute

type hookCommand struct {
	env      *process.Env
	options  setup.Options
	complete string
}

func newHookCommand(env *process.Env) *cobra.Command {
	c := hookCommand{env: env}
	cmd := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Capture a turn; agents call this themselves",
		Long: `Reads one event of claude, codex, cursor or gemini from standard input, and begins or publishes a turn.
It also hands review comments to the agent. It always exits with 0.
quire setup installs it, and quire doctor shows its errors.`,
		ValidArgs: hook.Agents, Args: cobra.ArbitraryArgs, RunE: withContext(c.run),
	}
	addHookFlags(cmd, &c.options)
	cmd.Flags().StringVar(&c.complete, "complete", "", "finish the work of an earlier event in this `conversation`")
	cmd.Flags().Lookup("complete").Hidden = true
	return cmd
}

func addHookFlags(cmd *cobra.Command, to *setup.Options) {
	flags := cmd.Flags()
	flags.StringVar(&to.Room, "room", "", "the `room`; by default QUIRE_ROOM, a token's own, or the repository's name")
	flags.BoolVar(&to.StorePrompts, "store-prompts", false, "quote the start of each prompt in its turn's summary")
}

func checkAgent(args []string) error {
	if len(args) == 0 || !slices.Contains(hook.Agents, args[0]) {
		return usagef("name an agent: %s", strings.Join(hook.Agents, ", "))
	}
	return nil
}

func (c *hookCommand) run(ctx context.Context, args []string) error {
	if err := checkAgent(args); err != nil {
		return err
	}
	agent := args[0]
	handler, handlerErr := c.newHandler(agent)
	if handlerErr == nil && c.complete != "" {
		ctx, cancel := context.WithTimeout(ctx, backgroundTime)
		defer cancel()
		return explainToken(handler.Complete(ctx, c.complete))
	}
	var payload io.Reader = c.env.Stdin
	if len(args) > 1 { // Codex's notify form
		payload = strings.NewReader(args[len(args)-1])
	}
	folders := hook.Folders{Project: c.env.Getenv("CURSOR_PROJECT_DIR"), Working: c.env.Path(".")}
	event, readErr := hook.Read(agent, payload, folders)
	if err := errors.Join(handlerErr, readErr); err != nil {
		_ = c.printReply(event.Reply("")) // the first error says more
		return fmt.Errorf("%s: %w", agent, err)
	}
	results, handleErr := handler.Handle(ctx, event)
	respondErr := handler.Respond(ctx, event, c.message(results, handleErr), c.printReply)
	if err := errors.Join(handleErr, respondErr); err != nil {
		return fmt.Errorf("%s: %w", agent, explainToken(err))
	}
	return nil
}

func (c *hookCommand) printReply(reply hook.Reply) error {
	if reply == (hook.Reply{}) {
		return nil
	}
	return c.env.PrintJSON(reply)
}

func (c *hookCommand) newHandler(agent string) (*hook.Handler, error) {
	dir, err := installation.FindDir(c.env, "")
	if err != nil {
		return nil, err
	}
	folder, err := dir.Folder("hooks")
	if err != nil {
		return nil, err
	}
	to := installation.Destination{Env: c.env}
	recorder, err := to.Recorder()
	room := cmp.Or(c.options.Room, c.env.Getenv("QUIRE_ROOM"))
	return &hook.Handler{
		Folder: folder, Recorder: recorder, Room: room, StorePrompts: c.options.StorePrompts, Connect: to.Client,
		Detach: func(conversation string) error {
			return c.env.Detach(string(dir), "hook", agent, "--room", room, "--complete", conversation)
		},
	}, err
}

// message tells the user what became of the turns that have ended.
func (c *hookCommand) message(results []capture.Result, failure error) string {
	var lines []string
	for _, r := range results {
		line := "Quire: " + totalsText(r.Totals)
		if r.Unavailable != "" {
			line = "Quire: only the workspace, since " + r.Unavailable
		}
		open := installation.Destination{Env: c.env}.OpenCommand(r.Review.ID)
		switch {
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
func logHookError(env *process.Env, failure error) {
	dir, err := installation.FindDir(env, "")
	if err == nil {
		_, err = dir.Folder("hooks")
	}
	if err != nil || hookLog(dir).Add(failure) != nil || isUsageError(failure) {
		env.Say("quire: %v", failure)
	}
}
