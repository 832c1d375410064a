package mcpserver

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/quire-review/quire/internal/api"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/feedback"
)

// maxOffers is how often a caller who shows no receipt gets the same page. Fewer would give up on results that
// were lost; no limit would trap a model that calls in a loop.
const maxOffers = 3

type agentInput struct {
	Room   string `json:"room_id" jsonschema:"the room that your turns are published to; unless the user named one, the repository's name"`
	Worker string `json:"worker_id" jsonschema:"your name as an agent, such as claude"`
}

type feedbackInput struct {
	agentInput
	Wait       float64 `json:"wait_seconds,omitempty" jsonschema:"how long to wait if there are no comments; at most 55"`
	Receipt    string  `json:"receipt,omitempty" jsonschema:"receipt of the previous result, to confirm that you got it"`
	Queued     bool    `json:"queued,omitempty" jsonschema:"true at the start of a turn: also the comments that were queued for it"`
	Repository string  `json:"repository,omitempty" jsonschema:"only this repository's, if you work in several"`
}

type feedbackOutput struct {
	About string `json:"about,omitempty"`
	feedback.Page
	// Repeated says that an earlier result held the same page.
	Repeated bool   `json:"repeated,omitempty"`
	Next     string `json:"next"`
}

// offers remembers the last page given to each agent. To forget one only makes comments come again.
type offers struct {
	mutex   sync.Mutex
	byAgent map[agentInput]offer
}

type offer struct {
	after, receipt feedback.Receipt
	times          int
	// queued is set from the start of a turn until its queued comments have been taken.
	queued bool
}

func (o *offers) get(agent agentInput) offer {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.byAgent[agent]
}

func (o *offers) set(agent agentInput, latest offer) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.byAgent[agent] = latest; latest == (offer{}) {
		delete(o.byAgent, agent)
	}
}

// setTurn says whether an agent's turn is under way, so that queued comments are due.
func (o *offers) setTurn(agent agentInput, running bool) {
	latest := o.get(agent)
	latest.queued = running
	o.set(agent, latest)
}

func (t *tools) addFeedbackTool() {
	addAPITool(t, spec{"get_review_feedback", "Get review comments", adds,
		"Gets the comments that people sent you about your published turns, each with path, side, lines, quoted code and author. " +
			"Confirm a result by passing its receipt to the next call, which also gives the next page; replying to a comment or " +
			"resolving it confirms that one. Unconfirmed comments come again, in case a result was lost, and count as delivered " +
			"after the third time. A long comment comes in parts, marked cut and continued."}, t.getFeedback)
}

func (t *tools) getFeedback(ctx context.Context, c *client.Client, in feedbackInput) (feedbackOutput, error) {
	if err := cmp.Or(api.CheckRoom(in.Room), api.CheckName("worker_id", in.Worker)); err != nil {
		return feedbackOutput{}, err
	}
	if in.Wait < 0 {
		return feedbackOutput{}, api.BadRequest("wait_seconds is negative")
	}
	last := t.offers.get(in.agentInput)
	after := cmp.Or(feedback.Receipt(in.Receipt), last.after)
	if last.times >= maxOffers && (after == last.after || in.Receipt == "") {
		after = last.receipt
	}
	q := api.FeedbackQuery{Room: in.Room, Agent: in.Worker, Repository: in.Repository, Queued: in.Queued || last.queued}
	if err := confirm(ctx, c, q, after); err != nil {
		return feedbackOutput{}, err
	}
	waiting, err := c.Feedback(ctx, q)
	if err == nil && len(waiting.Comments) == 0 && in.Wait > 0 {
		q.Queued, q.Wait = false, time.Duration(min(in.Wait, api.MaxFeedbackWait.Seconds())*float64(time.Second))
		waiting, err = c.Feedback(ctx, q)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return feedbackOutput{}, err
	}
	page := feedback.Next(waiting, after, func(p feedback.Page) bool {
		text, _ := encode(p) // addTool reports what cannot be encoded
		return len(text) <= listBytes
	})
	if len(page.Comments) == 0 {
		t.offers.set(in.agentInput, offer{})
		return feedbackOutput{Page: page, Next: withoutComments(waiting)}, nil
	}
	latest := offer{after, page.Receipt, 1, last.queued && q.Queued}
	if page.Receipt == last.receipt {
		latest.times += last.times
	}
	t.offers.set(in.agentInput, latest)
	return feedbackOutput{feedback.Framing, page, latest.times > 1, withComments(page)}, nil
}

func confirm(ctx context.Context, c *client.Client, q api.FeedbackQuery, receipt feedback.Receipt) error {
	if receipt == "" {
		return nil
	}
	q.Queued = true
	waiting, err := c.Feedback(ctx, q)
	if covered := receipt.Covered(waiting.Comments); len(covered) > 0 {
		return c.ConfirmFeedback(ctx, api.Confirmation{Room: q.Room, Agent: q.Agent, Receipts: covered})
	}
	return err
}

func withoutComments(waiting api.Feedback) string {
	if waiting.Sent {
		return "the reviewer finished, and has no comments for now"
	}
	return "no comments wait for you"
}

func withComments(page feedback.Page) string {
	if page.More() {
		return "more follows: call get_review_feedback again with this receipt"
	}
	return "call get_review_feedback with this receipt to confirm; act on each comment, and answer it with reply_to_comment or resolve_comment"
}
