package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/bytedance/sonic"
	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/server/internal/access"
)

// heartbeat keeps proxies from closing a quiet stream, and bounds how long one outlives its token's expiry.
const heartbeat = 10 * time.Second

// eventStream sends one visitor the events of a review, of a room, or of all rooms.
type eventStream struct {
	*handlers
	out     *echo.Response
	visitor access.Visitor
	room    string
	turn    *store.Review // set if it follows one review
	sent    int64         // the id of the last event
}

// untilStopping returns the context of a long request, which a shutdown ends.
func (s *handlers) untilStopping(c echo.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(c.Request().Context())
	go func() {
		select {
		case <-s.stopping:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// analysed waits for a review's analysis until the server stops. The result lasts as long as the request.
func (s *handlers) analysed(c echo.Context, review store.Review, patience time.Duration) (*hub.Analysed, error) {
	ctx, cancel := s.untilStopping(c)
	defer cancel()
	if err := s.hub.AwaitAnalysis(ctx, review, patience); err != nil {
		return nil, err
	}
	return s.hub.Analysed(c.Request().Context(), review, 0)
}

func (s *handlers) events(c echo.Context) error {
	ctx, cancel := s.untilStopping(c)
	defer cancel()
	stream := eventStream{handlers: s, out: c.Response(), visitor: access.VisitorOf(c)}
	err := stream.choose(c)
	if err != nil {
		return err
	}
	if after := cmp.Or(c.Request().Header.Get("Last-Event-ID"), c.QueryParam("after")); after == "" {
		stream.sent, err = s.store.LastEvent(ctx, stream.room)
	} else if stream.sent, err = strconv.ParseInt(after, 10, 64); err != nil {
		err = model.BadRequest("after and Last-Event-ID must be the id of an event")
	}
	if err != nil {
		return err
	}
	stream.out.Header().Set("Content-Type", "text/event-stream")
	stream.out.Header().Set("X-Accel-Buffering", "no")
	stream.out.WriteHeader(http.StatusOK)
	if c.Request().Method == http.MethodHead {
		return nil
	}
	s.streams.Inc()
	defer s.streams.Dec()
	return stream.run(ctx)
}

// choose reads what the request follows.
func (e *eventStream) choose(c echo.Context) (err error) {
	if c.QueryParam("review") == "" {
		e.room, err = roomScope(c)
		return err
	}
	turn, err := e.FindReview(c, c.QueryParam("review"))
	if err == nil {
		turn, err = e.store.Turn(c.Request().Context(), turn)
	}
	e.room, e.turn = turn.Room, &turn
	return err
}

func (e *eventStream) next(ctx context.Context) ([]model.Event, error) {
	if e.turn != nil {
		return e.store.EventsOf(ctx, *e.turn, e.sent)
	}
	return e.store.Events(ctx, e.room, e.sent)
}

// run outlasts an outage of the database, since an EventSource that is answered 503 never connects again.
func (e *eventStream) run(ctx context.Context) error {
	// The id lets a browser resume even if the connection drops before the first event.
	err := e.send("retry: 1000\nid: %d\n\n", e.sent)
	for err == nil {
		if err = e.follow(ctx); !errors.Is(err, model.ErrUnavailable) {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
			err = e.send(":\n\n")
		}
	}
	return err
}

func (e *eventStream) follow(ctx context.Context) (err error) {
	for known, beat := int64(-1), time.Now(); err == nil; {
		if known, err = e.hub.Await(ctx, known, time.Until(beat.Add(heartbeat))); err != nil {
			break
		}
		if v, err := e.guard.Identify(ctx, e.visitor.Credential); err != nil {
			return err
		} else if v == nil {
			return e.send("event: access.ended\ndata: {}\n\n")
		}
		if err = e.catchUp(ctx); err == nil && time.Since(beat) >= heartbeat {
			beat, err = time.Now(), e.send(":\n\n")
		}
	}
	return err
}

func (e *eventStream) catchUp(ctx context.Context) error {
	for {
		events, err := e.next(ctx)
		if len(events) == 0 {
			return err
		}
		for _, event := range events {
			if e.sent = event.ID; event.Type == model.EventTokenRevoked && e.visitor.Role != model.RoleOwner {
				continue
			}
			data, err := sonic.ConfigStd.Marshal(event)
			if err == nil {
				err = e.send("id: %d\nevent: %s\ndata: %s\n\n", event.ID, event.Type, data)
			}
			if err != nil {
				return err
			}
		}
	}
}

func (e *eventStream) send(format string, args ...any) error {
	_, err := fmt.Fprintf(e.out, format, args...)
	e.out.Flush()
	return err
}
