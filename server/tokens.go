package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
)

func (s *server) tokenRoutes() []route {
	return []route{
		{http.MethodGet, "/api/v1/me", model.RoleRead, func(c echo.Context) error { return c.JSON(http.StatusOK, callerOf(c)) }, plain},
		{http.MethodPost, "/api/v1/tokens", model.RoleOwner, s.createToken, plain},
		{http.MethodGet, "/api/v1/tokens", model.RoleOwner, s.listTokens, plain},
		{http.MethodDelete, "/api/v1/tokens/:id", model.RoleOwner, s.revokeToken, plain},
	}
}

func (s *server) createToken(c echo.Context) error {
	request, err := readJSON[model.TokenRequest](c)
	if err != nil {
		return err
	}
	token, err := s.store.CreateToken(c.Request().Context(), request)
	token.URL = s.origin + model.RoomPath(token.Room) + "?key=" + token.Secret
	return reply(c, http.StatusCreated, token, err)
}

func (s *server) listTokens(c echo.Context) error {
	tokens, err := s.store.Tokens(c.Request().Context(), c.QueryParam("room"))
	return reply(c, http.StatusOK, echo.Map{"tokens": tokens}, err)
}

func (s *server) revokeToken(c echo.Context) error {
	return done(c, s.store.RevokeToken(c.Request().Context(), c.Param("id")))
}
