package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/bytedance/sonic"
	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/api"
)

// heartbeat keeps proxies from closing a quiet stream, and bounds how long one outlives its token's expiry.
const heartbeat = 10 * time.Second

// eventStream sends one visitor the events of a room, or of all rooms.
type eventStream struct {
	*server
	out     *echo.Response
	visitor visitor
	room    string
	sent    int64 // the id of the last event
}

func (s *server) events(c echo.Context) error {
	ctx, cancel := context.WithCancel(c.Request().Context())
	defer cancel()
	go func() {
		select {
		case <-s.stopping:
			cancel()
		case <-ctx.Done():
		}
	}()
	stream := eventStream{server: s, out: c.Response(), visitor: visitorOf(c)}
	var err error
	if stream.room, err = roomScope(c); err != nil {
		return err
	}
	if after := cmp.Or(c.Request().Header.Get("Last-Event-ID"), c.QueryParam("after")); after == "" {
		stream.sent, err = s.store.LastEvent(ctx, stream.room)
	} else if stream.sent, err = strconv.ParseInt(after, 10, 64); err != nil {
		err = api.BadRequest("after and Last-Event-ID must be the id of an event")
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
	return stream.run(ctx)
}

func (e *eventStream) run(ctx context.Context) error {
	// The id lets a browser resume even if the connection drops before the first event.
	err := e.send("retry: 1000\nid: %d\n\n", e.sent)
	for known, beat := int64(-1), time.Now(); err == nil; {
		if known, err = e.hub.Await(ctx, known, time.Until(beat.Add(heartbeat))); err != nil {
			break
		}
		if v, err := e.guard.identify(ctx, e.visitor.credential); err != nil {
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
		events, err := e.store.Events(ctx, e.room, e.sent)
		if len(events) == 0 {
			return err
		}
		for _, event := range events {
			if e.sent = event.ID; event.Type == api.EventTokenRevoked && e.visitor.Role != api.RoleOwner {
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
