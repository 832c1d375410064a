package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

// relayToEngine answers for a page's own engine until that has loaded. It is no API: the protocol is private to a build.
func (s *Site) relayToEngine(c *web.Context) error {
	if c.QueryParam("module") != s.Assets.Engine {
		return model.BadRequest("this page is from another release of Quire; reload it")
	}
	source, closer, err := s.Hub.SourceByID(c.Ctx, c.Caller, c.Param("id"))
	if err != nil {
		return err
	}
	defer closer.Close()
	result, err := s.Hub.Driver.Open(source).Relay(c.Ctx, c.Param("operation"), c.QueryParams())
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, echo.MIMEApplicationJSON, result)
}
