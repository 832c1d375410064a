package rest

import (
	"net/http"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) listCommits(c *web.Context, review model.StoredReview) error {
	list, err := s.Hub.Commits(c.Ctx, review)
	return reply(c, http.StatusOK, list, err)
}

// queriedCommit returns the commit of a review that the query names, or else that review.
func (s *API) queriedCommit(c *web.Context, review model.StoredReview) (model.StoredReview, error) {
	query := c.QueryParams()
	switch {
	case !query.Has("commit"):
		return review, nil
	case query.Has("since"):
		return review, model.BadRequest("give either commit or since, not both")
	}
	return s.Hub.Commit(c.Ctx, review, query.Get("commit"))
}
