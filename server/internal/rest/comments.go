package rest

import (
	"net/http"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) listThreads(c *web.Context, review model.StoredReview) error {
	query := c.QueryParams()
	limit, err := web.Number(query, "limit", hub.MaxThreadsAtOnce)
	if err != nil {
		return err
	}
	filter := hub.ThreadFilter{View: query.Get("view"), Cursor: query.Get("cursor"), Limit: int(limit)}
	if query.Get("file") != "" {
		file, err := web.Index(query, "file")
		if err != nil {
			return err
		}
		filter.File = &file
	}
	threads, err := s.Hub.Threads(c.Ctx, c.Caller, review, filter)
	return reply(c, http.StatusOK, threads, err)
}

func (s *API) getThread(c *web.Context, review model.StoredReview) error {
	thread, err := s.Hub.Thread(c.Ctx, c.Caller, review, c.QueryParam("view"), c.Param("comment"))
	return reply(c, http.StatusOK, thread, err)
}

func (s *API) addComment(c *web.Context, review model.StoredReview) error {
	comment, err := readJSON[model.NewComment](c)
	if err != nil {
		return err
	}
	added, created, err := s.Hub.AddComment(c.Ctx, c.Caller, review, comment, idempotencyKey(c))
	return reply(c, createdOrFound(created), added, err)
}

func (s *API) editComment(c *web.Context) error {
	change, err := readJSON[model.CommentChange](c)
	if err != nil {
		return err
	}
	comment, err := s.Hub.EditComment(c.Ctx, c.Caller, c.Param("id"), change)
	return reply(c, http.StatusOK, comment, err)
}

func (s *API) deleteComment(c *web.Context) error {
	return done(c, s.Hub.DeleteComment(c.Ctx, c.Caller, c.Param("id")))
}

func (s *API) declineComment(c *web.Context) error {
	declining, err := readOptionalJSON[model.Declining](c)
	if err != nil {
		return err
	}
	return done(c, s.Hub.Decline(c.Ctx, c.Caller, c.Param("id"), declining.Version))
}

func (s *API) setResolved(c *web.Context) error {
	return done(c, s.Hub.Resolve(c.Ctx, c.Caller, c.Param("id"), c.Request().Method == http.MethodPut))
}
