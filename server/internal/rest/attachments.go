package rest

import (
	"mime"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *handlers) attachmentRoutes() []web.Route {
	return []web.Route{
		web.Post("/api/v1/reviews/:id/attachments", model.RoleComment, s.WithReview(s.addAttachment)).With(web.Bulky),
		web.Get("/api/v1/attachments/:id", model.RoleRead, s.getAttachment),
	}
}

func (s *handlers) addAttachment(c echo.Context, review model.StoredReview) error {
	if err := web.LimitBody(c, model.MaxAttachmentBytes, model.ErrAttachmentsTooLarge); err != nil {
		return err
	}
	request := c.Request()
	file, err := s.hub.Attach(request.Context(), access.CallerOf(c), review, c.QueryParam("name"), request.Header.Get("Content-Type"), request.Body)
	return reply(c, http.StatusCreated, file, err)
}

// getAttachment serves a stranger's bytes, so a browser may draw a raster image, and can only save anything else.
func (s *handlers) getAttachment(c echo.Context) error {
	file, err := s.hub.Attachment(c.Request().Context(), access.CallerOf(c), c.Param("id"))
	if err != nil {
		return err
	}
	content, err := s.hub.OpenAttachment(c.Request().Context(), file)
	if err != nil {
		return err
	}
	defer content.Close()
	header := c.Response().Header()
	if file.Image {
		header.Set("Content-Type", file.MIMEType)
		header.Set("Content-Disposition", mime.FormatMediaType("inline", map[string]string{"filename": file.Name}))
	} else {
		attach(header, file.Name, echo.MIMEOctetStream)
	}
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	header.Set("Cache-Control", "private, no-cache")
	header.Set("ETag", `"`+file.Blob+`"`)
	return serveBlob(c, content, file.Size)
}
