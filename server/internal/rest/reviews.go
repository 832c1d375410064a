package rest

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

const (
	reviewsPerReply    = 50
	maxReviewsPerReply = 200
)

func (s *handlers) reviewRoutes() []web.Route {
	const one = "/api/v1/reviews/:id"
	return []web.Route{
		web.Get("/api/v1/reviews", model.RoleRead, s.listReviews).With(web.Compressed),
		web.Get(one, model.RoleRead, s.getReview),
		web.Get(one+"/files", model.RoleRead, s.WithArchive(s.files)).With(web.Compressed),
		web.Get(one+"/page", model.RoleRead, s.WithArchive(s.page)).With(web.Compressed),
		web.Get(one+"/archive", model.RoleRead, s.getArchive),
		web.Get(one+"/content", model.RoleRead, s.WithArchive(s.content)),
		web.Get(one+"/html", model.RoleRead, s.WithArchive(s.forOffline(s.downloadHTML))),
		web.Get(one+"/patch", model.RoleRead, s.WithArchive(s.downloadPatch)),
		web.Get(views.OfflineViewerPath, model.RoleRead, s.downloadViewer),
		web.Put(one+"/seen", model.RoleRead, s.setSeen),
		web.Delete(one+"/seen", model.RoleRead, s.setSeen),
		web.Post(one+"/purge", model.RoleOwner, s.purgeReview),
		web.Delete(one, model.RoleOwner, s.deleteReview),
	}
}

// getArchive serves a browser's many Range reads, so it reads no more of the review than where its bytes are.
func (s *handlers) getArchive(c echo.Context) error {
	if c.Request().URL.RawQuery != "" {
		return s.WithArchive(s.archive)(c)
	}
	source, closer, err := s.hub.SourceByID(c.Request().Context(), access.CallerOf(c), c.Param("id"))
	if err != nil {
		return err
	}
	defer closer.Close()
	return serveRanges(c, c.Param("id")+".quire", source)
}

func (s *handlers) link(review *model.Review) {
	if review != nil {
		review.URL = s.origin + model.ReviewPath(review.ID)
	}
}

func (s *handlers) linkAll(reviews []model.Review) {
	for i := range reviews {
		s.link(&reviews[i])
	}
}

func (s *handlers) getReview(c echo.Context) error {
	review, err := s.FindReview(c, c.Param("id"))
	s.link(&review.Review)
	return reply(c, http.StatusOK, review.Review, err)
}

func (s *handlers) listReviews(c echo.Context) error {
	filter, err := filterOf(c.QueryParams())
	if err != nil {
		return err
	}
	if filter.Room, err = roomScope(c); err != nil {
		return err
	}
	reviews, err := s.hub.Reviews(c.Request().Context(), access.CallerOf(c), filter)
	s.linkAll(reviews.Reviews)
	return reply(c, http.StatusOK, reviews, err)
}

func filterOf(query url.Values) (model.ReviewFilter, error) {
	filter := model.ReviewFilter{Cursor: query.Get("cursor")}
	if query.Get("agent") != "" {
		filter.Agent = new(model.FitName(query.Get("agent")))
	}
	if query.Has("repository") { // may be empty: a plain patch has none
		filter.Repository = new(model.FitName(query.Get("repository")))
	}
	limit, err := web.Number(query, "limit", maxReviewsPerReply)
	if err != nil {
		return filter, err
	}
	filter.Limit = cmp.Or(int(limit), reviewsPerReply)
	filter.Unseen, err = web.Flag(query, "unseen")
	return filter, err
}

func (s *handlers) setSeen(c echo.Context) error {
	review, err := s.FindReview(c, c.Param("id"))
	if err != nil {
		return err
	}
	return done(c, s.hub.SetSeen(c.Request().Context(), access.CallerOf(c), review, c.Request().Method == http.MethodPut))
}

func (s *handlers) purgeReview(c echo.Context) error {
	return done(c, s.hub.Purge(c.Request().Context(), access.CallerOf(c), c.Param("id")))
}

func (s *handlers) deleteReview(c echo.Context) error {
	return done(c, s.hub.Delete(c.Request().Context(), access.CallerOf(c), c.Param("id")))
}
