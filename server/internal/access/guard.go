// Package access decides who makes a request: keys, tokens and sessions, hosts and origins, and the rate limit.
package access

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
)

const (
	sessionLifetime = 90 * 24 * time.Hour
	visitorKey      = "visitor"
)

// Guard decides who makes a request.
type Guard struct {
	hub   *hub.Hub
	sites sites
	owner model.Credential
	limit rateLimit
	// cookie is named for the installation, since cookies ignore ports.
	cookie string
}

// NewGuard returns the guard of a server with the owner's key. A token may make perSecond requests, or any for 0.
func NewGuard(h *hub.Hub, key, origin, publicURL string, perSecond int) (*Guard, error) {
	if key == "" {
		return nil, errors.New("a server needs a key")
	}
	sites, err := newSites(origin, publicURL)
	guard := &Guard{hub: h, sites: sites, owner: model.CredentialOf(key), limit: newRateLimit(perSecond)}
	guard.cookie = "quire_" + model.Hash("cookie " + key)[:12]
	return guard, err
}

// A Visitor is a caller, with the credential by which a long request checks that it still is one.
type Visitor struct {
	model.Caller
	Credential model.Credential
}

func VisitorOf(c echo.Context) Visitor {
	v, _ := c.Get(visitorKey).(Visitor)
	return v
}

// CallerOf returns who makes a request on a route that has a role.
func CallerOf(c echo.Context) model.Caller { return VisitorOf(c).Caller }

// Identify returns nil for a credential that is unknown, expired or revoked. Only hashes are compared, so the
// time that it takes says nothing of a secret.
func (g *Guard) Identify(ctx context.Context, credential model.Credential) (*Visitor, error) {
	if credential == g.owner {
		return &Visitor{model.Owner, credential}, nil
	}
	caller, err := g.hub.TokenHolder(ctx, credential)
	if caller == nil {
		return nil, err
	}
	return &Visitor{Caller: *caller, Credential: credential}, nil
}

// BearerToken returns the key or token of a request, and whether its Authorization is of that scheme.
func BearerToken(header http.Header) (token string, ok bool) {
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

func (g *Guard) identifyRequest(c echo.Context) (*Visitor, error) {
	if token, ok := BearerToken(c.Request().Header); ok {
		return g.Identify(c.Request().Context(), model.CredentialOf(token))
	}
	return g.identifySession(c)
}

func (g *Guard) identifySession(c echo.Context) (*Visitor, error) {
	for _, cookie := range c.Request().CookiesNamed(g.cookie) {
		in, err := g.hub.Session(c.Request().Context(), cookie.Value)
		switch {
		case err != nil:
			return nil, err
		case in.Credential == g.owner:
			return &Visitor{model.Owner, in.Credential}, nil
		case in.Caller.ID != "":
			return &Visitor{in.Caller, in.Credential}, nil
		}
	}
	return nil, nil
}

func (g *Guard) Require(role model.Role) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			v, err := g.identifyRequest(c)
			switch {
			case err != nil:
				return err
			case v == nil:
				return Unauthorized(c,
					"open the link that quire link prints, or send a valid key or token as a bearer token")
			}
			if err := g.admit(c, *v); err != nil {
				return err
			}
			if err := v.Require(role); err != nil {
				return err
			}
			return next(c)
		}
	}
}

// admit notes who makes a request, and counts it against their token.
func (g *Guard) admit(c echo.Context, v Visitor) error {
	c.Set(visitorKey, v)
	return g.limit.spend(v.Caller)
}

func Unauthorized(c echo.Context, message string) error {
	c.Response().Header().Set("WWW-Authenticate", "Bearer")
	return model.Errorf(model.CodeUnauthorized, "%s", message)
}

// SignIn swaps the key or token in a link for a session, and redirects so that it leaves the address bar.
func (g *Guard) SignIn(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		query := c.Request().URL.Query()
		if !query.Has("key") {
			return next(c)
		}
		current, err := g.identifySession(c)
		if err != nil {
			return err
		}
		linked, err := g.Identify(c.Request().Context(), model.CredentialOf(query.Get("key")))
		switch {
		case err != nil:
			return err
		case current == nil && linked == nil:
			return Unauthorized(c, "this link is wrong, expired or revoked; ask for a new one, or run quire link")
		case linked != nil && (current == nil || !current.IsOwner() && current.ID != linked.ID):
			// An owner who tries out a guest's link stays the owner.
			if err := g.startSession(c, *linked); err != nil {
				return err
			}
		}
		query.Del("key")
		clean := *c.Request().URL
		clean.Scheme, clean.Host, clean.RawQuery = "", "", query.Encode()
		return c.Redirect(http.StatusSeeOther, clean.String())
	}
}

func (g *Guard) startSession(c echo.Context, v Visitor) error {
	if err := g.admit(c, v); err != nil {
		return err
	}
	secret, err := g.hub.StartSession(c.Request().Context(), v.Credential, sessionLifetime)
	if err == nil {
		g.setCookie(c, secret, int(sessionLifetime.Seconds()))
	}
	return err
}

// EndSession signs the browser out.
func (g *Guard) EndSession(c echo.Context) error {
	for _, cookie := range c.Request().CookiesNamed(g.cookie) {
		if err := g.hub.EndSession(c.Request().Context(), cookie.Value); err != nil {
			return err
		}
	}
	g.setCookie(c, "", -1)
	return nil
}

func (g *Guard) setCookie(c echo.Context, value string, maxAge int) {
	// A Strict cookie would be lost when the link is clicked on another site.
	c.SetCookie(&http.Cookie{
		Name: g.cookie, Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: g.sites.overTLS(c.Request()),
	})
}
