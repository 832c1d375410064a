package monitor

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

// Observe counts and logs each request once it has ended. It names the route's pattern and never the address,
// which may hold a key and would give the metrics labels without bound.
func (s *Monitor) Observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		s.metrics.active.Inc()
		defer s.record(c, time.Now()) // a download that breaks off panics
		if err := next(c); err != nil {
			c.Error(err)
		}
		return nil
	}
}

func (s *Monitor) record(c echo.Context, start time.Time) {
	took, ctx, response := time.Since(start), c.Request().Context(), c.Response()
	method, pattern := knownMethod(c.Request().Method), patternOf(c)
	s.metrics.active.Dec()
	s.metrics.count(method, pattern, response.Status, took)
	level := slog.LevelInfo
	if web.IsMonitoring(pattern) && response.Status == http.StatusOK {
		level = slog.LevelDebug
	}
	if !s.log.Enabled(ctx, level) {
		return
	}
	// Without Logger.Log, which looks up its caller for every line.
	line := slog.NewRecord(start.Add(took), level, "request", 0)
	line.AddAttrs(slog.String("method", method), slog.String("route", pattern), slog.Int("status", response.Status),
		slog.Float64("duration_ms", float64(took.Microseconds())/1000), slog.Int64("bytes", response.Size), slog.String("caller", access.CallerOf(c).ID))
	_ = s.log.Handler().Handle(ctx, line)
}

func patternOf(c echo.Context) string {
	if strings.HasPrefix(c.Path(), "/static/") { // its hashes change with each release
		return "/static/*"
	}
	return cmp.Or(c.Path(), "unknown")
}

func knownMethod(method string) string {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions:
		return method
	}
	return "other"
}
