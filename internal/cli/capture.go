package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/archive"
)

// captureFlags are shared by capture and run.
type captureFlags struct {
	folder          string
	start           capture.Start
	finish          capture.Finish
	maxUntrackedMiB uint32
	json            bool
}

func (f *captureFlags) register(cmd *cobra.Command) {
	addDataFlag(cmd, &f.folder)
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
}

func (f *captureFlags) registerStart(cmd *cobra.Command) {
	f.start.Dir = "."
	cmd.Flags().StringVar(&f.start.Room, "room", "", "the `room`; the repository's name by default")
	cmd.Flags().StringVar(&f.start.Agent, "agent", model.DefaultAgent, "the `name` of whoever makes the change")
	addMaxUntrackedFlag(cmd, &f.maxUntrackedMiB)
}

func (f *captureFlags) registerFinish(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.finish.Summary, "summary", "", "what the turn did, as Markdown `text`")
	cmd.Flags().BoolVar(&f.finish.NoContents, "no-contents", false, noContentsHelp)
}

func addMaxUntrackedFlag(cmd *cobra.Command, mib *uint32) {
	cmd.Flags().Uint32Var(mib, "max-untracked", git.DefaultMaxUntracked>>20, "list, but do not read, untracked files over this many `MiB`")
}

func untrackedLimit(mib uint32) (bytes int64, err error) {
	if mib == 0 {
		return 0, usagef("--max-untracked must be at least 1")
	}
	return int64(mib) << 20, nil
}

func newCaptureCommand() *cobra.Command {
	var f captureFlags
	begin := &cobra.Command{
		Use: "begin", Short: "Snapshot the checkout before a turn, and print the capture's id", Args: atMost(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			f.start.AnyAgent = !cmd.Flags().Changed("agent")
			return f.beginAndPrint(cmd.Context())
		},
	}
	publish := &cobra.Command{
		Use: "publish ID", Short: "Publish what changed since begin", Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("give the id that quire capture begin printed")
			}
			return f.publish(cmd.Context(), args[0])
		},
	}
	f.register(begin)
	f.registerStart(begin)
	f.register(publish)
	f.registerFinish(publish)
	return newParentCommand("capture", "Record one turn by hand", `  id=$(quire capture begin --room shop --agent codemod)
  quire capture publish "$id" --summary "Rename the cart"`, begin, publish)
}

func (f *captureFlags) begin(ctx context.Context) (capture.Capture, error) {
	var err error
	if f.start.MaxUntracked, err = untrackedLimit(f.maxUntrackedMiB); err != nil {
		return capture.Capture{}, err
	}
	recorder, err := newRecorder(f.folder)
	if err != nil {
		return capture.Capture{}, err
	}
	begun, err := recorder.Begin(ctx, f.start)
	if err == nil && begun.Unavailable != "" {
		warn("this turn's changes cannot be shown: " + begun.Unavailable)
	}
	return begun, err
}

func (f *captureFlags) beginAndPrint(ctx context.Context) error {
	begun, err := f.begin(ctx)
	switch {
	case err != nil:
		return err
	case f.json:
		return printJSONLine(struct {
			ID        string `json:"capture_id"`
			Available bool   `json:"baseline_available"`
			Reason    string `json:"reason,omitempty"`
			Room      string `json:"room"`
			Resumed   bool   `json:"resumed"`
		}{begun.ID, begun.Unavailable == "", begun.Unavailable, begun.Room, begun.Resumed})
	case begun.Resumed:
		say("This capture was already begun, at %s.", begun.BegunAt.Format("2006-01-02 15:04"))
	}
	_, err = fmt.Println(begun.ID)
	return err
}

func (f *captureFlags) publish(ctx context.Context, id string) error {
	recorder, err := newRecorder(f.folder)
	if err != nil {
		return err
	}
	result, err := recorder.Publish(ctx, id, f.finish)
	if err == nil {
		return f.report(result)
	}
	if result.Status != capture.Spooled {
		return err
	}
	return errors.Join(f.report(result), fmt.Errorf("%w; the review is safe in the spool, and goes out with the next publish or quire push --pending", explain(err)))
}

func (f *captureFlags) report(result capture.Result) error {
	for _, note := range result.Notes {
		say("quire: note: %s", note)
	}
	if result.State != archive.StateReady {
		warn("the review cannot show this turn's changes: " + result.Unavailable)
	}
	line := pushed{Status: string(result.Status), Published: result.Review}
	if result.Status == capture.Published {
		line.Open = openCommand(f.folder, line.ID)
	}
	switch {
	case f.json:
		return printJSONLine(line)
	case result.Status != capture.Published:
		return nil
	}
	return line.print(fmt.Sprintf("%s, +%d -%d", count(result.Files, "file"), result.Additions, result.Deletions))
}

// pushPending sends the captures that wait in the spool.
func (f *captureFlags) pushPending(ctx context.Context) error {
	recorder, err := newRecorder(f.folder)
	if err != nil {
		return err
	}
	results, failure := recorder.SendPending(ctx)
	for _, result := range results {
		if result.Status == capture.Blocked {
			warn(capture.ErrBlocked.Error())
		}
		if err := f.report(result); err != nil {
			return err
		}
	}
	if _, elsewhere, _ := recorder.Pending(); elsewhere > 0 {
		warn(count(elsewhere, "capture") + " for another server still in the spool; set QUIRE_URL as it was to send")
	} else if len(results) == 0 && failure == nil {
		say("Nothing waits in the spool.")
	}
	return explain(failure)
}

func (p pushed) print(totals string) error {
	say("Published %s: %s", p.ID, totals)
	_, err := fmt.Println(terminal.Line(p.URL))
	if p.Open != "" {
		say("No server is running. See it with: %s", p.Open)
	}
	return err
}
