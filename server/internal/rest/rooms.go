package rest

import (
	"cmp"
	"net/http"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

// inRoom is for a route that needs one room, which may not exist yet.
func inRoom(handle func(c *web.Context, room string) error) web.Handler {
	return func(c *web.Context) error {
		room, err := c.Caller.ChooseRoom(c.QueryParam("room"))
		if err == nil {
			err = model.CheckRoom(room)
		}
		if err != nil {
			return err
		}
		return handle(c, room)
	}
}

func (s *API) listRooms(c *web.Context) error {
	rooms, err := s.Hub.Rooms(c.Ctx, c.Caller)
	for i := range rooms {
		rooms[i].URL = s.Origin + model.RoomPath(rooms[i].Name)
	}
	return reply(c, http.StatusOK, map[string]any{"rooms": rooms}, err)
}

func (s *API) setArchived(archived bool) web.Handler {
	return inRoom(func(c *web.Context, room string) error {
		return done(c, s.Hub.SetArchived(c.Ctx, c.Caller, room, archived))
	})
}

func (s *API) listWorkspaces(c *web.Context, room string) error {
	workspaces, err := s.Hub.Workspaces(c.Ctx, c.Caller, room)
	for _, workspace := range workspaces {
		s.link(workspace.Latest)
	}
	return reply(c, http.StatusOK, map[string]any{"workspaces": workspaces}, err)
}

func (s *API) digest(c *web.Context) error {
	room, err := c.Caller.ChooseRoom(c.QueryParam("room"))
	if err != nil {
		return err
	}
	digest, err := s.Hub.Digest(c.Ctx, c.Caller, room, cmp.Or(c.QueryParam("period"), "day"))
	for _, agent := range digest.Agents {
		s.linkAll(agent.Latest)
	}
	return reply(c, http.StatusOK, digest, err)
}

func (s *API) collect(c *web.Context) error {
	removed, err := s.Hub.Collect(c.Ctx)
	return reply(c, http.StatusOK, map[string]any{"removed_blobs": removed}, err)
}
