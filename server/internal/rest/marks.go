package rest

import (
	"net/http"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

type markList struct {
	Marks []model.Mark `json:"marks"`
}

func (s *API) listMarks(c *web.Context, review model.StoredReview) error {
	marks, err := s.Hub.Marks(c.Ctx, c.Caller, review)
	return reply(c, http.StatusOK, markList{marks}, err)
}

func (s *API) setMarks(c *web.Context, review model.StoredReview) error {
	list, err := readJSON[markList](c)
	if err != nil {
		return err
	}
	viewed := c.Request().Method == http.MethodPut
	return done(c, s.Hub.SetViewed(c.Ctx, c.Caller, review, list.Marks, viewed))
}
