package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// captureCommand holds the flags of the capture commands and of run.
type captureCommand struct {
	env             *process.Env
	to              installation.Destination
	start           capture.Start
	finish          capture.Finish
	maxUntrackedMiB uint32
	json            bool
}

func newCaptureCommand(env *process.Env) *cobra.Command {
	var c captureCommand
	begin := &cobra.Command{
		Use: "begin", Short: "Snapshot the checkout before a turn, and print the capture's id", Args: exactly(),
		RunE: c.runBegin,
	}
	publish := &cobra.Command{
		Use: "publish ID", Short: "Publish what changed since begin", Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("give the id that quire capture begin printed")
			}
			return c.publish(cmd.Context(), args[0])
		},
	}
	c.register(env, begin)
	c.addStartFlags(begin)
	c.register(env, publish)
	c.addFinishFlags(publish)
	const example = `  id=$(quire capture begin --room shop --agent codemod)
  quire capture publish "$id" --summary "Rename the cart"`
	return newParentCommand("capture", "Record one turn by hand", example, begin, publish)
}

func (c *captureCommand) register(env *process.Env, cmd *cobra.Command) {
	c.env, c.to.Env = env, env
	addDataFlag(cmd, &c.to.Folder)
	cmd.Flags().BoolVar(&c.json, "json", false, "print the result as JSON")
}

func (c *captureCommand) addStartFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.start.Room, "room", "", "the `room`; the repository's name by default")
	cmd.Flags().StringVar(&c.start.Agent, "agent", model.DefaultAgent, "the `name` of whoever makes the change")
	addMaxUntrackedFlag(cmd, &c.maxUntrackedMiB)
}

func (c *captureCommand) addFinishFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.finish.Summary, "summary", "", "what the turn did, as Markdown `text`")
	cmd.Flags().BoolVar(&c.finish.NoContents, "no-contents", false, noContentsHelp)
}

func (c *captureCommand) runBegin(cmd *cobra.Command, _ []string) error {
	begun, err := c.begin(cmd)
	switch {
	case err != nil:
		return err
	case c.json:
		return c.env.PrintJSON(struct {
			ID        string `json:"capture_id"`
			Available bool   `json:"baseline_available"`
			Reason    string `json:"reason,omitempty"`
			Room      string `json:"room"`
			Resumed   bool   `json:"resumed"`
		}{
			ID: begun.ID, Available: begun.Unavailable == "", Reason: begun.Unavailable,
			Room: begun.Room, Resumed: begun.Resumed,
		})
	case begun.Resumed:
		c.env.Say("This capture was already begun, at %s.", begun.BegunAt.Format("2006-01-02 15:04"))
	}
	return c.env.Printf("%s\n", begun.ID)
}

func (c *captureCommand) begin(cmd *cobra.Command) (begun capture.Capture, err error) {
	c.start.Dir = c.env.Path(".")
	c.start.AnyAgent = !cmd.Flags().Changed("agent")
	if c.start.MaxUntracked, err = untrackedLimit(c.maxUntrackedMiB); err != nil {
		return begun, err
	}
	recorder, err := c.to.Recorder()
	if err != nil {
		return begun, err
	}
	begun, err = recorder.Begin(cmd.Context(), c.start)
	if err == nil && begun.Unavailable != "" {
		c.env.Warn("this turn's changes cannot be shown: %s", begun.Unavailable)
	}
	return begun, err
}

func (c *captureCommand) publish(ctx context.Context, id string) error {
	recorder, err := c.to.Recorder()
	if err != nil {
		return err
	}
	result, err := recorder.Publish(ctx, id, c.finish)
	if err == nil {
		return c.report(result)
	}
	if result.Status != capture.Spooled {
		return err
	}
	const comfort = "the review is safe in the spool, and goes out with the next publish or quire push --pending"
	return errors.Join(c.report(result), fmt.Errorf("%w; %s", explainToken(err), comfort))
}

func (c *captureCommand) report(result capture.Result) error {
	for _, note := range result.Notes {
		c.env.Note(note)
	}
	if result.State != archive.StateReady {
		c.env.Warn("the review cannot show this turn's changes: %s", result.Unavailable)
	}
	line := pushed{Status: string(result.Status), Published: result.Review}
	if result.Status == capture.Published {
		line.Open = c.to.OpenCommand(line.ID)
	}
	switch {
	case c.json:
		return c.env.PrintJSON(line)
	case result.Status == capture.Published:
		return line.print(c.env, result.Totals)
	}
	return nil
}

// pushPending sends the captures that wait in the spool.
func (c *captureCommand) pushPending(ctx context.Context) error {
	recorder, err := c.to.Recorder()
	if err != nil {
		return err
	}
	results, failure := recorder.SendPending(ctx)
	for _, result := range results {
		if result.Status == capture.Blocked {
			c.env.Warn("%v", capture.ErrBlocked)
		}
		if err := c.report(result); err != nil {
			return err
		}
	}
	if _, n, _ := recorder.Pending(); n > 0 {
		c.env.Warn("%s for another server still in the spool; set QUIRE_URL as it was to send", count(n, "capture"))
	} else if len(results) == 0 && failure == nil {
		c.env.Say("Nothing waits in the spool.")
	}
	return explainToken(failure)
}
