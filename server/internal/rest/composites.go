package rest

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *handlers) compositeRoutes() []web.Route {
	const (
		all    = "/api/v1/composites"
		one    = all + "/:name"
		member = one + "/members/:member"
	)
	return []web.Route{
		web.Get(all, model.RoleRead, inRoom(s.listComposites)).With(web.Compressed),
		web.Post(all, model.RolePublish, inRoom(s.createComposite)),
		web.Get(one, model.RoleRead, inRoom(s.getComposite)).With(web.Compressed),
		web.Patch(one, model.RolePublish, inRoom(s.updateComposite)),
		web.Delete(one, model.RolePublish, inRoom(s.dissolveComposite)),
		web.Post(one+"/members", model.RolePublish, inRoom(s.addMember)),
		web.Patch(member, model.RolePublish, inRoom(s.updateMember)),
		web.Delete(member, model.RolePublish, inRoom(s.removeMember)),
	}
}

func (s *handlers) composite(c echo.Context, room, name string) (model.Composite, error) {
	composite, err := s.hub.Composite(c.Request().Context(), access.CallerOf(c), room, name)
	composite.URL = s.origin + model.CompositePath(room, name)
	for _, member := range composite.Members {
		s.link(member.Latest)
	}
	return composite, err
}

// replyComposite answers with a composite as it is after a change, unless that failed.
func (s *handlers) replyComposite(c echo.Context, status int, room, name string, err error) error {
	if err != nil {
		return err
	}
	composite, err := s.composite(c, room, name)
	return reply(c, status, composite, err)
}

func (s *handlers) listComposites(c echo.Context, room string) error {
	names, err := s.hub.CompositeNames(c.Request().Context(), access.CallerOf(c), room)
	composites := make([]model.Composite, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		composites[i], err = s.composite(c, room, names[i])
	}
	return reply(c, http.StatusOK, echo.Map{"composites": composites}, err)
}

func (s *handlers) getComposite(c echo.Context, room string) error {
	return s.replyComposite(c, http.StatusOK, room, web.PathParam(c, "name"), nil)
}

func (s *handlers) createComposite(c echo.Context, room string) error {
	change, err := readJSON[model.CompositeChange](c)
	if err == nil {
		err = s.hub.CreateComposite(c.Request().Context(), access.CallerOf(c), room, change)
	}
	return s.replyComposite(c, http.StatusCreated, room, *cmp.Or(change.Name, new("")), err)
}

func (s *handlers) updateComposite(c echo.Context, room string) error {
	name := web.PathParam(c, "name")
	change, err := readJSON[model.CompositeChange](c)
	if err == nil {
		err = s.hub.UpdateComposite(c.Request().Context(), access.CallerOf(c), room, name, change)
	}
	return s.replyComposite(c, http.StatusOK, room, *cmp.Or(change.Name, &name), err)
}

func (s *handlers) dissolveComposite(c echo.Context, room string) error {
	return done(c, s.hub.DissolveComposite(c.Request().Context(), access.CallerOf(c), room, web.PathParam(c, "name")))
}

func (s *handlers) addMember(c echo.Context, room string) error {
	name := web.PathParam(c, "name")
	change, err := readJSON[model.MemberChange](c)
	if err == nil {
		err = s.hub.AddMember(c.Request().Context(), access.CallerOf(c), room, name, change)
	}
	return s.replyComposite(c, http.StatusCreated, room, name, err)
}

func (s *handlers) updateMember(c echo.Context, room string) error {
	name := web.PathParam(c, "name")
	change, err := readJSON[model.MemberChange](c)
	if err == nil {
		err = s.hub.UpdateMember(c.Request().Context(), access.CallerOf(c), room, name, web.PathParam(c, "member"), change)
	}
	return s.replyComposite(c, http.StatusOK, room, name, err)
}

func (s *handlers) removeMember(c echo.Context, room string) error {
	name := web.PathParam(c, "name")
	err := s.hub.RemoveMember(c.Request().Context(), access.CallerOf(c), room, name, web.PathParam(c, "member"))
	return s.replyComposite(c, http.StatusOK, room, name, err)
}
