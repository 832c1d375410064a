package rest

import (
	"cmp"
	"net/http"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) composite(c *web.Context, room, name string) (model.Composite, error) {
	composite, err := s.Hub.Composite(c.Ctx, c.Caller, room, name)
	composite.URL = s.Origin + model.CompositePath(room, name)
	for _, member := range composite.Members {
		s.link(member.Latest)
	}
	return composite, err
}

// replyComposite answers with a composite as it is after a change, unless that failed.
func (s *API) replyComposite(c *web.Context, status int, room, name string, err error) error {
	if err != nil {
		return err
	}
	composite, err := s.composite(c, room, name)
	return reply(c, status, composite, err)
}

func (s *API) listComposites(c *web.Context, room string) error {
	names, err := s.Hub.CompositeNames(c.Ctx, c.Caller, room)
	composites := make([]model.Composite, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		composites[i], err = s.composite(c, room, names[i])
	}
	return reply(c, http.StatusOK, map[string]any{"composites": composites}, err)
}

func (s *API) getComposite(c *web.Context, room string) error {
	return s.replyComposite(c, http.StatusOK, room, c.PathParam("name"), nil)
}

func (s *API) createComposite(c *web.Context, room string) error {
	change, err := readJSON[model.CompositeChange](c)
	if err == nil {
		err = s.Hub.CreateComposite(c.Ctx, c.Caller, room, change)
	}
	return s.replyComposite(c, http.StatusCreated, room, *cmp.Or(change.Name, new("")), err)
}

func (s *API) updateComposite(c *web.Context, room string) error {
	name := c.PathParam("name")
	change, err := readJSON[model.CompositeChange](c)
	if err == nil {
		err = s.Hub.UpdateComposite(c.Ctx, c.Caller, room, name, change)
	}
	return s.replyComposite(c, http.StatusOK, room, *cmp.Or(change.Name, &name), err)
}

func (s *API) dissolveComposite(c *web.Context, room string) error {
	return done(c, s.Hub.DissolveComposite(c.Ctx, c.Caller, room, c.PathParam("name")))
}

func (s *API) addMember(c *web.Context, room string) error {
	name := c.PathParam("name")
	change, err := readJSON[model.MemberChange](c)
	if err == nil {
		err = s.Hub.AddMember(c.Ctx, c.Caller, room, name, change)
	}
	return s.replyComposite(c, http.StatusCreated, room, name, err)
}

func (s *API) updateMember(c *web.Context, room string) error {
	name := c.PathParam("name")
	change, err := readJSON[model.MemberChange](c)
	if err == nil {
		err = s.Hub.UpdateMember(c.Ctx, c.Caller, room, name, c.PathParam("member"), change)
	}
	return s.replyComposite(c, http.StatusOK, room, name, err)
}

func (s *API) removeMember(c *web.Context, room string) error {
	name := c.PathParam("name")
	err := s.Hub.RemoveMember(c.Ctx, c.Caller, room, name, c.PathParam("member"))
	return s.replyComposite(c, http.StatusOK, room, name, err)
}
