package hook

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/agent/capture"
)

const (
	// sendWait is how long an agent waits for an upload, which then goes on in the background.
	sendWait = 15 * time.Second
)

// Complete does what an event had no time for: it seals a turn that was cut short, and empties the spool.
func (h *Handler) Complete(ctx context.Context, name string) error {
	err := h.with(ctx, name, func(c *conversation) (err error) {
		if c.CutShort {
			_, err = h.seal(ctx, c, true)
		}
		return err
	})
	return errors.Join(err, h.send(ctx))
}

func (h *Handler) deliver(ctx context.Context, name string, sealed []string) (results []capture.Result, err error) {
	if len(sealed) == 0 { // there is no link to wait for
		if pending, _, err := h.Recorder.Pending(); len(pending) == 0 {
			return nil, err
		}
		return nil, h.Detach(name)
	}
	limited, cancel := context.WithTimeout(ctx, sendWait)
	defer cancel()
	if err = h.send(limited); err != nil && limited.Err() != nil {
		err = h.Detach(name)
	}
	for _, id := range sealed {
		result, lookupErr := h.Recorder.Lookup(id)
		if err = errors.Join(err, lookupErr); lookupErr == nil {
			results = append(results, result)
		}
	}
	return results, err
}

func (h *Handler) send(ctx context.Context) error {
	_, err := h.Recorder.SendPending(ctx)
	return err
}

// quoting puts the prompt after the answer, whose first line heads the card.
func quoting(prompt, answer string) string {
	return strings.TrimSpace(answer + "\n\n> " + strings.ReplaceAll(prompt, "\n", "\n> "))
}
