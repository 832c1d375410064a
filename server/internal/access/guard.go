// Package access decides who makes a request: keys, tokens and sessions, hosts and origins, and the rate limit.
package access

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
)

const visitorKey = "visitor"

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

// identifyRequest refuses a request from nobody, in words for whoever sent it.
func (g *Guard) identifyRequest(c echo.Context) (*Visitor, error) {
	const needsBearer = "open the link that quire link prints, or send a valid key or token as a bearer token"
	if token, ok := BearerToken(c.Request().Header); ok {
		v, err := g.Identify(c.Request().Context(), model.CredentialOf(token))
		if v == nil && err == nil {
			err = Unauthorized(c, needsBearer)
		}
		return v, err
	}
	sessions, err := g.sessionsOf(c)
	if err != nil {
		return nil, err
	}
	c.Set(sessionsKey, sessions)
	chosen, err := g.chooseSession(c, sessions)
	switch {
	case err != nil:
		return nil, err
	case chosen.valid():
		return &Visitor{chosen.Caller, chosen.Credential}, nil
	case chosen.Room != "":
		const ended = "your access has ended, since your link was revoked or has expired; ask for a new one"
		return nil, Unauthorized(c, ended)
	case c.Request().Header.Get("Sec-Fetch-Site") != "": // only browsers send it
		return nil, Unauthorized(c, "open your link to sign in. The owner's is printed by quire link")
	}
	return nil, Unauthorized(c, needsBearer)
}

func (g *Guard) Require(role model.Role) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			v, err := g.identifyRequest(c)
			if err != nil {
				return err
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
