package server

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
)

func (s *server) compositeRoutes() []route {
	const (
		all    = "/api/v1/composites"
		one    = all + "/:name"
		member = one + "/members/:member"
	)
	return []route{
		{http.MethodGet, all, model.RoleRead, inRoom(s.listComposites), compressed},
		{http.MethodPost, all, model.RolePublish, inRoom(s.createComposite), plain},
		{http.MethodGet, one, model.RoleRead, inRoom(s.getComposite), compressed},
		{http.MethodPatch, one, model.RolePublish, inRoom(s.updateComposite), plain},
		{http.MethodDelete, one, model.RolePublish, inRoom(s.dissolveComposite), plain},
		{http.MethodPost, one + "/members", model.RolePublish, inRoom(s.addMember), plain},
		{http.MethodPatch, member, model.RolePublish, inRoom(s.updateMember), plain},
		{http.MethodDelete, member, model.RolePublish, inRoom(s.removeMember), plain},
	}
}

func (s *server) composite(c echo.Context, room, name string) (model.Composite, error) {
	composite, err := s.store.Composite(c.Request().Context(), callerOf(c), room, name)
	composite.URL = s.origin + model.CompositePath(room, name)
	for _, member := range composite.Members {
		s.link(member.Latest)
	}
	return composite, err
}

// replyComposite answers with a composite as it is after a change, unless that failed.
func (s *server) replyComposite(c echo.Context, status int, room, name string, err error) error {
	if err != nil {
		return err
	}
	composite, err := s.composite(c, room, name)
	return reply(c, status, composite, err)
}

func (s *server) listComposites(c echo.Context, room string) error {
	names, err := s.store.CompositeNames(c.Request().Context(), room)
	composites := make([]model.Composite, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		composites[i], err = s.composite(c, room, names[i])
	}
	return reply(c, http.StatusOK, echo.Map{"composites": composites}, err)
}

func (s *server) getComposite(c echo.Context, room string) error {
	return s.replyComposite(c, http.StatusOK, room, pathParam(c, "name"), nil)
}

func (s *server) createComposite(c echo.Context, room string) error {
	change, err := readJSON[model.CompositeChange](c)
	if err == nil {
		err = s.store.CreateComposite(c.Request().Context(), room, change)
	}
	return s.replyComposite(c, http.StatusCreated, room, *cmp.Or(change.Name, new("")), err)
}

func (s *server) updateComposite(c echo.Context, room string) error {
	name := pathParam(c, "name")
	change, err := readJSON[model.CompositeChange](c)
	if err == nil {
		err = s.store.UpdateComposite(c.Request().Context(), callerOf(c), room, name, change)
	}
	return s.replyComposite(c, http.StatusOK, room, *cmp.Or(change.Name, &name), err)
}

func (s *server) dissolveComposite(c echo.Context, room string) error {
	return done(c, s.store.DissolveComposite(c.Request().Context(), callerOf(c), room, pathParam(c, "name")))
}

func (s *server) addMember(c echo.Context, room string) error {
	name := pathParam(c, "name")
	change, err := readJSON[model.MemberChange](c)
	if err == nil {
		err = s.store.AddMember(c.Request().Context(), callerOf(c), room, name, change)
	}
	return s.replyComposite(c, http.StatusCreated, room, name, err)
}

func (s *server) updateMember(c echo.Context, room string) error {
	name := pathParam(c, "name")
	change, err := readJSON[model.MemberChange](c)
	if err == nil {
		err = s.store.UpdateMember(c.Request().Context(), callerOf(c), room, name, pathParam(c, "member"), change)
	}
	return s.replyComposite(c, http.StatusOK, room, name, err)
}

func (s *server) removeMember(c echo.Context, room string) error {
	name := pathParam(c, "name")
	err := s.store.RemoveMember(c.Request().Context(), callerOf(c), room, name, pathParam(c, "member"))
	return s.replyComposite(c, http.StatusOK, room, name, err)
}
