package monitor

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"strings"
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
	database, blobs := s.check(ctx, "database", s.pingDatabase), s.check(ctx, "blobs", s.pingBlobs)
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

func (s *Monitor) pingDatabase(ctx context.Context) error {
	_, err := s.store.LastEvent(ctx, "")
	return err
}

// pingBlobs asks for a blob that cannot exist, so that no cache answers.
func (s *Monitor) pingBlobs(ctx context.Context) error {
	absent, err := s.hub.Blobs.Open(ctx, strings.Repeat("0", 64))
	if err == nil { // a store may ask only at the first read
		defer absent.Close()
		_, err = absent.ReadAt(make([]byte, 1), 0)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
