package server

import (
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

func (s *server) importRoutes() []route {
	return []route{
		{http.MethodPost, "/api/v1/reviews/:id/comments/import", model.RoleComment, s.withReview(s.importInto), bulky},
		{http.MethodPost, "/api/v1/comments/import", model.RoleComment, s.importWhereItFits, bulky},
	}
}

func (s *server) importInto(c echo.Context, review store.Review) error {
	file, err := readCommentsFile(c)
	if err != nil {
		return err
	}
	return s.importComments(c, review, file)
}

func (s *server) importWhereItFits(c echo.Context) error {
	file, err := readCommentsFile(c)
	if err != nil {
		return err
	}
	review, err := s.hub.ReviewOf(c.Request().Context(), callerOf(c), file.Review)
	if err != nil {
		return err
	}
	return s.importComments(c, review, file)
}

func (s *server) importComments(c echo.Context, review store.Review, file carry.File) error {
	result, err := s.hub.ImportComments(c.Request().Context(), callerOf(c), review, file)
	result.URL = s.origin + model.ReviewPath(review.ID)
	return reply(c, http.StatusOK, result, err)
}

func readCommentsFile(c echo.Context) (carry.File, error) {
	if err := limitBody(c, carry.MaxFileBytes, bodyTooLarge("a comments file", carry.MaxFileBytes)); err != nil {
		return carry.File{}, err
	}
	saved, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return carry.File{}, err
	}
	return carry.ParseFile(saved)
}
