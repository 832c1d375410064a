package rest

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *handlers) commentRoutes() []web.Route {
	const inReview, one = "/api/v1/reviews/:id/comments", "/api/v1/comments/:id"
	return []web.Route{
		web.Get(inReview, model.RoleRead, s.WithReview(s.listThreads)).With(web.Compressed),
		web.Get(inReview+"/:comment", model.RoleRead, s.WithReview(s.getThread)).With(web.Compressed),
		web.Post(inReview, model.RoleComment, s.WithReview(s.addComment)),
		web.Patch(one, model.RoleComment, s.editComment),
		web.Delete(one, model.RoleComment, s.deleteComment),
		web.Put(one+"/resolved", model.RoleComment, s.setResolved),
		web.Delete(one+"/resolved", model.RoleComment, s.setResolved),
	}
}

func (s *handlers) listThreads(c echo.Context, review model.StoredReview) error {
	query := c.QueryParams()
	limit, err := web.Number(query, "limit", hub.MaxThreadsAtOnce)
	if err != nil {
		return err
	}
	filter := hub.ThreadFilter{View: query.Get("view"), Cursor: query.Get("cursor"), Limit: int(limit)}
	if query.Get("file") != "" {
		file, err := web.Position(query, "file")
		if err != nil {
			return err
		}
		filter.File = &file
	}
	threads, err := s.hub.Threads(c.Request().Context(), access.CallerOf(c), review, filter)
	return reply(c, http.StatusOK, threads, err)
}

func (s *handlers) getThread(c echo.Context, review model.StoredReview) error {
	thread, err := s.hub.Thread(c.Request().Context(), access.CallerOf(c), review, c.QueryParam("view"), c.Param("comment"))
	return reply(c, http.StatusOK, thread, err)
}

func (s *handlers) addComment(c echo.Context, review model.StoredReview) error {
	comment, err := readJSON[model.NewComment](c)
	if err != nil {
		return err
	}
	added, created, err := s.hub.AddComment(c.Request().Context(), access.CallerOf(c), review, comment, c.Request().Header.Get("Idempotency-Key"))
	return reply(c, createdOrFound(created), added, err)
}

func (s *handlers) editComment(c echo.Context) error {
	change, err := readJSON[model.CommentChange](c)
	if err != nil {
		return err
	}
	comment, err := s.hub.EditComment(c.Request().Context(), access.CallerOf(c), c.Param("id"), change)
	return reply(c, http.StatusOK, comment, err)
}

func (s *handlers) deleteComment(c echo.Context) error {
	return done(c, s.hub.DeleteComment(c.Request().Context(), access.CallerOf(c), c.Param("id")))
}

func (s *handlers) setResolved(c echo.Context) error {
	return done(c, s.hub.Resolve(c.Request().Context(), access.CallerOf(c), c.Param("id"), c.Request().Method == http.MethodPut))
}
