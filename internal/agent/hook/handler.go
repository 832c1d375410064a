package hook

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/agent/summary"
	"github.com/quire-review/quire/internal/client"
)

// Handler acts on events.
type Handler struct {
	// Folder is private, and holds the state of conversations.
	Folder   string
	Recorder *capture.Recorder
	// Room is "" unless the user has named one.
	Room         string
	StorePrompts bool
	// Connect reaches the server that holds comments.
	Connect func(context.Context) (c *client.Client, release func(), err error)
	// Detach has another process call Complete, so that the agent need not wait.
	Detach func(conversation string) error
}

// Handle returns the turns that a stop has sealed, published or not. They may come with an error.
func (h *Handler) Handle(ctx context.Context, e Event) ([]capture.Result, error) {
	if e.kind == ignored {
		return nil, nil
	}
	var sealed []string
	var cut bool
	err := h.with(ctx, e.conversation(), func(c *conversation) (err error) {
		switch {
		case c.isPast(e.turn):
		case e.kind == started:
			sealed, err = h.start(ctx, c, e)
		case e.kind == answered:
			c.Answer = summary.Of(e.answer)
		case e.kind == stopped:
			sealed, err = h.stop(ctx, c, e)
		case len(c.Running) > 0:
			c.CutShort, cut = true, true
		case e.agent != "codex": // whose notify may come later still
			err = h.dropStandby(c)
		}
		return err
	})
	if e.kind == stopped {
		h.sweep()
		results, sendErr := h.deliver(ctx, e.conversation(), sealed)
		return results, errors.Join(err, sendErr)
	}
	if cut || len(sealed) > 0 {
		err = errors.Join(err, h.Detach(e.conversation()))
	}
	return nil, err
}

func (h *Handler) start(ctx context.Context, c *conversation, e Event) (sealed []string, err error) {
	turn := cmp.Or(e.turn, digest(e.session, e.sent, e.prompt))
	if turn == c.Turn && !c.CutShort && (len(c.Running) > 0 || e.turn != "" && len(c.Standby) > 0) {
		c.LastStop = ""
		return nil, nil
	}
	sealed, err = h.seal(ctx, c, true)
	c.enter(turn)
	c.LastStop = ""
	h.keepPrompt(c, e)
	for _, dir := range e.dirs {
		begun, beginErr := h.Recorder.Begin(ctx, h.startOf(c, e, dir))
		err = errors.Join(err, beginErr)
		if beginErr == nil && !slices.Contains(c.Running, begun.ID) {
			c.Running = append(c.Running, begun.ID)
		}
	}
	h.noteWorkspaces(c, c.Running)
	return sealed, errors.Join(err, h.dropStandby(c))
}

func (h *Handler) stop(ctx context.Context, c *conversation, e Event) ([]string, error) {
	mark := digest(e.turn, e.loops, summary.Of(e.answer))
	if len(c.Running) == 0 && mark == c.LastStop && !e.continued {
		return nil, nil
	}
	c.enter(e.turn)
	c.LastStop = mark
	c.Answer = cmp.Or(summary.Of(e.answer), c.Answer)
	h.keepPrompt(c, e)
	var lateErr, standbyErr error
	if len(c.Running) == 0 {
		c.Running, c.Standby = c.Standby, nil
	}
	if len(c.Running) == 0 {
		c.Running, lateErr = h.inEachCheckout(ctx, c, e, h.Recorder.Late)
	}
	// The next baseline comes first, so that no edit falls between the two snapshots.
	dropErr := h.dropStandby(c)
	c.Standby, standbyErr = h.inEachCheckout(ctx, c, e, h.Recorder.Standby)
	h.noteWorkspaces(c, slices.Concat(c.Running, c.Standby))
	sealed, err := h.seal(ctx, c, e.failed)
	return sealed, errors.Join(err, lateErr, dropErr, standbyErr)
}

// seal ends the running turn and returns its captures that have something to publish. One that fails stays running.
func (h *Handler) seal(ctx context.Context, c *conversation, interrupted bool) (sealed []string, failures error) {
	finish := capture.Finish{Summary: c.Answer, Interrupted: interrupted, SkipEmpty: true}
	if c.Prompt != "" { // it follows the answer, whose first line heads the card
		finish.Summary = strings.TrimSpace(c.Answer + "\n\n> " + strings.ReplaceAll(c.Prompt, "\n", "\n> "))
	}
	c.Running = slices.DeleteFunc(c.Running, func(id string) bool {
		result, err := h.Recorder.Seal(ctx, id, finish)
		if result.Status == capture.Spooled {
			sealed = append(sealed, id)
		}
		failures = errors.Join(failures, err)
		return result.Status != capture.Begun
	})
	c.Answer, c.Prompt, c.CutShort = "", "", false
	return sealed, failures
}

func (h *Handler) noteWorkspaces(c *conversation, captures []string) {
	c.Workspaces = nil
	for _, id := range captures {
		begun, err := h.Recorder.Lookup(id)
		w := workspace{Room: begun.Room, Repository: begun.Repository}
		if err == nil && !slices.Contains(c.Workspaces, w) {
			c.Workspaces = append(c.Workspaces, w)
		}
	}
}

func (h *Handler) keepPrompt(c *conversation, e Event) {
	if h.StorePrompts && c.Prompt == "" {
		c.Prompt = summary.Of(e.prompt)
	}
}

func (h *Handler) startOf(c *conversation, e Event, dir string) capture.Start {
	return capture.Start{
		AnyAgent: true, Room: h.Room, Agent: e.agent, Dir: dir, Session: e.conversation(), Turn: c.Turn,
	}
}

// inEachCheckout begins one capture for each checkout, though several workspace roots may lie in one.
func (h *Handler) inEachCheckout(
	ctx context.Context, c *conversation, e Event, begin func(context.Context, capture.Start) (string, error),
) (ids []string, failures error) {
	seen := map[string]bool{}
	for _, dir := range e.dirs {
		id, err := begin(ctx, h.startOf(c, e, dir))
		failures = errors.Join(failures, err)
		if err != nil || id == "" {
			continue
		}
		if begun, _ := h.Recorder.Lookup(id); seen[begun.Dir] {
			failures = errors.Join(failures, h.Recorder.DropStandby(id))
		} else {
			seen[begun.Dir] = true
			ids = append(ids, id)
		}
	}
	return ids, failures
}

func (h *Handler) dropStandby(c *conversation) (failures error) {
	for _, id := range c.Standby {
		failures = errors.Join(failures, h.Recorder.DropStandby(id))
	}
	c.Standby = nil
	return failures
}
