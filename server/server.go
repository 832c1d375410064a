// Package server serves rooms and reviews over HTTP: prerendered pages, the JSON API, archives and static
// files. Its Config holds internal types, so only Quire's own commands can set one up.
package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/assets"
	"github.com/quire-review/quire/server/internal/monitor"
	"github.com/quire-review/quire/server/internal/pages"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/rest"
	"github.com/quire-review/quire/server/internal/web"
)

// DefaultMaxBodyBytes limits every request body that is not a review.
const DefaultMaxBodyBytes = 1 << 20

// Config is what a server needs.
type Config struct {
	Hub *hub.Hub
	Key string // the owner's secret
	// Version is the program's, which MCP clients are told.
	Version string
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
	// Stopping, once closed, ends event streams and waits for feedback, so that a shutdown need not wait for them.
	Stopping <-chan struct{}
}

// New returns the handler of all routes.
func New(config Config) (http.Handler, error) {
	if config.Hub == nil {
		return nil, errors.New("a server needs a hub")
	}
	guard, err := access.NewGuard(config.Hub, config.Key, config.Origin, config.PublicURL, config.RateLimit)
	if err != nil {
		return nil, err
	}
	compress, err := web.NewCompression()
	if err != nil {
		return nil, err
	}
	origin := strings.TrimSuffix(cmp.Or(config.PublicURL, config.Origin), "/")
	maxBody := cmp.Or(config.MaxBodyBytes, DefaultMaxBodyBytes)
	watcher := monitor.New(config.Hub)
	assetRoutes, assetURLs := assets.Routes()
	api := &rest.API{
		Hub: config.Hub, Guard: guard, Origin: origin, Version: config.Version, MaxBody: maxBody,
		Stopping: config.Stopping, Streams: watcher.Streams,
	}
	site := &pages.Site{
		Hub: config.Hub, Guard: guard, Assets: assetURLs, MaxBody: maxBody, Drawn: prerender.NewCache(),
	}
	routes := slices.Concat(api.Routes(), site.Routes(), watcher.Routes(config.PublicMetrics), assetRoutes)

	e := echo.New()
	e.JSONSerializer = rest.JSONSerializer{}
	e.HTTPErrorHandler = errorHandler{log: config.Hub.Log, assets: assetURLs}.handle
	recoverPanics := middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: describePanic})
	e.Use(watcher.Observe, recoverPanics, access.SecureHeaders, guard.CheckSite)
	for _, route := range routes {
		methods := []string{route.Method}
		if route.Method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
		handle := func(c echo.Context) error {
			return route.Handle(&web.Context{Context: c, Ctx: c.Request().Context(), Caller: access.CallerOf(c)})
		}
		e.Match(methods, route.Path, handle, middlewareOf(route, guard, maxBody, compress)...)
	}
	return e, nil
}

func middlewareOf(
	route web.Route, guard *access.Guard, maxBody int64, compress echo.MiddlewareFunc,
) (chain []echo.MiddlewareFunc) {
	if route.Trait == web.Document {
		chain = append(chain, guard.SignIn)
	}
	if route.Role != web.Anyone {
		chain = append(chain, guard.Require(route.Role))
	}
	if route.Trait != web.Bulky && route.Method != http.MethodGet {
		chain = append(chain, web.LimitSmallBody(maxBody))
	}
	if route.Trait == web.Document || route.Trait == web.Compressed {
		chain = append(chain, compress)
	}
	return chain
}

// WriteViewer writes the offline viewer: one HTML file that opens archives and patches.
func WriteViewer(ctx context.Context, w io.Writer) error {
	return prerender.WriteViewer(ctx, w)
}

// WriteHTML streams an archive as one HTML file that opens at the named view. Its bytes depend on nothing else.
func WriteHTML(ctx context.Context, w io.Writer, source driver.Source, reader *driver.Review, view string) error {
	return prerender.WriteHTML(ctx, w, source, reader, view)
}
