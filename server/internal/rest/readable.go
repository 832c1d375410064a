package rest

import (
	"net/http"

	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) readableForm(c *web.Context, stored *opened.Archive) error {
	query := c.QueryParams()
	if query.Get("path") == "" && query.Get("file") == "" {
		return model.BadRequest("name a file with path or file")
	}
	place, err := web.PositionOf(query)
	if err != nil {
		return err
	}
	form, err := explain.Form(c.Ctx, stored.Reader, stored.Source, place)
	return reply(c, http.StatusOK, form, err)
}
