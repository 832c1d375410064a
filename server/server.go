// Package server serves rooms and reviews over HTTP: prerendered pages, the JSON API, archives and static
// files. Its Config holds internal types, so only Quire's own commands can set one up.
package server

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"golang.org/x/sync/singleflight"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/views"
)

// DefaultMaxBodyBytes limits every request body that is not a review.
const DefaultMaxBodyBytes = 1 << 20

// Config is what a server needs.
type Config struct {
	Hub *hub.Hub
	Key string // the owner's secret
	// Origin is where the server listens on this machine, such as http://127.0.0.1:7000.
	Origin string
	// PublicURL is where others reach it, if they do. Links then point there.
	PublicURL string
	// MaxBodyBytes is DefaultMaxBodyBytes when 0.
	MaxBodyBytes int64
	// RateLimit is the requests a second that each token may make; 0 means any number.
	RateLimit int
	// PublicMetrics lets anyone read /metrics.
	PublicMetrics bool
	// Stopping, if set, ends event streams and waits for feedback when it is closed, so that a shutdown need not wait for them.
	Stopping <-chan struct{}
}

type server struct {
	hub      *hub.Hub
	store    *store.Store
	log      *slog.Logger
	guard    *guard
	assets   views.Assets
	colours  colourist
	origin   string // of links
	maxBody  int64
	stopping <-chan struct{}

	metrics       *metrics
	publicMetrics bool
	pings         singleflight.Group
}

// anyone is the role of a route that needs no sign-in.
const anyone model.Role = ""

// A route names the least role that may use it. Its handler still checks the room.
type route struct {
	method, path string
	role         model.Role
	handle       echo.HandlerFunc
	traits       traits
}

type traits uint8

const (
	plain traits = 0
	// document marks a page: it takes the key of a link, and is compressed.
	document traits = 1 << iota
	// compressed marks a reply that is worth compressing. Ranges and streams must not be.
	compressed
	// bulky marks a handler that limits its request body itself.
	bulky
)

func (s *server) routes() []route {
	return slices.Concat(s.reviewRoutes(), s.searchRoutes(), s.patternRoutes(), s.markRoutes(), s.importRoutes(), s.commentRoutes(), s.feedbackRoutes(), s.promptRoutes(), s.attachmentRoutes(),
		s.publishRoutes(), s.roomRoutes(), s.compositeRoutes(), s.tokenRoutes(), s.letagentsRoutes(), s.mcpRoutes(), s.pageRoutes(), s.commentPageRoutes(), s.monitoringRoutes())
}

// New returns the handler of all routes.
func New(config Config) (http.Handler, error) {
	if config.Hub == nil {
		return nil, errors.New("a server needs a hub")
	}
	guard, err := newGuard(config)
	if err != nil {
		return nil, err
	}
	s := &server{
		hub: config.Hub, store: config.Hub.Store, log: config.Hub.Log, guard: guard, stopping: config.Stopping,
		origin: strings.TrimSuffix(cmp.Or(config.PublicURL, config.Origin), "/"), maxBody: cmp.Or(config.MaxBodyBytes, DefaultMaxBodyBytes),
		metrics: newMetrics(), publicMetrics: config.PublicMetrics,
	}
	e := echo.New()
	e.JSONSerializer = sonicSerializer{}
	e.HTTPErrorHandler = s.handleError
	e.Use(s.observe, middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: describePanic}), secureHeaders, guard.checkSite)
	for _, r := range append(s.routes(), s.assetRoutes()...) {
		methods := []string{r.method}
		if r.method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
		e.Match(methods, r.path, r.handle, s.middlewareOf(r)...)
	}
	return e, nil
}

func (s *server) middlewareOf(r route) (chain []echo.MiddlewareFunc) {
	if r.traits&document != 0 {
		chain = append(chain, s.guard.signIn)
	}
	if r.role != anyone {
		chain = append(chain, s.guard.require(r.role))
	}
	if r.traits&bulky == 0 && r.method != http.MethodGet {
		chain = append(chain, s.limitSmallBody)
	}
	if r.traits&(document|compressed) != 0 {
		chain = append(chain, compress)
	}
	return chain
}
