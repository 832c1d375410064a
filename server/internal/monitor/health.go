package monitor

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

const (
	// healthPatience is how long a part may take to answer before it counts as down.
	healthPatience = 2 * time.Second
)

func (s *Monitor) health(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), healthPatience)
	defer cancel()
	database, blobs := s.check(ctx, "database", s.hub.PingDatabase), s.check(ctx, "blobs", s.hub.PingBlobs)
	down := append(<-database, <-blobs...)
	if len(down) == 0 {
		return c.JSON(http.StatusOK, echo.Map{"status": "ok"})
	}
	c.Response().Header().Set("Retry-After", web.OutageRetryAfter)
	return c.JSON(http.StatusServiceUnavailable, echo.Map{"status": "unavailable", "down": down, "error": model.ErrUnavailable})
}

// check sends the part's name if it is down. Anyone may ask, so all who ask at once share one ping.
func (s *Monitor) check(ctx context.Context, part string, ping func(context.Context) error) <-chan []string {
	pinged := s.pings.DoChan(part, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), healthPatience)
		defer cancel()
		err := ping(ctx)
		if err != nil {
			s.log.Warn("a health check failed", "part", part, "error", err)
		}
		return nil, err
	})
	down := make(chan []string, 1)
	go func() {
		defer close(down)
		select {
		case result := <-pinged:
			if result.Err == nil {
				return
			}
		case <-ctx.Done():
		}
		down <- []string{part}
	}()
	return down
}
