package binary_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
)

func TestServerKilledBetweenSendAndDeliveryLosesNoComment(t *testing.T) {
	t.Parallel()
	const rounds, batch = 4, 3
	c, ctx := &crashingServer{shell: newShell(t)}, t.Context()
	random := rand.New(rand.NewPCG(8, 8))
	dying := c.start()
	restart := func() {
		dying()
		c.kill()
		dying = c.start()
	}
	review, err := c.prepare(0)()
	c.Must(err)
	waiting := func() (bodies string, receipts []model.Receipt) {
		feedback, err := c.client.Feedback(ctx, model.FeedbackQuery{Room: "r"})
		c.Must(err)
		for _, remark := range feedback.Comments {
			bodies, receipts = bodies+remark.Body, append(receipts, remark.Receipt)
		}
		return bodies, receipts
	}
	for round := range rounds {
		written, took := "", time.Duration(0)
		for i := range batch {
			body, began := fmt.Sprintf("%d.%d;", round, i), time.Now()
			_, err := c.client.AddComment(
				ctx,
				review.ID,
				model.NewComment{Location: model.Location{File: new(0), Line: int64(i + 1)}, Body: body},
				"",
			)
			c.Must(err)
			written, took = written+body, time.Since(began)
		}
		// The first kill falls anywhere in the send, and in every other round just after it.
		killed := make(chan struct{})
		kill := func() {
			defer close(killed)
			dying()
			c.kill()
		}
		if round%2 == 0 {
			time.AfterFunc(time.Duration(random.Float64()*float64(took)), kill)
		}
		_, sendErr := c.client.SendFeedback(ctx, review.ID, model.SendNow)
		if round%2 == 1 {
			kill()
		}
		<-killed
		dying = c.start()
		if _, unreachable := errors.AsType[*client.UnreachableError](sendErr); unreachable {
			if bodies, _ := waiting(); bodies != "" {
				equal(t, "an interrupted batch", bodies, written)
			}
			_, sendErr = c.client.SendFeedback(ctx, review.ID, model.SendNow)
		}
		c.Must(sendErr)
		bodies, _ := waiting()
		equal(t, "after the send", bodies, written)

		restart()
		bodies, receipts := waiting()
		equal(t, "after a read that was not confirmed", bodies, written)
		c.Must(c.client.ConfirmFeedback(ctx, model.Confirmation{Room: "r", Receipts: receipts}))
		restart()
		bodies, _ = waiting()
		equal(t, "after the confirmation", bodies, "")
	}
}
