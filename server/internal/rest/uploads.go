package rest

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *handlers) publishRoutes() []web.Route {
	const one = "/api/v1/uploads/:id"
	return []web.Route{
		web.Post("/api/v1/reviews", model.RolePublish, s.publish).With(web.Bulky),
		web.Post("/api/v1/uploads", model.RolePublish, s.beginUpload),
		web.Get(one, model.RolePublish, s.withUpload(s.getUpload)),
		web.Delete(one, model.RolePublish, s.withUpload(s.dropUpload)),
		web.Put(one+"/parts/:number", model.RolePublish, s.withUpload(s.putPart)).With(web.Bulky),
		web.Post(one+"/complete", model.RolePublish, s.withUpload(s.completeUpload)),
	}
}

func (s *handlers) publish(c echo.Context) error {
	p := model.Publication{
		Room: c.QueryParam("room"), Agent: c.QueryParam("agent"), Repository: c.QueryParam("repository"), Summary: c.QueryParam("summary"),
		IdempotencyKey: c.Request().Header.Get("Idempotency-Key"),
	}
	if err := web.LimitBody(c, s.hub.MaxUploadBytes(), s.hub.TooLarge()); err != nil {
		return err
	}
	outcome, err := s.hub.Publish(c.Request().Context(), access.CallerOf(c), p, c.Request().Body)
	return reply(c, createdOrFound(outcome.Created), s.published(outcome.Review.ID), err)
}

func (s *handlers) published(id string) *model.Published {
	return &model.Published{ID: id, URL: s.origin + model.ReviewPath(id)}
}

func (s *handlers) describeUpload(upload model.StoredUpload) model.Upload {
	if upload.Review != nil {
		upload.Review = s.published(upload.Review.ID)
	}
	return upload.Upload
}

func (s *handlers) beginUpload(c echo.Context) error {
	request, err := readJSON[model.UploadRequest](c)
	if err != nil {
		return err
	}
	upload, created, err := s.hub.BeginUpload(c.Request().Context(), access.CallerOf(c), request)
	return reply(c, createdOrFound(created), s.describeUpload(upload), err)
}

func (s *handlers) withUpload(handle func(echo.Context, model.StoredUpload) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		upload, err := s.hub.Upload(c.Request().Context(), access.CallerOf(c), c.Param("id"))
		if err != nil {
			return err
		}
		return handle(c, upload)
	}
}

func (s *handlers) getUpload(c echo.Context, upload model.StoredUpload) error {
	return c.JSON(http.StatusOK, s.describeUpload(upload))
}

func (s *handlers) dropUpload(c echo.Context, upload model.StoredUpload) error {
	return done(c, s.hub.DropUpload(c.Request().Context(), upload))
}

func (s *handlers) putPart(c echo.Context, upload model.StoredUpload) error {
	number, err := strconv.Atoi(c.Param("number"))
	if err != nil {
		return model.BadRequest("a part's number must be a whole number from 0")
	}
	if err := web.LimitBody(c, hub.MaxPartBytes, web.BodyTooLarge("one part", hub.MaxPartBytes)); err != nil {
		return err
	}
	_, err = s.hub.PutPart(c.Request().Context(), upload, number, c.Request().Body)
	return done(c, err)
}

func (s *handlers) completeUpload(c echo.Context, upload model.StoredUpload) error {
	outcome, err := s.hub.CompleteUpload(c.Request().Context(), upload)
	return reply(c, createdOrFound(outcome.Created), s.published(outcome.Review.ID), err)
}
