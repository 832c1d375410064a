package rest

import (
	"io"
	"net/http"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) importInto(c *web.Context, review model.StoredReview) error {
	file, err := readCommentsFile(c)
	if err != nil {
		return err
	}
	return s.importComments(c, review, file)
}

func (s *API) importWhereItFits(c *web.Context) error {
	file, err := readCommentsFile(c)
	if err != nil {
		return err
	}
	review, err := s.Hub.ReviewOf(c.Ctx, c.Caller, file.Review)
	if err != nil {
		return err
	}
	return s.importComments(c, review, file)
}

func (s *API) importComments(c *web.Context, review model.StoredReview, file carry.File) error {
	result, err := s.Hub.ImportComments(c.Ctx, c.Caller, review, file)
	result.URL = s.Origin + model.ReviewPath(review.ID)
	return reply(c, http.StatusOK, result, err)
}

func readCommentsFile(c *web.Context) (carry.File, error) {
	tooLarge := web.BodyTooLarge("a comments file", carry.MaxFileBytes)
	if err := web.LimitBody(c, carry.MaxFileBytes, tooLarge); err != nil {
		return carry.File{}, err
	}
	saved, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return carry.File{}, err
	}
	return carry.ParseFile(saved)
}
