package rest

import (
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *handlers) importRoutes() []web.Route {
	return []web.Route{
		web.Post("/api/v1/reviews/:id/comments/import", model.RoleComment, s.WithReview(s.importInto)).With(web.Bulky),
		web.Post("/api/v1/comments/import", model.RoleComment, s.importWhereItFits).With(web.Bulky),
	}
}

func (s *handlers) importInto(c echo.Context, review model.StoredReview) error {
	file, err := readCommentsFile(c)
	if err != nil {
		return err
	}
	return s.importComments(c, review, file)
}

func (s *handlers) importWhereItFits(c echo.Context) error {
	file, err := readCommentsFile(c)
	if err != nil {
		return err
	}
	review, err := s.hub.ReviewOf(c.Request().Context(), access.CallerOf(c), file.Review)
	if err != nil {
		return err
	}
	return s.importComments(c, review, file)
}

func (s *handlers) importComments(c echo.Context, review model.StoredReview, file carry.File) error {
	result, err := s.hub.ImportComments(c.Request().Context(), access.CallerOf(c), review, file)
	result.URL = s.origin + model.ReviewPath(review.ID)
	return reply(c, http.StatusOK, result, err)
}

func readCommentsFile(c echo.Context) (carry.File, error) {
	if err := web.LimitBody(c, carry.MaxFileBytes, web.BodyTooLarge("a comments file", carry.MaxFileBytes)); err != nil {
		return carry.File{}, err
	}
	saved, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return carry.File{}, err
	}
	return carry.ParseFile(saved)
}
