package rest

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *handlers) promptRoutes() []web.Route {
	return []web.Route{web.Get("/api/v1/reviews/:id/prompt", model.RoleComment, s.WithReview(s.getPrompt)).With(web.Compressed)}
}

// getPrompt gives the open comments as text to paste into an agent, or nothing if there are none. It changes no state.
func (s *handlers) getPrompt(c echo.Context, review model.StoredReview) error {
	var comments []feedback.Entry
	for cursor := new(""); cursor != nil; {
		filter := hub.ThreadFilter{View: c.QueryParam("view"), Cursor: *cursor, Limit: hub.MaxThreadsAtOnce}
		page, err := s.hub.Threads(c.Request().Context(), access.CallerOf(c), review, filter)
		if err != nil {
			return err
		}
		comments, cursor = append(comments, feedback.Open(page.Threads)...), page.NextCursor
	}
	return c.String(http.StatusOK, feedback.Text(comments))
}
