package cli

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/quire-review/quire/internal/cli/serving"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
)

// lastWords is how long the browser has to learn what became of the comments that it sent.
const lastWords = 500 * time.Millisecond

// beginListening returns the last event before anyone has the link, so that no send is missed.
func (c *viewCommand) beginListening(ctx context.Context, h *hub.Hub, review string) (start int64, err error) {
	if c.wait {
		return h.ExpectSend(ctx, review)
	}
	return h.LastEvent(ctx, "")
}

// adviseCollecting says how to get the comments, once the reviewer has sent some after the event start.
func (c *viewCommand) adviseCollecting(ctx context.Context, h *hub.Hub, review string, start int64) {
	var err error
	for known, sent := start, false; !sent; {
		if known, err = h.Await(ctx, known, model.MaxFeedbackWait); err != nil {
			return
		}
		if sent, err = h.SentSince(ctx, model.Scope{Review: review}, start); err != nil {
			return
		}
	}
	command := "quire feedback --review " + review
	if c.data != "" {
		command += ", with the same --data"
	}
	c.env.Say("No agent is connected to this review. Collect the comments with: %s", command)
}

// serveUntilSent serves until the reviewer sends, and prints the comments.
func (c *viewCommand) serveUntilSent(
	ctx context.Context, listener net.Listener, handler http.Handler, h *hub.Hub, at address, start int64,
) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() {
		served <- serving.Serve(ctx, listener, handler, serving.Options{Log: h.Log})
		stop()
	}()
	local := client.InProcess(handler, at.Origin, at.Key)
	err := c.printOnceSent(ctx, h, local, at.Review, start)
	stop()
	return errors.Join(<-served, err)
}

// printOnceSent waits for comments, or for a send of none after the event start.
func (c *viewCommand) printOnceSent(
	ctx context.Context, h *hub.Hub, from *client.Client, review string, start int64,
) error {
	q := model.FeedbackQuery{Review: review, Queued: true} // there is no later turn to queue for
	for known := start; ; {
		sent, err := h.SentSince(ctx, model.Scope{Review: review}, start)
		if err != nil {
			return err
		}
		waiting, err := from.Feedback(ctx, q)
		if err != nil {
			return err
		}
		if sent || len(waiting.Comments) > 0 {
			defer time.Sleep(lastWords)
			return (&feedbackCommand{env: c.env, json: c.json}).deliver(ctx, from, q, waiting)
		}
		if known, err = h.Await(ctx, known, model.MaxFeedbackWait); err != nil {
			return err
		}
	}
}
