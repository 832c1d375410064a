package rest

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

// maxInlineBytes is room for a comment's attachments in base64, also with a line break every 76 characters.
const maxInlineBytes = model.MaxAttachmentBytes / 57 * 80

func (s *API) getOutbox(c *web.Context, review model.StoredReview) error {
	outbox, err := s.Hub.Outbox(c.Ctx, c.Caller, review)
	return reply(c, http.StatusOK, outbox, err)
}

func (s *API) sendFeedback(c *web.Context, review model.StoredReview) error {
	sending, err := readOptionalJSON[model.Sending](c)
	if err != nil {
		return err
	}
	sent, err := s.Hub.SendFeedback(c.Ctx, c.Caller, review, sending)
	return reply(c, http.StatusOK, sent, err)
}

func (s *API) submit(c *web.Context, review model.StoredReview) error {
	submission, err := readJSON[model.Submission](c)
	if err != nil {
		return err
	}
	submitted, err := s.Hub.Submit(c.Ctx, c.Caller, review, submission, idempotencyKey(c))
	return reply(c, http.StatusOK, submitted, err)
}

func (s *API) forwardComment(c *web.Context) error {
	sending, err := readOptionalJSON[model.Sending](c)
	if err != nil {
		return err
	}
	sent, err := s.Hub.Forward(c.Ctx, c.Caller, c.Param("id"), sending)
	return reply(c, http.StatusOK, sent, err)
}

func feedbackQueryOf(query url.Values) (q model.FeedbackQuery, err error) {
	q.Room, q.Agent = query.Get("room"), query.Get("agent")
	q.Repository, q.Review = query.Get("repository"), query.Get("review")
	seconds, err := strconv.ParseFloat(cmp.Or(query.Get("wait"), "0"), 64)
	if valid := err == nil && seconds >= 0; !valid { // NaN fails every comparison
		return q, model.BadRequest("wait must be a number of seconds")
	}
	q.Wait = time.Duration(min(seconds, model.MaxFeedbackWait.Seconds()) * float64(time.Second))
	q.Queued, err = web.Flag(query, "queued")
	return q, err
}

func (s *API) getFeedback(c *web.Context) error {
	q, err := feedbackQueryOf(c.QueryParams())
	if err != nil {
		return err
	}
	ctx, cancel := s.untilStopping(c)
	defer cancel()
	waiting, err := s.Hub.Feedback(ctx, c.Caller, q, func() error {
		v, err := s.Guard.Identify(ctx, access.VisitorOf(c).Credential)
		if v == nil && err == nil {
			return access.Unauthorized(c, "the token was revoked or has expired")
		}
		return err
	})
	if err != nil && errors.Is(ctx.Err(), context.Canceled) { // a shutdown ends the wait as its time would
		waiting, err = model.Feedback{Comments: []model.Remark{}}, nil
	}
	for i := range waiting.Comments {
		remark := &waiting.Comments[i]
		remark.URL = s.Origin + model.ReviewPath(remark.Review)
		for j := range remark.Attachments {
			remark.Attachments[j].URL = s.Origin + remark.Attachments[j].URL
		}
	}
	return reply(c, http.StatusOK, waiting, err)
}

func (s *API) confirmFeedback(c *web.Context) error {
	confirmation, err := readJSON[model.Confirmation](c)
	if err != nil {
		return err
	}
	return done(c, s.Hub.ConfirmFeedback(c.Ctx, c.Caller, confirmation))
}

func (s *API) addAgentComment(c *web.Context) error {
	if err := web.LimitBody(c, maxInlineBytes+s.MaxBody, model.ErrAttachmentsTooLarge); err != nil {
		return err
	}
	comment, err := readJSON[model.AgentComment](c)
	if err != nil {
		return err
	}
	comment.IdempotencyKey = cmp.Or(comment.IdempotencyKey, idempotencyKey(c))
	added, created, err := s.Hub.AgentComment(c.Ctx, c.Caller, comment)
	return reply(c, createdOrFound(created), added, err)
}

// getPrompt gives the open comments as text to paste into an agent, or nothing if there are none. It changes no state.
func (s *API) getPrompt(c *web.Context, review model.StoredReview) error {
	threads, err := s.Hub.ThreadsForPrompt(c.Ctx, c.Caller, review, c.QueryParam("view"))
	if err != nil {
		return err
	}
	return c.String(http.StatusOK, feedback.Text(feedback.Open(threads)))
}
