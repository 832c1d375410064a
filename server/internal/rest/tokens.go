package rest

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *handlers) tokenRoutes() []web.Route {
	return []web.Route{
		web.Get("/api/v1/me", model.RoleRead, func(c echo.Context) error { return c.JSON(http.StatusOK, access.CallerOf(c)) }),
		web.Post("/api/v1/tokens", model.RoleOwner, s.createToken),
		web.Get("/api/v1/tokens", model.RoleOwner, s.listTokens),
		web.Delete("/api/v1/tokens/:id", model.RoleOwner, s.revokeToken),
	}
}

func (s *handlers) createToken(c echo.Context) error {
	request, err := readJSON[model.TokenRequest](c)
	if err != nil {
		return err
	}
	token, err := s.hub.CreateToken(c.Request().Context(), access.CallerOf(c), request)
	token.URL = s.origin + model.RoomPath(token.Room) + "?key=" + token.Secret
	return reply(c, http.StatusCreated, token, err)
}

func (s *handlers) listTokens(c echo.Context) error {
	tokens, err := s.hub.Tokens(c.Request().Context(), access.CallerOf(c), c.QueryParam("room"))
	return reply(c, http.StatusOK, echo.Map{"tokens": tokens}, err)
}

func (s *handlers) revokeToken(c echo.Context) error {
	return done(c, s.hub.RevokeToken(c.Request().Context(), access.CallerOf(c), c.Param("id")))
}
