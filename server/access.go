package server

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; " +
	"style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// guard decides who may make a request.
type guard struct {
	key      string
	scheme   string
	hosts    []string
	cookie   string   // named for the port, which cookies otherwise ignore
	sessions sync.Map // a set of hashed session tokens
}

func newGuard(origin, key string) (*guard, error) {
	if key == "" {
		return nil, errors.New("a server needs a key")
	}
	at, err := url.Parse(origin)
	if err != nil || at.Host == "" {
		return nil, fmt.Errorf("origin %q is not of the form http://host:port", origin)
	}
	g := &guard{key: key, scheme: at.Scheme, cookie: "quire_session_" + at.Port()}
	g.hosts = []string{withoutDefaultPort(at.Host)}
	port := strings.TrimPrefix(g.hosts[0], strings.TrimSuffix(at.Host, ":"+at.Port()))
	for _, name := range []string{"127.0.0.1", "localhost", "[::1]"} {
		g.hosts = append(g.hosts, name+port)
	}
	return g, nil
}

func withoutDefaultPort(host string) string { return strings.TrimSuffix(host, ":80") }

func secureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		return next(c)
	}
}

// checkSite refuses a name that only resolves to this machine, and requests made by any other site, which includes
// another port on localhost.
func (g *guard) checkSite(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		host := withoutDefaultPort(strings.ToLower(c.Request().Host))
		if !slices.Contains(g.hosts, host) {
			return &failure{http.StatusForbidden, "wrong_host", "this server does not answer to that host name; use the link that quire printed"}
		}
		if origin := c.Request().Header.Get("Origin"); origin != "" && origin != g.scheme+"://"+host {
			return &failure{http.StatusForbidden, "wrong_origin", "this server does not answer requests from other sites"}
		}
		return next(c)
	}
}

// signIn swaps the key in a link for a session, and redirects so that the key leaves the address bar.
func (g *guard) signIn(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		query := c.Request().URL.Query()
		if !query.Has("key") {
			return next(c)
		}
		if !g.hasSession(c) {
			if !g.isKey(query.Get("key")) {
				return unauthorized(c, "the key in this link is wrong or out of date; open the link that quire printed last")
			}
			g.startSession(c)
		}
		query.Del("key")
		clean := url.URL{Path: c.Request().URL.Path, RawQuery: query.Encode()}
		return c.Redirect(http.StatusSeeOther, clean.String())
	}
}

func (g *guard) authorize(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		scheme, token, _ := strings.Cut(c.Request().Header.Get("Authorization"), " ")
		if strings.EqualFold(scheme, "Bearer") && g.isKey(token) || g.hasSession(c) {
			return next(c)
		}
		return unauthorized(c, "open the link that quire printed, or send its key as a bearer token")
	}
}

func unauthorized(c echo.Context, message string) error {
	c.Response().Header().Set("WWW-Authenticate", "Bearer")
	return &failure{http.StatusUnauthorized, "unauthorized", message}
}

func (g *guard) isKey(candidate string) bool {
	return subtle.ConstantTimeCompare([]byte(candidate), []byte(g.key)) == 1
}

func (g *guard) startSession(c echo.Context) {
	token := rand.Text()
	g.sessions.Store(sha256.Sum256([]byte(token)), struct{}{})
	// A Strict cookie would be lost when the link is clicked on another site.
	c.SetCookie(&http.Cookie{
		Name: g.cookie, Value: token, Path: "/",
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: g.scheme == "https",
	})
}

func (g *guard) hasSession(c echo.Context) bool {
	return slices.ContainsFunc(c.Request().CookiesNamed(g.cookie), func(cookie *http.Cookie) bool {
		_, found := g.sessions.Load(sha256.Sum256([]byte(cookie.Value)))
		return found
	})
}
