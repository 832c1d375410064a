// Package server serves reviews over HTTP: the prerendered page, the JSON API, archives and static files.
package server

import (
	"compress/gzip"
	"errors"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/views"
)

// Config is what a server needs. Only Log is optional.
type Config struct {
	Driver  *driver.Driver
	Key     string // the owner's secret
	Origin  string // where the server listens, such as http://127.0.0.1:7000
	Reviews Reviews
	Log     *slog.Logger
}

type server struct {
	driver  *driver.Driver
	reviews Reviews
	log     *slog.Logger
	assets  views.Assets
}

// New returns the handler of all routes.
func New(config Config) (http.Handler, error) {
	if config.Driver == nil || config.Reviews == nil {
		return nil, errors.New("a server needs a driver and reviews")
	}
	guard, err := newGuard(config.Origin, config.Key)
	if err != nil {
		return nil, err
	}
	s := &server{driver: config.Driver, reviews: config.Reviews, log: config.Log}
	if s.log == nil {
		s.log = slog.New(slog.DiscardHandler)
	}

	e := echo.New()
	e.JSONSerializer = sonicSerializer{}
	e.HTTPErrorHandler = s.handleError
	e.Use(middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: describePanic}), secureHeaders, guard.checkSite)
	get := func(path string, handler echo.HandlerFunc, with ...echo.MiddlewareFunc) {
		e.Match([]string{http.MethodGet, http.MethodHead}, path, handler, with...)
	}
	s.assets = publishAssets(func(path string, handler echo.HandlerFunc) { get(path, handler) })

	compress := middleware.GzipWithConfig(middleware.GzipConfig{Level: gzip.BestSpeed})
	get("/", s.home, guard.signIn, guard.authorize)
	get("/reviews/:id", s.reviewPage, guard.signIn, guard.authorize, compress)
	get("/api/v1/reviews/:id/files", s.files, guard.authorize, compress)
	get("/api/v1/reviews/:id/page", s.page, guard.authorize, compress)
	get("/api/v1/reviews/:id/archive", s.archive, guard.authorize) // ranges count uncompressed bytes
	return e, nil
}

func (s *server) home(c echo.Context) error {
	id, err := s.reviews.Latest(c.Request().Context())
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, reviewPath(id))
}
