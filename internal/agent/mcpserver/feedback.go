package mcpserver

import (
	"context"
	"fmt"
	"time"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/model"
)

// lookAgain is how often a wait asks for new comments while others are set aside, which would end the server's
// wait at once.
const lookAgain = time.Second

type agentInput struct {
	Room   string `json:"room_id" jsonschema:"the room that your turns are published to; unless the user named one, the repository's name"`
	Worker string `json:"worker_id" jsonschema:"your name as an agent, such as claude"`
}

type feedbackInput struct {
	agentInput
	Wait       float64 `json:"wait_seconds,omitempty" jsonschema:"how long to wait if there are no comments; at most 55"`
	Receipt    string  `json:"receipt,omitempty" jsonschema:"receipt of the previous result, to confirm that you got it"`
	Queued     bool    `json:"queued,omitempty" jsonschema:"true at the start of a turn: also the comments that were queued for it"`
	Repository string  `json:"repository,omitempty" jsonschema:"only this repository's or git worktree's, by name; pass it if there are several"`
}

type feedbackOutput struct {
	About string `json:"about,omitempty"`
	feedback.Page
	// Repeated says that an earlier result held the same page.
	Repeated bool `json:"repeated,omitempty"`
	// Unconfirmed counts the comments that are set aside.
	Unconfirmed int    `json:"unconfirmed,omitempty"`
	Next        string `json:"next"`
}

func (t *tools) addFeedbackTool() {
	addAPITool(t, t.getFeedback, adds.tool("get_review_feedback", "Get review comments",
		"Gets the comments that people sent you about your published turns, each with path, side, lines, quoted "+
			"code and author. In one marked outdated, the quoted code has since changed and the line numbers are old. "+
			"Confirm a result by passing its receipt to the next call, which also gives the next "+
			"page; replying to a comment or resolving it confirms that one. Unconfirmed comments come again, in case "+
			"a result was lost; after the third time they are set aside until you pass a new receipt. A long comment "+
			"comes in parts, marked cut and continued."))
}

func (in feedbackInput) check() error {
	if err := model.CheckRoom(in.Room); err != nil {
		return err
	}
	if err := model.CheckName("worker_id", in.Worker); err != nil {
		return err
	}
	if in.Wait < 0 {
		return model.BadRequest("wait_seconds is negative")
	}
	return nil
}

func (t *tools) getFeedback(ctx context.Context, c *client.Client, in feedbackInput) (feedbackOutput, error) {
	if err := in.check(); err != nil {
		return feedbackOutput{}, err
	}
	last := t.offers.get(in.agentInput)
	now, confirmed := last.next(feedback.Receipt(in.Receipt))
	q := model.FeedbackQuery{Room: in.Room, Agent: in.Worker, Repository: in.Repository}
	if q.Repository == "" {
		q.Repository = t.ownWorkspace(ctx, c, in.agentInput).Repository
	}
	q.Queued = in.Queued || last.queued
	if err := confirm(ctx, c, q, confirmed); err != nil {
		return feedbackOutput{}, err
	}
	waiting, err := c.Feedback(ctx, q)
	waiting, unconfirmed := now.withoutAside(waiting)
	// The first call after a page was set aside does not wait: waits may be what the client timed out on.
	if err == nil && len(waiting.Comments) == 0 && in.Wait > 0 && (unconfirmed == 0 || now.aside == last.aside) {
		q.Queued = false
		q.Wait = time.Duration(min(in.Wait, model.MaxFeedbackWait.Seconds()) * float64(time.Second))
		waiting, err = awaitOthers(ctx, c, q, now)
	}
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return feedbackOutput{}, err
	}
	fits := func(page feedback.Page) bool { return encodedSize(page) <= listBytes }
	out := feedbackOutput{Unconfirmed: unconfirmed, Page: feedback.Next(waiting, now.after, fits)}
	switch {
	case len(out.Comments) > 0:
		now = now.giving(out.Page)
		now.queued = last.queued && q.Queued
		out.About = feedback.Framing
		out.Repeated = now.times > 1
		out.Next = nextAfterComments(out.Page)
	case unconfirmed > 0:
		now.page, now.times = "", 0
		out.Receipt = recallReceipt()
		out.Next = "earlier results held comments that you have neither confirmed nor answered. " +
			"If you did not get them all, call get_review_feedback with this receipt and they come again"
	default:
		now = offer{}
		out.Next = nextWithoutComments(waiting)
		if q.Repository != in.Repository {
			out.Next += fmt.Sprintf(" in the checkout %q; if you work in another worktree, pass its name as repository",
				q.Repository)
		}
	}
	t.offers.set(in.agentInput, now)
	return out, nil
}

// awaitOthers waits for comments that an offer has not set aside.
func awaitOthers(ctx context.Context, c *client.Client, q model.FeedbackQuery, o offer) (model.Feedback, error) {
	deadline := time.Now().Add(q.Wait)
	for {
		waiting, err := c.Feedback(ctx, q)
		waiting, unconfirmed := o.withoutAside(waiting)
		if err != nil || unconfirmed == 0 || len(waiting.Comments) > 0 || q.Wait == 0 {
			return waiting, err
		}
		select {
		case <-ctx.Done():
			return waiting, ctx.Err()
		case <-time.After(min(lookAgain, time.Until(deadline))):
		}
		q.Wait = max(time.Until(deadline), 0)
	}
}

func confirm(ctx context.Context, c *client.Client, q model.FeedbackQuery, receipt feedback.Receipt) error {
	if receipt == "" {
		return nil
	}
	q.Queued = true
	waiting, err := c.Feedback(ctx, q)
	if covered := receipt.Covered(waiting.Comments); len(covered) > 0 {
		return c.ConfirmFeedback(ctx, model.Confirmation{Room: q.Room, Agent: q.Agent, Receipts: covered})
	}
	return err
}

func nextWithoutComments(waiting model.Feedback) string {
	if waiting.Sent {
		return "the reviewer finished, and has no comments for now"
	}
	return "no comments wait for you"
}

func nextAfterComments(page feedback.Page) string {
	if page.More() {
		return "more follows: call get_review_feedback again with this receipt"
	}
	return "call get_review_feedback with this receipt to confirm; " +
		"act on each comment, and answer it with reply_to_comment or resolve_comment"
}
