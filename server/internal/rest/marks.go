package rest

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

const (
	maxMarkedPathBytes = 16 << 10
	maxMarkKeyBytes    = 128
	maxMarksAtOnce     = 5000
)

type markList struct {
	Marks []store.Mark `json:"marks"`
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
	marks, err := s.store.Marks(c.Request().Context(), access.CallerOf(c), review)
	return reply(c, http.StatusOK, markList{marks}, err)
}

func (s *handlers) setMarks(c echo.Context) error {
	review, err := s.FindReview(c, c.Param("id"))
	if err != nil {
		return err
	}
	list, err := readJSON[markList](c)
	if err == nil {
		err = checkMarks(list.Marks)
	}
	if err != nil {
		return err
	}
	if c.Request().Method == http.MethodDelete {
		return done(c, s.store.RemoveMarks(c.Request().Context(), access.CallerOf(c), review, list.Marks))
	}
	return done(c, s.store.AddMarks(c.Request().Context(), access.CallerOf(c), review.ID, list.Marks))
}

func checkMarks(marks []store.Mark) error {
	if len(marks) == 0 || len(marks) > maxMarksAtOnce {
		return model.BadRequest("marks must list from 1 to 5,000 marks")
	}
	for _, mark := range marks {
		if err := checkMark(mark); err != nil {
			return err
		}
	}
	return nil
}

func checkMark(mark store.Mark) error {
	key := mark.Fingerprint + mark.Place
	switch {
	case mark.Path == "" || len(mark.Path) > maxMarkedPathBytes:
		return model.BadRequest("a mark needs a path of at most 16 KiB")
	case (mark.Fingerprint == "") == (mark.Place == "") || len(key) > maxMarkKeyBytes:
		return model.BadRequest("a mark needs either a fingerprint or a place, of at most 128 bytes")
	case strings.ContainsRune(mark.Path+key, 0):
		return model.BadRequest("a mark cannot hold a NUL character")
	}
	return nil
}
