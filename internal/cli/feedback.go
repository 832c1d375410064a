package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/model"
)

type feedbackCommand struct {
	env                      *process.Env
	recipient                recipientFlags
	wait, queued, keep, json bool
	// verdictOn, if set, is the only review whose verdict may stand for a whole page.
	verdictOn string
}

func newFeedbackCommand(env *process.Env) *cobra.Command {
	c := feedbackCommand{env: env}
	cmd := connected(env, &cobra.Command{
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
	cmd.AddCommand(newReplyCommand(env), newResolveCommand(env), newAttachmentCommand(env), newImportCommand(env))
	return cmd
}

func (c *feedbackCommand) run(ctx context.Context, from *connection, _ []string) error {
	q, err := c.recipient.find(ctx, c.env, from)
	if err != nil {
		return err
	}
	q.Queued = c.queued
	waiting, err := from.Feedback(ctx, q)
	if err == nil && len(waiting.Comments) == 0 && c.wait {
		c.env.Say("Waiting for the reviewer to send comments.")
		waiting, err = from.AwaitFeedback(ctx, q)
	}
	if err != nil {
		return err
	}
	if err := c.deliver(ctx, from.Client, q, waiting); err != nil || c.keep {
		return err
	}
	c.adviseAnswering(waiting)
	q.Queued = true
	if left, _ := from.Feedback(ctx, q); len(left.Comments) > 0 { // only a hint
		queued := count(len(left.Comments)+left.Remaining, "queued comment")
		c.env.Say("The next turn has %s; --queued takes them now.", queued)
	}
	return nil
}

func (c *feedbackCommand) adviseAnswering(delivered model.Feedback) {
	if len(delivered.Comments) > 0 && !c.json {
		c.env.Say("Answer with: quire feedback reply ID TEXT --review %s", delivered.Comments[0].Review)
	}
}

// deliver confirms only what it has printed. Since a server shows no more until then, text comes in batches,
// and JSON as a line for each.
func (c *feedbackCommand) deliver(
	ctx context.Context, from *client.Client, q model.FeedbackQuery, waiting model.Feedback,
) error {
	for {
		page := feedback.All(waiting)
		page.Verdict = c.lastVerdict(waiting)
		if err := c.print(page); err != nil || len(page.Whole) == 0 {
			return err
		}
		if c.keep {
			if page.Remaining > 0 {
				c.env.Say("%s more will show once these are delivered.", count(page.Remaining, "comment"))
			}
			return nil
		}
		printed := model.Confirmation{Room: q.Room, Agent: q.Agent, Review: q.Review, Receipts: page.Whole}
		err := from.ConfirmFeedback(ctx, printed)
		if err != nil || page.Remaining == 0 {
			return err
		}
		if waiting, err = from.Feedback(ctx, q); err != nil {
			return err
		}
	}
}

// lastVerdict passes over those that are stale.
func (c *feedbackCommand) lastVerdict(waiting model.Feedback) (last model.Verdict) {
	for _, remark := range waiting.Comments {
		if remark.Verdict != "" && !remark.Outdated && (c.verdictOn == "" || remark.Review == c.verdictOn) {
			last = remark.Verdict
		}
	}
	return last
}

func (c *feedbackCommand) print(page feedback.Page) error {
	switch {
	case c.json:
		return c.env.PrintJSON(page)
	case len(page.Comments) == 0:
		c.env.Say("No comments.")
		return nil
	}
	return c.env.Printf("%s", feedback.Text(page.Comments))
}
