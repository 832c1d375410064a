package rest

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

type markList struct {
	Marks []model.Mark `json:"marks"`
}

func (s *handlers) markRoutes() []web.Route {
	const marks = "/api/v1/reviews/:id/viewed"
	return []web.Route{
		web.Get(marks, model.RoleRead, s.listMarks).With(web.Compressed),
		web.Put(marks, model.RoleRead, s.setMarks),
		web.Delete(marks, model.RoleRead, s.setMarks),
	}
}

func (s *handlers) listMarks(c echo.Context) error {
	review, err := s.FindReview(c, c.Param("id"))
	if err != nil {
		return err
	}
	marks, err := s.hub.Marks(c.Request().Context(), access.CallerOf(c), review)
	return reply(c, http.StatusOK, markList{marks}, err)
}

func (s *handlers) setMarks(c echo.Context) error {
	review, err := s.FindReview(c, c.Param("id"))
	if err != nil {
		return err
	}
	list, err := readJSON[markList](c)
	if err != nil {
		return err
	}
	viewed := c.Request().Method == http.MethodPut
	return done(c, s.hub.SetViewed(c.Request().Context(), access.CallerOf(c), review, list.Marks, viewed))
}
