// Package web holds what the API and the pages share: routes, query fields, request bodies, and the statuses of errors.
package web

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
)

// Anyone is the role of a route that needs no sign-in.
const Anyone model.Role = ""

const (
	HealthPath  = "/healthz"
	MetricsPath = "/metrics"
)

// A Context is one request, with who makes it.
type Context struct {
	echo.Context
	// Ctx ends when the client leaves.
	Ctx context.Context
	// Caller is nobody on a route for Anyone.
	Caller model.Caller
}

// A Handler answers a request.
type Handler = func(*Context) error

// A Route names the least role that may use it. The hub still checks the room.
type Route struct {
	Method, Path string
	Role         model.Role
	Handle       Handler
	Trait        Trait
}

// A Trait says how a route differs from a plain one, which takes a small body and replies without compression.
type Trait uint8

const (
	Plain Trait = iota
	// Document marks a page: it takes the key of a link, and is compressed.
	Document
	// Compressed marks a reply that is worth compressing. Ranges and streams must not be.
	Compressed
	// Bulky marks a handler that limits its request body itself.
	Bulky
)

// With returns the route with a trait.
func (r Route) With(trait Trait) Route {
	r.Trait = trait
	return r
}

func Get(path string, role model.Role, handle Handler) Route {
	return Route{Method: http.MethodGet, Path: path, Role: role, Handle: handle}
}

func Post(path string, role model.Role, handle Handler) Route {
	return Route{Method: http.MethodPost, Path: path, Role: role, Handle: handle}
}

func Put(path string, role model.Role, handle Handler) Route {
	return Route{Method: http.MethodPut, Path: path, Role: role, Handle: handle}
}

func Patch(path string, role model.Role, handle Handler) Route {
	return Route{Method: http.MethodPatch, Path: path, Role: role, Handle: handle}
}

func Delete(path string, role model.Role, handle Handler) Route {
	return Route{Method: http.MethodDelete, Path: path, Role: role, Handle: handle}
}

// IsMonitoring reports a route that machines call often, and at a server's own address, whatever that is.
func IsMonitoring(pattern string) bool { return pattern == HealthPath || pattern == MetricsPath }
