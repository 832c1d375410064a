// Package monitor tells operators how a server does: its health check, its metrics and its log of requests.
package monitor

import (
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/singleflight"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

// A Monitor watches one server.
type Monitor struct {
	hub     *hub.Hub
	log     *slog.Logger
	metrics *metrics
	pings   singleflight.Group
}

func New(h *hub.Hub) *Monitor {
	return &Monitor{hub: h, log: h.Log, metrics: newMetrics()}
}

// Streams counts the open event streams.
func (s *Monitor) Streams() prometheus.Gauge { return s.metrics.streams }

func (s *Monitor) Routes(publicMetrics bool) []web.Route {
	scraper := model.RoleOwner
	if publicMetrics {
		scraper = web.Anyone
	}
	return []web.Route{
		web.Get(web.HealthPath, web.Anyone, s.health),
		web.Get(web.MetricsPath, scraper, s.metrics.handler(s.hub)),
	}
}
