package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

// reconnectPause is the time between tries while a server restarts during a wait.
const reconnectPause = time.Second

type feedbackCommand struct {
	recipient                recipientFlags
	wait, queued, keep, json bool
}

func newFeedbackCommand() *cobra.Command {
	var c feedbackCommand
	cmd := connected(&cobra.Command{
		Use:   "feedback",
		Short: "Print the comments that were sent to an agent",
		Long:  "Prints the comments that wait for an agent, which marks them as delivered.\n" + recipientHelp,
		Example: `  quire feedback --wait
  quire feedback --room shop --agent claude --json
  quire feedback reply ID "Renamed it." --resolve`,
		Args: exactly(),
	}, c.run)
	c.recipient.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.wait, "wait", false, "if there are none, wait until the reviewer sends")
	flags.BoolVar(&c.queued, "queued", false, "also take those queued for the next turn")
	flags.BoolVar(&c.keep, "keep", false, "do not mark them as delivered")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	cmd.AddCommand(newReplyCommand(), newResolveCommand(), newAttachmentCommand(), newImportCommand())
	return cmd
}

func (c *feedbackCommand) run(ctx context.Context, from *connection, _ []string) error {
	q, err := c.recipient.find(ctx, from)
	if err != nil {
		return err
	}
	q.Queued = c.queued
	waiting, err := from.Feedback(ctx, q)
	if err == nil && len(waiting.Comments) == 0 && c.wait {
		say("Waiting for the reviewer to send comments.")
		waiting, err = awaitFeedback(ctx, from.Client, q)
	}
	if err != nil {
		return err
	}
	if err := c.deliver(ctx, from.Client, q, waiting); err != nil || c.keep {
		return err
	}
	if len(waiting.Comments) > 0 && !c.json {
		say("Answer with: quire feedback reply ID TEXT --review %s", waiting.Comments[0].Review)
	}
	q.Queued = true
	if left, _ := from.Feedback(ctx, q); len(left.Comments) > 0 { // only a hint
		say("The next turn has %s; --queued takes them now.", count(len(left.Comments)+left.Remaining, "queued comment"))
	}
	return nil
}

// awaitFeedback returns once the reviewer sends, even no comments.
func awaitFeedback(ctx context.Context, from *client.Client, q model.FeedbackQuery) (model.Feedback, error) {
	for q.Wait = model.MaxFeedbackWait; ctx.Err() == nil; {
		waiting, err := from.Feedback(ctx, q)
		if _, down := errors.AsType[*client.UnreachableError](err); down {
			time.Sleep(reconnectPause)
		} else if err != nil || waiting.Sent || len(waiting.Comments) > 0 {
			return waiting, err
		}
	}
	return model.Feedback{}, ctx.Err()
}

// deliver confirms only what it has printed. Since a server shows no more until then, text comes in batches,
// and JSON as a line for each.
func (c *feedbackCommand) deliver(ctx context.Context, from *client.Client, q model.FeedbackQuery, waiting model.Feedback) (err error) {
	for err == nil {
		page := feedback.All(waiting)
		if err := c.print(page); err != nil || len(page.Whole) == 0 {
			return err
		}
		if c.keep {
			if page.Remaining > 0 {
				say("%s more will show once these are delivered.", count(page.Remaining, "comment"))
			}
			return nil
		}
		err = from.ConfirmFeedback(ctx, model.Confirmation{Room: q.Room, Agent: q.Agent, Review: q.Review, Receipts: page.Whole})
		if err != nil || page.Remaining == 0 {
			break
		}
		waiting, err = from.Feedback(ctx, q)
	}
	return err
}

func (c *feedbackCommand) print(page feedback.Page) error {
	switch {
	case c.json:
		return printJSONLine(page)
	case len(page.Comments) == 0:
		say("No comments.")
		return nil
	}
	out := &terminal.TextWriter{To: os.Stdout}
	_, err := io.WriteString(out, feedback.Text(page.Comments))
	return cmp.Or(err, out.Flush())
}
