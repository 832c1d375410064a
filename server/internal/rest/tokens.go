package rest

import (
	"net/http"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) me(c *web.Context) error { return c.JSON(http.StatusOK, c.Caller) }

func (s *API) createToken(c *web.Context) error {
	request, err := readJSON[model.TokenRequest](c)
	if err != nil {
		return err
	}
	token, err := s.Hub.CreateToken(c.Ctx, c.Caller, request)
	token.URL = s.Origin + model.RoomPath(token.Room) + "?key=" + token.Secret
	return reply(c, http.StatusCreated, token, err)
}

func (s *API) listTokens(c *web.Context) error {
	tokens, err := s.Hub.Tokens(c.Ctx, c.Caller, c.QueryParam("room"))
	return reply(c, http.StatusOK, map[string]any{"tokens": tokens}, err)
}

func (s *API) revokeToken(c *web.Context) error {
	return done(c, s.Hub.RevokeToken(c.Ctx, c.Caller, c.Param("id")))
}
