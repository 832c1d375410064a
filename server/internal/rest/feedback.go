package rest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

// maxInlineBytes is room for a comment's attachments in base64, also with a line break every 76 characters.
const maxInlineBytes = model.MaxAttachmentBytes / 57 * 80

func (s *handlers) feedbackRoutes() []web.Route {
	return []web.Route{
		web.Post("/api/v1/reviews/:id/feedback", model.RoleComment, s.WithReview(s.sendFeedback)),
		web.Post("/api/v1/comments/:id/forward", model.RoleOwner, s.forwardComment),
		web.Get("/api/v1/feedback", model.RolePublish, s.getFeedback).With(web.Compressed),
		web.Post("/api/v1/feedback/confirm", model.RolePublish, s.confirmFeedback),
		web.Post("/api/v1/agent/comments", model.RolePublish, s.addAgentComment).With(web.Bulky),
	}
}

// readSending takes a request without a body as one that sends now.
func readSending(c echo.Context) (model.Sending, error) {
	body, err := io.ReadAll(c.Request().Body)
	if err != nil || len(bytes.TrimSpace(body)) == 0 {
		return model.Sending{}, err
	}
	return decodeJSON[model.Sending](body)
}

func (s *handlers) sendFeedback(c echo.Context, review model.StoredReview) error {
	sending, err := readSending(c)
	if err != nil {
		return err
	}
	sent, err := s.hub.SendFeedback(c.Request().Context(), access.CallerOf(c), review, sending.When)
	return reply(c, http.StatusOK, sent, err)
}

func (s *handlers) forwardComment(c echo.Context) error {
	sending, err := readSending(c)
	if err != nil {
		return err
	}
	sent, err := s.hub.Forward(c.Request().Context(), access.CallerOf(c), c.Param("id"), sending)
	return reply(c, http.StatusOK, sent, err)
}

func feedbackQueryOf(query url.Values) (q model.FeedbackQuery, err error) {
	q = model.FeedbackQuery{Room: query.Get("room"), Agent: query.Get("agent"), Repository: query.Get("repository"), Review: query.Get("review")}
	seconds, err := strconv.ParseFloat(cmp.Or(query.Get("wait"), "0"), 64)
	if valid := err == nil && seconds >= 0; !valid { // NaN fails every comparison
		return q, model.BadRequest("wait must be a number of seconds")
	}
	q.Wait = time.Duration(min(seconds, model.MaxFeedbackWait.Seconds()) * float64(time.Second))
	q.Queued, err = web.Flag(query, "queued")
	return q, err
}

func (s *handlers) getFeedback(c echo.Context) error {
	q, err := feedbackQueryOf(c.QueryParams())
	if err != nil {
		return err
	}
	ctx, cancel := s.untilStopping(c)
	defer cancel()
	feedback, err := s.hub.Feedback(ctx, access.CallerOf(c), q, func() error {
		v, err := s.guard.Identify(ctx, access.VisitorOf(c).Credential)
		if v == nil && err == nil {
			return access.Unauthorized(c, "the token was revoked or has expired")
		}
		return err
	})
	if err != nil && errors.Is(ctx.Err(), context.Canceled) { // a shutdown ends the wait as its time would
		feedback, err = model.Feedback{Comments: []model.Remark{}}, nil
	}
	for i := range feedback.Comments {
		remark := &feedback.Comments[i]
		remark.URL = s.origin + model.ReviewPath(remark.Review)
		for j := range remark.Attachments {
			remark.Attachments[j].URL = s.origin + remark.Attachments[j].URL
		}
	}
	return reply(c, http.StatusOK, feedback, err)
}

func (s *handlers) confirmFeedback(c echo.Context) error {
	confirmation, err := readJSON[model.Confirmation](c)
	if err != nil {
		return err
	}
	return done(c, s.hub.ConfirmFeedback(c.Request().Context(), access.CallerOf(c), confirmation))
}

func (s *handlers) addAgentComment(c echo.Context) error {
	if err := web.LimitBody(c, maxInlineBytes+s.maxBody, model.ErrAttachmentsTooLarge); err != nil {
		return err
	}
	comment, err := readJSON[model.AgentComment](c)
	if err != nil {
		return err
	}
	comment.IdempotencyKey = cmp.Or(comment.IdempotencyKey, c.Request().Header.Get("Idempotency-Key"))
	added, created, err := s.hub.AgentComment(c.Request().Context(), access.CallerOf(c), comment)
	return reply(c, createdOrFound(created), added, err)
}
