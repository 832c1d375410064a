// Package monitor tells operators how a server does: its health check, its metrics and its log of requests.
package monitor

import (
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

// A Monitor watches one server.
type Monitor struct {
	metrics
	hub   *hub.Hub
	pings singleflight.Group
}

func New(h *hub.Hub) *Monitor { return &Monitor{metrics: newMetrics(), hub: h} }

func (m *Monitor) Routes(publicMetrics bool) []web.Route {
	scraper := model.RoleOwner
	if publicMetrics {
		scraper = web.Anyone
	}
	return []web.Route{
		web.Get(web.HealthPath, web.Anyone, m.health),
		web.Get(web.MetricsPath, scraper, m.scrapeHandler()),
	}
}

// Observe counts and logs each request once it has ended. It names the route's pattern and never the address,
// which may hold a key and would give the metrics labels without bound.
func (m *Monitor) Observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		m.active.Inc()
		defer m.record(c, time.Now()) // a download that breaks off panics
		if err := next(c); err != nil {
			c.Error(err)
		}
		return nil
	}
}

func (m *Monitor) record(c echo.Context, start time.Time) {
	took, ctx, response := time.Since(start), c.Request().Context(), c.Response()
	method, pattern := knownMethod(c.Request().Method), patternOf(c)
	m.active.Dec()
	m.requests.WithLabelValues(method, pattern, strconv.Itoa(response.Status)).Inc()
	m.durations.WithLabelValues(method, pattern).Observe(took.Seconds())
	level := slog.LevelInfo
	if web.IsMonitoring(pattern) && response.Status == http.StatusOK {
		level = slog.LevelDebug
	}
	if !m.hub.Log.Enabled(ctx, level) {
		return
	}
	// Without Logger.Log, which looks up its caller for every line.
	line := slog.NewRecord(start.Add(took), level, "request", 0)
	line.AddAttrs(slog.String("method", method), slog.String("route", pattern), slog.Int("status", response.Status),
		slog.Float64("duration_ms", float64(took.Microseconds())/1000), slog.Int64("bytes", response.Size),
		slog.String("caller", access.CallerOf(c).ID))
	_ = m.hub.Log.Handler().Handle(ctx, line)
}

func patternOf(c echo.Context) string {
	if strings.HasPrefix(c.Path(), "/static/") { // its hashes change with each release
		return "/static/*"
	}
	return cmp.Or(c.Path(), "unknown")
}

func knownMethod(method string) string {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch,
		http.MethodDelete, http.MethodOptions:
		return method
	}
	return "other"
}
