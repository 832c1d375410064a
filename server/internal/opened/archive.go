// Package opened holds a review's archive open for the length of a request, and reads one of its views.
package opened

import (
	"io"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
)

// Reviews finds and opens the reviews that requests name.
type Reviews struct{ Hub *hub.Hub }

// FindReview returns a review that the caller may know of and that has not been deleted. It may be purged.
func (s Reviews) FindReview(c echo.Context, id string) (model.StoredReview, error) {
	return s.Hub.Review(c.Request().Context(), access.CallerOf(c), id)
}

// A Archive is a review whose archive is open.
type Archive struct {
	model.StoredReview
	Source driver.Source
	Reader *driver.Review
	io.Closer
}

func (s Reviews) OpenArchive(c echo.Context, review model.StoredReview) (*Archive, error) {
	source, closer, err := s.Hub.Source(c.Request().Context(), review)
	return &Archive{review, source, s.Hub.Driver.Open(source), closer}, err
}

// WithArchive opens the review that the path names for the length of a request.
func (s Reviews) WithArchive(handle func(echo.Context, *Archive) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		review, err := s.FindReview(c, c.Param("id"))
		if err != nil {
			return err
		}
		stored, err := s.OpenArchive(c, review)
		if err != nil {
			return err
		}
		defer stored.Close()
		return handle(c, stored)
	}
}

// WithReview finds the review that the path names, which may be purged.
func (s Reviews) WithReview(handle func(echo.Context, model.StoredReview) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		review, err := s.FindReview(c, c.Param("id"))
		if err != nil {
			return err
		}
		return handle(c, review)
	}
}
