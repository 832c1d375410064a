package rest

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *handlers) searchRoutes() []web.Route {
	return []web.Route{
		web.Get("/api/v1/reviews/:id/search", model.RoleRead, s.WithArchive(s.search)).With(web.Compressed),
	}
}

func (s *handlers) search(c echo.Context, stored *opened.Archive) error {
	request, err := opened.SearchRequestOf(c.QueryParams())
	if err != nil {
		return err
	}
	v, err := stored.QueriedView(c)
	if err != nil {
		return err
	}
	found, err := v.Search(c.Request().Context(), request)
	return reply(c, http.StatusOK, found, err)
}
