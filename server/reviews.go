package server

import (
	"context"
	"errors"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
)

// ErrNoReview is what Reviews returns for a review that it does not have.
var ErrNoReview = errors.New("there is no such review on this server")

// Reviews finds the archives that a server shows.
type Reviews interface {
	// Source returns the archive of a review.
	Source(ctx context.Context, id string) (driver.Source, error)
	// Latest returns the id of the newest review.
	Latest(ctx context.Context) (string, error)
}

// Single returns Reviews that holds one review.
func Single(id string, source driver.Source) Reviews { return single{id, source} }

type single struct {
	id     string
	source driver.Source
}

func (s single) Source(_ context.Context, id string) (driver.Source, error) {
	if id != s.id {
		return driver.Source{}, ErrNoReview
	}
	return s.source, nil
}

func (s single) Latest(context.Context) (string, error) { return s.id, nil }

func (s *server) source(c echo.Context) (driver.Source, error) {
	return s.reviews.Source(c.Request().Context(), c.Param("id"))
}

func reviewPath(id string) string { return "/reviews/" + url.PathEscape(id) }
