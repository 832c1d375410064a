package rest

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

const (
	reviewsPerReply    = 50
	maxReviewsPerReply = 200
)

// getArchive serves a browser's many Range reads, so it reads no more of the review than where its bytes are.
func (s *API) getArchive(c *web.Context) error {
	if c.Request().URL.RawQuery != "" || c.Request().Header.Get("Range") == "" {
		return s.withArchive(s.downloadArchive)(c)
	}
	source, closer, err := s.Hub.SourceByID(c.Ctx, c.Caller, c.Param("id"))
	if err != nil {
		return err
	}
	defer closer.Close()
	verify := func() error { return hub.VerifyArchive(c.Param("id"), source) }
	return serveRanges(c, c.Param("id")+".quire", source, verify)
}

func (s *API) link(review *model.Review) {
	if review != nil {
		review.URL = s.Origin + model.ReviewPath(review.ID)
	}
}

func (s *API) linkAll(reviews []model.Review) {
	for i := range reviews {
		s.link(&reviews[i])
	}
}

func (s *API) getReview(c *web.Context, review model.StoredReview) (err error) {
	s.link(&review.Review)
	if err := s.Hub.AddVerdicts(c.Ctx, c.Caller, &review.Review); err != nil {
		return err
	}
	if c.Caller.IsOwner() {
		review.ThreadCount, err = s.Hub.CountThreadsBegunIn(c.Ctx, c.Caller, review.ID)
	}
	return reply(c, http.StatusOK, review.Review, err)
}

func (s *API) listReviews(c *web.Context) error {
	filter, err := filterOf(c.QueryParams())
	if err != nil {
		return err
	}
	if filter.Room, err = c.Caller.ChooseRoom(c.QueryParam("room")); err != nil {
		return err
	}
	reviews, err := s.Hub.Reviews(c.Ctx, c.Caller, filter)
	s.linkAll(reviews.Reviews)
	for i := range reviews.Reviews {
		if err := s.Hub.AddVerdicts(c.Ctx, c.Caller, &reviews.Reviews[i]); err != nil {
			return err
		}
	}
	return reply(c, http.StatusOK, reviews, err)
}

func (s *API) listSeries(c *web.Context) error {
	open, err := s.Hub.SeriesWithOpenThreads(c.Ctx, c.Caller)
	for i := range open {
		s.link(&open[i].Latest)
	}
	return reply(c, http.StatusOK, model.SeriesList{Series: open}, err)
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

func (s *API) setSeen(c *web.Context, review model.StoredReview) error {
	return done(c, s.Hub.SetSeen(c.Ctx, c.Caller, review, c.Request().Method == http.MethodPut))
}

func (s *API) purgeReview(c *web.Context) error {
	return done(c, s.Hub.Purge(c.Ctx, c.Caller, c.Param("id")))
}

func (s *API) deleteReview(c *web.Context) error {
	return done(c, s.Hub.Delete(c.Ctx, c.Caller, c.Param("id")))
}
