package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/quire-review/quire/internal/api"
	"github.com/quire-review/quire/internal/client"
)

// lastWords is how long the browser has to learn what became of the comments that it sent.
const lastWords = 500 * time.Millisecond

// serveUntilSent serves until the reviewer sends, and prints the comments. There is no later turn to queue for.
func (c *viewCommand) serveUntilSent(ctx context.Context, listener net.Listener, handler http.Handler, at address) error {
	serving, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() {
		served <- serve(serving, listener, handler, 0)
		stop()
	}()
	local, q := client.InProcess(handler, at.Origin, at.Key), api.FeedbackQuery{Review: at.Review, Queued: true}
	waiting, err := awaitFeedback(serving, local, q)
	if err == nil {
		err = (&feedbackCommand{json: c.json}).deliver(ctx, local, q, waiting)
		time.Sleep(lastWords)
	}
	stop()
	return errors.Join(<-served, err)
}
