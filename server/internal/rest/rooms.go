package rest

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *handlers) roomRoutes() []web.Route {
	return []web.Route{
		web.Get("/api/v1/rooms", model.RoleRead, s.listRooms).With(web.Compressed),
		web.Post("/api/v1/rooms/archive", model.RoleOwner, s.setArchived(true)),
		web.Post("/api/v1/rooms/unarchive", model.RoleOwner, s.setArchived(false)),
		web.Get("/api/v1/workspaces", model.RoleRead, inRoom(s.listWorkspaces)).With(web.Compressed),
		web.Get("/api/v1/digest", model.RoleRead, s.digest).With(web.Compressed),
		web.Get("/api/v1/events", model.RoleRead, s.events),
		web.Post("/api/v1/collect", model.RoleOwner, s.collect),
	}
}

// roomScope returns the room that the query names, or else the token's. It is empty for an owner who names none.
func roomScope(c echo.Context) (string, error) {
	return access.CallerOf(c).ChooseRoom(c.QueryParam("room"))
}

// inRoom is for a route that needs one room, which may not exist yet.
func inRoom(handle func(c echo.Context, room string) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		room, err := roomScope(c)
		if err = cmp.Or(err, model.CheckRoom(room)); err != nil {
			return err
		}
		return handle(c, room)
	}
}

func (s *handlers) listRooms(c echo.Context) error {
	rooms, err := s.hub.Rooms(c.Request().Context(), access.CallerOf(c))
	for i := range rooms {
		rooms[i].URL = s.origin + model.RoomPath(rooms[i].Name)
	}
	return reply(c, http.StatusOK, echo.Map{"rooms": rooms}, err)
}

func (s *handlers) setArchived(archived bool) echo.HandlerFunc {
	return inRoom(func(c echo.Context, room string) error {
		return done(c, s.hub.SetArchived(c.Request().Context(), access.CallerOf(c), room, archived))
	})
}

func (s *handlers) listWorkspaces(c echo.Context, room string) error {
	workspaces, err := s.hub.Workspaces(c.Request().Context(), access.CallerOf(c), room)
	for _, workspace := range workspaces {
		s.link(workspace.Latest)
	}
	return reply(c, http.StatusOK, echo.Map{"workspaces": workspaces}, err)
}

func (s *handlers) digest(c echo.Context) error {
	room, err := roomScope(c)
	if err != nil {
		return err
	}
	digest, err := s.hub.Digest(c.Request().Context(), access.CallerOf(c), room, cmp.Or(c.QueryParam("period"), "day"))
	for _, agent := range digest.Agents {
		s.linkAll(agent.Latest)
	}
	return reply(c, http.StatusOK, digest, err)
}

func (s *handlers) collect(c echo.Context) error {
	removed, err := s.hub.Collect(c.Request().Context())
	return reply(c, http.StatusOK, echo.Map{"removed_blobs": removed}, err)
}
