package access

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

// A browser has a session for each link that it has opened. Its cookie lists their secrets, the latest first.
const (
	sessionLifetime = 90 * 24 * time.Hour
	maxSessions     = 20
	secretSeparator = "."
	sessionsKey     = "sessions"
)

type session struct {
	model.Session
	secret string
}

func (s session) valid() bool { return s.Caller.ID != "" }

func (g *Guard) secretsOf(c echo.Context) (secrets []string) {
	for _, cookie := range c.Request().CookiesNamed(g.cookie) {
		secrets = append(secrets, strings.Split(cookie.Value, secretSeparator)...)
	}
	return secrets[:min(len(secrets), maxSessions)]
}

// sessionsOf returns a browser's sessions, also those whose token has ended. The owner's stands for all.
func (g *Guard) sessionsOf(c echo.Context) (sessions []session, err error) {
	for _, secret := range g.secretsOf(c) {
		found, err := g.hub.Session(c.Request().Context(), secret)
		switch {
		case err != nil:
			return nil, err
		case found.Credential == g.owner:
			found.Caller = model.Owner
			return []session{{found, secret}}, nil
		case found.Room != "":
			sessions = append(sessions, session{found, secret})
		}
	}
	return sessions, nil
}

// chooseSession picks among the sessions of the request's room, or else among all. It takes the latest that is valid.
func (g *Guard) chooseSession(c echo.Context, sessions []session) (session, error) {
	if len(sessions) == 0 {
		return session{}, nil
	}
	if len(sessions) > 1 {
		room, err := g.roomOf(c)
		if err != nil {
			return session{}, err
		}
		inRoom := slices.DeleteFunc(slices.Clone(sessions), func(s session) bool { return s.Room != room })
		if len(inRoom) > 0 {
			sessions = inRoom
		}
	}
	if i := slices.IndexFunc(sessions, session.valid); i >= 0 {
		return sessions[i], nil
	}
	return sessions[0], nil
}

// roomOf returns the room that a request is about, or "". It grants nothing: the hub still checks the caller.
func (g *Guard) roomOf(c echo.Context) (string, error) {
	if id := cmp.Or(c.Param("id"), c.QueryParam("review"), c.QueryParam("newest")); id != "" {
		return g.hub.RoomOf(c.Request().Context(), id)
	}
	return cmp.Or((&web.Context{Context: c}).RoomInPath(), c.QueryParam("room")), nil
}

// CallersOf returns everyone as whom the maker of a request is signed in, one for each room.
func CallersOf(c echo.Context) []model.Caller {
	callers := []model.Caller{CallerOf(c)}
	sessions, _ := c.Get(sessionsKey).([]session)
	for _, s := range sessions {
		hasRoom := slices.ContainsFunc(callers, func(caller model.Caller) bool { return caller.In(s.Room) })
		if s.valid() && !hasRoom {
			callers = append(callers, s.Caller)
		}
	}
	return callers
}

// SignIn swaps the key or token in a link for a session, and redirects so that it leaves the address bar.
func (g *Guard) SignIn(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		query := c.Request().URL.Query()
		if !query.Has("key") {
			return next(c)
		}
		if err := g.followLink(c, model.CredentialOf(query.Get("key"))); err != nil {
			return err
		}
		query.Del("key")
		clean := *c.Request().URL
		clean.Scheme, clean.Host, clean.RawQuery = "", "", query.Encode()
		return c.Redirect(http.StatusSeeOther, clean.String())
	}
}

func (g *Guard) followLink(c echo.Context, credential model.Credential) error {
	sessions, err := g.sessionsOf(c)
	if err != nil {
		return err
	}
	linked, err := g.Identify(c.Request().Context(), credential)
	switch {
	case err != nil:
		return err
	case linked == nil:
		return g.refuseLink(c, sessions)
	case len(sessions) > 0 && sessions[0].Caller.IsOwner(): // who tries out a guest's link, and stays the owner
		return nil
	case len(sessions) > 0 && sessions[0].Credential == credential:
		return nil
	}
	return g.startSession(c, *linked, sessions)
}

// refuseLink lets a link that is no good pass where an earlier one opens the same page.
func (g *Guard) refuseLink(c echo.Context, sessions []session) error {
	room, err := g.roomOf(c)
	if err != nil {
		return err
	}
	opensPage := func(s session) bool { return s.valid() && (c.Path() == "/" || s.Caller.In(room)) }
	if slices.ContainsFunc(sessions, opensPage) {
		return nil
	}
	return Unauthorized(c, "this link is wrong, expired or revoked; ask for a new one, or run quire link")
}

func (g *Guard) startSession(c echo.Context, v Visitor, earlier []session) error {
	if err := g.admit(c, v); err != nil {
		return err
	}
	secret, err := g.hub.StartSession(c.Request().Context(), v.Credential, sessionLifetime)
	if err != nil {
		return err
	}
	secrets := []string{secret}
	for _, s := range earlier {
		if s.Credential != v.Credential && len(secrets) < maxSessions {
			secrets = append(secrets, s.secret)
		}
	}
	g.setCookie(c, strings.Join(secrets, secretSeparator), int(sessionLifetime.Seconds()))
	return nil
}

// EndSession signs the browser out of all its links.
func (g *Guard) EndSession(c echo.Context) error {
	for _, secret := range g.secretsOf(c) {
		if err := g.hub.EndSession(c.Request().Context(), secret); err != nil {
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
