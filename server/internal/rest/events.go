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
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

// heartbeat keeps proxies from closing a quiet stream, and bounds how long one outlives its token's expiry.
const heartbeat = 10 * time.Second

// eventStream sends one visitor the events of a review, of a room, or of all rooms.
type eventStream struct {
	*API
	out     *echo.Response
	visitor access.Visitor
	cursor  *hub.EventCursor
}

// untilStopping returns the context of a long request, which a shutdown ends.
func (s *API) untilStopping(c *web.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(c.Ctx)
	go func() {
		select {
		case <-s.Stopping:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// analysed waits for a review's analysis until the server stops. The result lasts as long as the request.
func (s *API) analysed(c *web.Context, review model.StoredReview, patience time.Duration) (*hub.Analysed, error) {
	ctx, cancel := s.untilStopping(c)
	defer cancel()
	if err := s.Hub.AwaitAnalysis(ctx, review, patience); err != nil {
		return nil, err
	}
	return s.Hub.Analysed(c.Ctx, review, 0)
}

func (s *API) events(c *web.Context) error {
	ctx, cancel := s.untilStopping(c)
	defer cancel()
	cursor, err := s.Hub.Follow(c.Ctx, c.Caller, c.QueryParam("room"), c.QueryParam("review"))
	if err != nil {
		return err
	}
	if cursor.Drafts, err = web.Flag(c.QueryParams(), "drafts"); err != nil {
		return err
	}
	stream := eventStream{API: s, out: c.Response(), visitor: access.VisitorOf(c), cursor: cursor}
	if after := cmp.Or(c.Request().Header.Get("Last-Event-ID"), c.QueryParam("after")); after == "" {
		cursor.After, err = s.Hub.LastEvent(ctx, cursor.Room)
	} else if cursor.After, err = strconv.ParseInt(after, 10, 64); err != nil {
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
	s.Streams.Inc()
	defer s.Streams.Dec()
	return stream.run(ctx)
}

// run outlasts an outage of the database, since an EventSource that is answered 503 never connects again.
func (e *eventStream) run(ctx context.Context) error {
	// The id lets a browser resume even if the connection drops before the first event.
	err := e.send("retry: 1000\nid: %d\n\n", e.cursor.After)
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
	known, beat := int64(-1), time.Now()
	for err == nil {
		if known, err = e.Hub.Await(ctx, known, time.Until(beat.Add(heartbeat))); err != nil {
			return err
		}
		if v, err := e.Guard.Identify(ctx, e.visitor.Credential); err != nil {
			return err
		} else if v == nil {
			return e.send("event: access.ended\ndata: {}\n\n")
		}
		err = e.catchUp(ctx)
		if err == nil && time.Since(beat) >= heartbeat {
			beat = time.Now()
			err = e.send(":\n\n")
		}
	}
	return err
}

func (e *eventStream) catchUp(ctx context.Context) error {
	for {
		events, err := e.cursor.Next(ctx)
		if len(events) == 0 {
			return err
		}
		for _, event := range events {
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
