package server

import (
	"cmp"
	"io"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

const (
	reviewsPerReply    = 50
	maxReviewsPerReply = 200
)

func (s *server) reviewRoutes() []route {
	const one = "/api/v1/reviews/:id"
	return []route{
		{http.MethodGet, "/api/v1/reviews", model.RoleRead, s.listReviews, compressed},
		{http.MethodGet, one, model.RoleRead, s.getReview, plain},
		{http.MethodGet, one + "/files", model.RoleRead, s.withArchive(s.files), compressed},
		{http.MethodGet, one + "/page", model.RoleRead, s.withArchive(s.page), compressed},
		{http.MethodGet, one + "/archive", model.RoleRead, s.getArchive, plain},
		{http.MethodGet, one + "/content", model.RoleRead, s.withArchive(s.content), plain},
		{http.MethodGet, one + "/html", model.RoleRead, s.withArchive(s.forOffline(s.downloadHTML)), plain},
		{http.MethodGet, one + "/patch", model.RoleRead, s.withArchive(s.downloadPatch), plain},
		{http.MethodPut, one + "/seen", model.RoleRead, s.setSeen, plain},
		{http.MethodDelete, one + "/seen", model.RoleRead, s.setSeen, plain},
		{http.MethodPost, one + "/purge", model.RoleOwner, s.purgeReview, plain},
		{http.MethodDelete, one, model.RoleOwner, s.deleteReview, plain},
	}
}

// review returns a review that the caller may know of and that has not been deleted. It may be purged.
func (s *server) review(c echo.Context, id string) (store.Review, error) {
	review, err := s.store.Review(c.Request().Context(), callerOf(c), id)
	if err == nil && review.Status == model.StatusDeleted {
		err = model.ErrDeleted
	}
	return review, err
}

// A storedReview is a review whose archive is open.
type storedReview struct {
	store.Review
	source driver.Source
	reader *driver.Review
	io.Closer
}

func (s *server) openArchive(c echo.Context, review store.Review) (*storedReview, error) {
	source, closer, err := s.hub.Source(c.Request().Context(), review)
	return &storedReview{review, source, s.hub.Driver.Open(source), closer}, err
}

// withArchive opens the review that the path names for the length of a request.
func (s *server) withArchive(handle func(echo.Context, *storedReview) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		review, err := s.review(c, c.Param("id"))
		if err != nil {
			return err
		}
		stored, err := s.openArchive(c, review)
		if err != nil {
			return err
		}
		defer stored.Close()
		return handle(c, stored)
	}
}

// getArchive serves a browser's many Range reads, so it reads no more of the review than where its bytes are.
func (s *server) getArchive(c echo.Context) error {
	if c.Request().URL.RawQuery != "" {
		return s.withArchive(s.archive)(c)
	}
	review, err := s.store.ReviewBlob(c.Request().Context(), callerOf(c), c.Param("id"))
	if err != nil {
		return err
	}
	source, closer, err := s.hub.Source(c.Request().Context(), review)
	if err != nil {
		return err
	}
	defer closer.Close()
	return serveRanges(c, review.ID+".quire", source)
}

func (s *server) link(review *model.Review) {
	if review != nil {
		review.URL = s.origin + model.ReviewPath(review.ID)
	}
}

func (s *server) linkAll(reviews []model.Review) {
	for i := range reviews {
		s.link(&reviews[i])
	}
}

func (s *server) getReview(c echo.Context) error {
	review, err := s.review(c, c.Param("id"))
	s.link(&review.Review)
	return reply(c, http.StatusOK, review.Review, err)
}

func (s *server) listReviews(c echo.Context) error {
	filter, err := filterOf(c.QueryParams())
	if err != nil {
		return err
	}
	if filter.Room, err = roomScope(c); err != nil {
		return err
	}
	reviews, err := s.store.Reviews(c.Request().Context(), callerOf(c), filter)
	s.linkAll(reviews.Reviews)
	return reply(c, http.StatusOK, reviews, err)
}

func filterOf(query url.Values) (store.Filter, error) {
	filter := store.Filter{Cursor: query.Get("cursor")}
	if query.Get("agent") != "" {
		filter.Agent = new(model.FitName(query.Get("agent")))
	}
	if query.Has("repository") { // may be empty: a plain patch has none
		filter.Repository = new(model.FitName(query.Get("repository")))
	}
	limit, err := number(query, "limit", maxReviewsPerReply)
	if err != nil {
		return filter, err
	}
	filter.Limit = cmp.Or(int(limit), reviewsPerReply)
	filter.Unseen, err = flag(query, "unseen")
	return filter, err
}

func (s *server) setSeen(c echo.Context) error {
	review, err := s.review(c, c.Param("id"))
	if err != nil {
		return err
	}
	return done(c, s.store.SetSeen(c.Request().Context(), callerOf(c), review.ID, c.Request().Method == http.MethodPut))
}

func (s *server) purgeReview(c echo.Context) error {
	return done(c, s.hub.Purge(c.Request().Context(), model.FitName(c.Param("id"))))
}

func (s *server) deleteReview(c echo.Context) error {
	return done(c, s.hub.Delete(c.Request().Context(), model.FitName(c.Param("id"))))
}
