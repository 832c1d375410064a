package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

func (s *server) promptRoutes() []route {
	return []route{{http.MethodGet, "/api/v1/reviews/:id/prompt", model.RoleComment, s.withReview(s.getPrompt), compressed}}
}

// getPrompt gives the open comments as text to paste into an agent, or nothing if there are none. It changes no state.
func (s *server) getPrompt(c echo.Context, review store.Review) error {
	var comments []feedback.Entry
	for cursor := new(""); cursor != nil; {
		filter := hub.ThreadFilter{View: c.QueryParam("view"), Cursor: *cursor, Limit: hub.MaxThreadsAtOnce}
		page, err := s.hub.Threads(c.Request().Context(), callerOf(c), review, filter)
		if err != nil {
			return err
		}
		comments, cursor = append(comments, feedback.Open(page.Threads)...), page.NextCursor
	}
	return c.String(http.StatusOK, feedback.Text(comments))
}
