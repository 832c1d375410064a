package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

func (s *server) commentRoutes() []route {
	const inReview, one = "/api/v1/reviews/:id/comments", "/api/v1/comments/:id"
	return []route{
		{http.MethodGet, inReview, model.RoleRead, s.withReview(s.listThreads), compressed},
		{http.MethodGet, inReview + "/:comment", model.RoleRead, s.withReview(s.getThread), compressed},
		{http.MethodPost, inReview, model.RoleComment, s.withReview(s.addComment), plain},
		{http.MethodPatch, one, model.RoleComment, s.editComment, plain},
		{http.MethodDelete, one, model.RoleComment, s.deleteComment, plain},
		{http.MethodPut, one + "/resolved", model.RoleComment, s.setResolved, plain},
		{http.MethodDelete, one + "/resolved", model.RoleComment, s.setResolved, plain},
	}
}

// withReview finds the review that the path names, which may be purged.
func (s *server) withReview(handle func(echo.Context, store.Review) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		review, err := s.review(c, c.Param("id"))
		if err != nil {
			return err
		}
		return handle(c, review)
	}
}

func (s *server) listThreads(c echo.Context, review store.Review) error {
	query := c.QueryParams()
	limit, err := number(query, "limit", hub.MaxThreadsAtOnce)
	if err != nil {
		return err
	}
	filter := hub.ThreadFilter{View: query.Get("view"), Cursor: query.Get("cursor"), Limit: int(limit)}
	if query.Get("file") != "" {
		file, err := position(query, "file")
		if err != nil {
			return err
		}
		filter.File = &file
	}
	threads, err := s.hub.Threads(c.Request().Context(), callerOf(c), review, filter)
	return reply(c, http.StatusOK, threads, err)
}

func (s *server) getThread(c echo.Context, review store.Review) error {
	thread, err := s.hub.Thread(c.Request().Context(), callerOf(c), review, c.QueryParam("view"), c.Param("comment"))
	return reply(c, http.StatusOK, thread, err)
}

func (s *server) addComment(c echo.Context, review store.Review) error {
	comment, err := readJSON[model.NewComment](c)
	if err != nil {
		return err
	}
	added, created, err := s.hub.AddComment(c.Request().Context(), callerOf(c), review, comment, c.Request().Header.Get("Idempotency-Key"))
	return reply(c, createdOrFound(created), added, err)
}

func (s *server) editComment(c echo.Context) error {
	change, err := readJSON[model.CommentChange](c)
	if err != nil {
		return err
	}
	comment, err := s.hub.EditComment(c.Request().Context(), callerOf(c), c.Param("id"), change)
	return reply(c, http.StatusOK, comment, err)
}

func (s *server) deleteComment(c echo.Context) error {
	return done(c, s.hub.DeleteComment(c.Request().Context(), callerOf(c), c.Param("id")))
}

func (s *server) setResolved(c echo.Context) error {
	return done(c, s.store.Resolve(c.Request().Context(), callerOf(c), c.Param("id"), c.Request().Method == http.MethodPut))
}
