package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/quire-review/quire/internal/cli/serving"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
)

// lastWords is how long the browser has to learn what became of the comments that it sent.
const lastWords = 500 * time.Millisecond

// listening is where quire view began to listen for what is sent in its review's series.
type listening struct {
	review model.StoredReview
	event  int64
	since  time.Time
}

// beginListening is called before anyone has the link, so that no send is missed.
func (c *viewCommand) beginListening(
	ctx context.Context, h *hub.Hub, review model.StoredReview,
) (start listening, err error) {
	start = listening{review: review, since: time.Now()}
	if c.wait {
		start.event, err = h.ExpectSend(ctx, review)
	} else {
		start.event, err = h.LastEvent(ctx, "")
	}
	return start, err
}

// adviseCollecting says how to get the comments, once the reviewer has sent some.
func (c *viewCommand) adviseCollecting(ctx context.Context, h *hub.Hub, start listening) {
	var err error
	for known, sent := start.event, false; !sent; {
		if known, err = h.Await(ctx, known, model.MaxFeedbackWait); err != nil {
			return
		}
		if sent, err = h.SentSince(ctx, start.review.Scope(), start.event); err != nil {
			return
		}
	}
	command := "quire feedback --review " + start.review.ID
	if c.data != "" {
		command += ", with the same --data"
	}
	c.env.Say("No agent is connected to this review. Collect the comments with: %s", command)
}

// serveUntilSent serves until the reviewer sends, and prints the comments.
func (c *viewCommand) serveUntilSent(
	ctx context.Context, listener net.Listener, handler http.Handler, h *hub.Hub, at address, start listening,
) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() {
		served <- serving.Serve(ctx, listener, handler, serving.Options{Log: h.Log})
		stop()
	}()
	local := client.InProcess(handler, at.Origin, at.Key)
	err := c.printOnceSent(ctx, h, local, start)
	if err == nil && c.exitCode {
		err = exitByVerdict(ctx, h, start)
	}
	stop()
	return errors.Join(<-served, err)
}

// printOnceSent waits for a send, or finds comments that wait on this very revision. What was sent on an earlier one
// and never collected is printed too, but is no answer to this one.
func (c *viewCommand) printOnceSent(ctx context.Context, h *hub.Hub, from *client.Client, start listening) error {
	q := model.FeedbackQuery{Review: start.review.ID, Queued: true} // there is no later turn to queue for
	isOnThis := func(remark model.Remark) bool { return remark.Review == q.Review }
	for known := start.event; ; {
		sent, err := h.SentSince(ctx, start.review.Scope(), start.event)
		if err != nil {
			return err
		}
		waiting, err := from.Feedback(ctx, q)
		if err != nil {
			return err
		}
		if sent || slices.ContainsFunc(waiting.Comments, isOnThis) {
			defer time.Sleep(lastWords)
			printer := feedbackCommand{env: c.env, json: c.json, verdictOn: q.Review}
			if err := printer.deliver(ctx, from, q, waiting); err != nil {
				return err
			}
			printer.adviseAnswering(waiting)
			return nil
		}
		if known, err = h.Await(ctx, known, model.MaxFeedbackWait); err != nil {
			return err
		}
	}
}

// exitByVerdict goes by the verdict that was just given, or else by the last on this same code. The wait also ends on
// a verdict in another revision, such as in a tab of the round before, and an approval there must not pass this one.
func exitByVerdict(ctx context.Context, h *hub.Hub, start listening) error {
	onThis, err := h.LastVerdict(ctx, start.review.Scope(), start.review.ID)
	if err != nil {
		return err
	}
	last, err := h.LastVerdict(ctx, start.review.Scope(), "")
	if err != nil {
		return err
	}
	justGiven := last.CreatedAt.After(start.since)
	switch {
	case onThis.Verdict == model.VerdictChangesRequested, justGiven && last.Verdict == model.VerdictChangesRequested:
		return exitStatus(exitChangesRequested)
	case justGiven && onThis.Verdict != model.VerdictApproved:
		return fmt.Errorf("you approved revision %d, but this command showed other code, which has no verdict; "+
			"run it again", last.Revision)
	}
	return nil
}
