package server

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

func (s *server) publishRoutes() []route {
	const one = "/api/v1/uploads/:id"
	return []route{
		{http.MethodPost, "/api/v1/reviews", model.RolePublish, s.publish, bulky},
		{http.MethodPost, "/api/v1/uploads", model.RolePublish, s.beginUpload, plain},
		{http.MethodGet, one, model.RolePublish, s.withUpload(s.getUpload), plain},
		{http.MethodDelete, one, model.RolePublish, s.withUpload(s.dropUpload), plain},
		{http.MethodPut, one + "/parts/:number", model.RolePublish, s.withUpload(s.putPart), bulky},
		{http.MethodPost, one + "/complete", model.RolePublish, s.withUpload(s.completeUpload), plain},
	}
}

func (s *server) publish(c echo.Context) error {
	p := model.Publication{
		Room: c.QueryParam("room"), Agent: c.QueryParam("agent"), Repository: c.QueryParam("repository"), Summary: c.QueryParam("summary"),
		IdempotencyKey: c.Request().Header.Get("Idempotency-Key"),
	}
	if err := hub.Check(callerOf(c), &p); err != nil {
		return err
	}
	if err := limitBody(c, s.hub.MaxUploadBytes(), s.hub.TooLarge()); err != nil {
		return err
	}
	outcome, err := s.hub.Publish(c.Request().Context(), p, c.Request().Body)
	return reply(c, createdOrFound(outcome.Created), s.published(outcome.Review.ID), err)
}

func (s *server) published(id string) *model.Published {
	return &model.Published{ID: id, URL: s.origin + model.ReviewPath(id)}
}

func (s *server) describeUpload(upload store.Upload) model.Upload {
	if upload.Review != nil {
		upload.Review = s.published(upload.Review.ID)
	}
	return upload.Upload
}

func (s *server) beginUpload(c echo.Context) error {
	request, err := readJSON[model.UploadRequest](c)
	if err != nil {
		return err
	}
	if err := hub.Check(callerOf(c), &request.Publication); err != nil {
		return err
	}
	upload, created, err := s.hub.BeginUpload(c.Request().Context(), request)
	return reply(c, createdOrFound(created), s.describeUpload(upload), err)
}

func (s *server) withUpload(handle func(echo.Context, store.Upload) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		upload, err := s.store.Upload(c.Request().Context(), callerOf(c), c.Param("id"))
		if err != nil {
			return err
		}
		return handle(c, upload)
	}
}

func (s *server) getUpload(c echo.Context, upload store.Upload) error {
	return c.JSON(http.StatusOK, s.describeUpload(upload))
}

func (s *server) dropUpload(c echo.Context, upload store.Upload) error {
	return done(c, s.store.DropUpload(c.Request().Context(), upload.Upload))
}

func (s *server) putPart(c echo.Context, upload store.Upload) error {
	number, err := strconv.Atoi(c.Param("number"))
	if err != nil {
		return model.BadRequest("a part's number must be a whole number from 0")
	}
	if err := limitBody(c, hub.MaxPartBytes, bodyTooLarge("one part", hub.MaxPartBytes)); err != nil {
		return err
	}
	_, err = s.hub.PutPart(c.Request().Context(), upload, number, c.Request().Body)
	return done(c, err)
}

func (s *server) completeUpload(c echo.Context, upload store.Upload) error {
	outcome, err := s.hub.CompleteUpload(c.Request().Context(), upload, hub.Completion{})
	return reply(c, createdOrFound(outcome.Created), s.published(outcome.Review.ID), err)
}
