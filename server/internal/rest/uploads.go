package rest

import (
	"net/http"
	"strconv"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) publish(c *web.Context) error {
	p := model.Publication{
		Room: c.QueryParam("room"), Agent: c.QueryParam("agent"), Repository: c.QueryParam("repository"),
		Summary: c.QueryParam("summary"), IdempotencyKey: idempotencyKey(c),
	}
	if err := web.LimitBody(c, s.Hub.MaxUploadBytes(), s.Hub.TooLarge()); err != nil {
		return err
	}
	outcome, err := s.Hub.Publish(c.Ctx, c.Caller, p, c.Request().Body)
	return reply(c, createdOrFound(outcome.Created), s.published(outcome.Review.ID), err)
}

func (s *API) published(id string) *model.Published {
	return &model.Published{ID: id, URL: s.Origin + model.ReviewPath(id)}
}

func (s *API) describeUpload(upload model.StoredUpload) model.Upload {
	if upload.Review != nil {
		upload.Review = s.published(upload.Review.ID)
	}
	return upload.Upload
}

func (s *API) beginUpload(c *web.Context) error {
	request, err := readJSON[model.UploadRequest](c)
	if err != nil {
		return err
	}
	upload, created, err := s.Hub.BeginUpload(c.Ctx, c.Caller, request)
	return reply(c, createdOrFound(created), s.describeUpload(upload), err)
}

func (s *API) withUpload(handle func(*web.Context, model.StoredUpload) error) web.Handler {
	return func(c *web.Context) error {
		upload, err := s.Hub.Upload(c.Ctx, c.Caller, c.Param("id"))
		if err != nil {
			return err
		}
		return handle(c, upload)
	}
}

func (s *API) getUpload(c *web.Context, upload model.StoredUpload) error {
	return c.JSON(http.StatusOK, s.describeUpload(upload))
}

func (s *API) dropUpload(c *web.Context, upload model.StoredUpload) error {
	return done(c, s.Hub.DropUpload(c.Ctx, upload))
}

func (s *API) putPart(c *web.Context, upload model.StoredUpload) error {
	number, err := strconv.Atoi(c.Param("number"))
	if err != nil {
		return model.BadRequest("a part's number must be a whole number from 0")
	}
	if err := web.LimitBody(c, hub.MaxPartBytes, web.BodyTooLarge("one part", hub.MaxPartBytes)); err != nil {
		return err
	}
	_, err = s.Hub.PutPart(c.Ctx, upload, number, c.Request().Body)
	return done(c, err)
}

func (s *API) completeUpload(c *web.Context, upload model.StoredUpload) error {
	outcome, err := s.Hub.CompleteUpload(c.Ctx, upload)
	return reply(c, createdOrFound(outcome.Created), s.published(outcome.Review.ID), err)
}
