// Package rest serves programs: the JSON API, downloads, event streams, letagents' routes and MCP.
package rest

import (
	"log/slog"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

// Config is what the API needs.
type Config struct {
	Hub      *hub.Hub
	Guard    *access.Guard
	Origin   string // of links
	MaxBody  int64
	Stopping <-chan struct{}
	Streams  prometheus.Gauge // counts open event streams
}

type handlers struct {
	opened.Reviews
	hub      *hub.Hub
	log      *slog.Logger
	guard    *access.Guard
	origin   string
	maxBody  int64
	stopping <-chan struct{}
	streams  prometheus.Gauge
}

// Routes returns every route of the API.
func Routes(config Config) []web.Route {
	s := &handlers{
		Reviews: opened.Reviews{Hub: config.Hub}, hub: config.Hub, log: config.Hub.Log,
		guard: config.Guard, origin: config.Origin, maxBody: config.MaxBody, stopping: config.Stopping, streams: config.Streams,
	}
	return slices.Concat(
		s.reviewRoutes(), s.searchRoutes(), s.patternRoutes(), s.markRoutes(), s.importRoutes(), s.commentRoutes(),
		s.feedbackRoutes(), s.promptRoutes(), s.attachmentRoutes(), s.publishRoutes(), s.roomRoutes(),
		s.compositeRoutes(), s.tokenRoutes(), s.letagentsRoutes(), s.mcpRoutes(),
	)
}
