package hub

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// DefaultCommandTimeout is how long an operator's command may run.
const DefaultCommandTimeout = 30 * time.Second

// Command is a shell command that the operator has set for a type of event.
type Command struct{ Event, Line string }

// ParseCommand reads EVENT=COMMAND.
func ParseCommand(text string) (Command, error) {
	event, line, _ := strings.Cut(text, "=")
	if !slices.Contains(model.EventTypes, event) || line == "" {
		events := strings.Join(model.EventTypes, ", ")
		return Command{}, fmt.Errorf("%q is not EVENT=COMMAND with one of the events %s", text, events)
	}
	return Command{Event: event, Line: line}, nil
}

// Commands runs the operator's commands, one at a time and at most once for each event.
type Commands struct {
	Hub     *Hub
	List    []Command
	Timeout time.Duration
	// Origin is where links point.
	Origin string
}

// Start claims the events that came before any server ran commands, and then goes on in the background
// until ctx ends. The channel closes when it has stopped.
func (c Commands) Start(ctx context.Context) <-chan struct{} {
	stopped := make(chan struct{})
	if len(c.List) == 0 {
		close(stopped)
		return stopped
	}
	c.Hub.report("start event commands", c.Hub.store.BeginClaims(ctx))
	go func() {
		defer close(stopped)
		for known := int64(-1); ctx.Err() == nil; {
			latest, err := c.Hub.Await(ctx, known, time.Minute)
			if err == nil {
				err = c.runPending(ctx)
			}
			known = latest
			if err != nil && ctx.Err() == nil {
				c.Hub.report("run event commands", err)
				known = -1 // so that the next round does not wait for another event
				time.Sleep(time.Second)
			}
		}
	}()
	return stopped
}

func (c Commands) runPending(ctx context.Context) error {
	for {
		event, err := c.Hub.store.ClaimEvent(ctx)
		if event == nil || err != nil {
			return err
		}
		for _, command := range c.List {
			if command.Event == event.Type {
				c.run(ctx, command, event)
			}
		}
	}
}

func (c Commands) run(ctx context.Context, command Command, event *model.Event) {
	timeout := cmp.Or(c.Timeout, DefaultCommandTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var output tail
	process := shell(ctx, command.Line)
	process.Env = append(slices.DeleteFunc(os.Environ(), isQuireVariable), c.facts(ctx, event)...)
	process.Stdout, process.Stderr, process.WaitDelay = &output, &output, time.Second
	err := process.Run()
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("stopped at its time limit of %v or at shutdown", timeout)
	}
	if err != nil {
		c.Hub.Log.Warn("an event command failed", "event", event.Type, "error", err, "output", string(output))
	}
}

// isQuireVariable keeps the server's own settings, which may hold secrets, from commands.
func isQuireVariable(entry string) bool { return strings.HasPrefix(entry, "QUIRE_") }

// facts are passed as variables, so that no text of a user is ever part of the command line.
func (c Commands) facts(ctx context.Context, event *model.Event) []string {
	facts := []string{"QUIRE_EVENT=" + event.Type, fmt.Sprint("QUIRE_EVENT_ID=", event.ID), "QUIRE_ROOM=" + event.Room}
	review, err := c.Hub.store.Review(ctx, model.Owner, event.Review)
	if err != nil {
		return facts
	}
	facts = append(facts, "QUIRE_REVIEW_ID="+review.ID, "QUIRE_REVIEW_URL="+c.Origin+model.ReviewPath(review.ID),
		"QUIRE_AGENT="+review.Agent, "QUIRE_REPOSITORY="+review.Repository, "QUIRE_SUMMARY="+review.Summary)
	if review.Status == model.StatusDeleted {
		return facts
	}
	totals := review.Views[0].Totals
	return append(facts, fmt.Sprint("QUIRE_FILES=", totals.Files), fmt.Sprint("QUIRE_ADDITIONS=", totals.Additions),
		fmt.Sprint("QUIRE_DELETIONS=", totals.Deletions))
}

// tail keeps the end of a command's output.
type tail []byte

func (t *tail) Write(text []byte) (int, error) {
	const kept = 2000
	*t = append(*t, text...)
	*t = slices.Delete(*t, 0, max(len(*t)-kept, 0))
	return len(text), nil
}
