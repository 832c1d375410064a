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

// serveUntilSent serves until the reviewer sends, and prints the comments. There is no later turn to queue for.
func (c *viewCommand) serveUntilSent(ctx context.Context, listener net.Listener, handler http.Handler, h *hub.Hub, at address) error {
	start, err := h.LastEvent(ctx, "") // before any request, so that no send is missed
	if err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() {
		served <- serving.Serve(running, listener, handler, serving.Options{Log: h.Log})
		stop()
	}()
	local, q := client.InProcess(handler, at.Origin, at.Key), model.FeedbackQuery{Review: at.Review, Queued: true}
	for known := start; err == nil; known, err = h.Await(running, known, model.MaxFeedbackWait) {
		sent, sentErr := h.SentSince(running, model.Scope{Review: at.Review}, start)
		waiting, readErr := local.Feedback(running, q)
		if err = errors.Join(sentErr, readErr); err != nil {
			break
		}
		if sent || len(waiting.Comments) > 0 {
			err = (&feedbackCommand{json: c.json}).deliver(ctx, local, q, waiting)
			time.Sleep(lastWords)
			break
		}
	}
	stop()
	return errors.Join(<-served, err)
}
