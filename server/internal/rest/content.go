package rest

import (
	"cmp"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
	filetraits "github.com/quire-review/quire/shared/traits"
)

// content serves one side of a file. Its bytes are a stranger's, so a browser may draw them as an image or save them,
// and never opens them as a page.
func (s *handlers) content(c echo.Context, stored *opened.Archive) error {
	ctx, side := c.Request().Context(), c.QueryParam("side")
	if side != "before" && side != "after" {
		return model.BadRequest("side must be before or after")
	}
	place, err := web.PlaceOf(c.QueryParams())
	if err != nil {
		return err
	}
	file, err := stored.Reader.File(ctx, place)
	if err != nil {
		return err
	}
	data, err := stored.Reader.Content(ctx, place, side == "before")
	if err != nil {
		return err
	}
	contentType, header := cmp.Or(filetraits.MediaType(file.Path), echo.MIMEOctetStream), c.Response().Header()
	attach(header, path.Base(file.Path), contentType)
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'")
	return c.Blob(http.StatusOK, contentType, data)
}
