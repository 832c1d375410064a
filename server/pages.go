package server

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/views"
)

func (s *server) pageRoutes() []route {
	return []route{
		{http.MethodGet, "/", model.RoleRead, s.homePage, document},
		{http.MethodGet, "/r/*", model.RoleRead, s.roomPage, document},
		{http.MethodGet, "/reviews/:id", model.RoleRead, s.reviewPage, document},
		{http.MethodGet, "/reviews/:id/overview", model.RoleRead, s.withArchive(s.overviewPage), document},
		{http.MethodGet, views.OfflineViewerPath, model.RoleRead, s.downloadViewer, plain},
		{http.MethodPost, "/reviews/:id/seen", model.RoleRead, s.submitSeen, plain},
		{http.MethodPost, "/seen", model.RoleRead, s.submitAllSeen, plain},
		{http.MethodGet, "/reviews/:id/purge", model.RoleOwner, s.confirmPage(purging), document},
		{http.MethodPost, "/reviews/:id/purge", model.RoleOwner, s.submitPurge, plain},
		{http.MethodGet, "/reviews/:id/delete", model.RoleOwner, s.confirmPage(deleting), document},
		{http.MethodPost, "/reviews/:id/delete", model.RoleOwner, s.submitDelete, plain},
		{http.MethodPost, "/archive", model.RoleOwner, s.submitArchived(true), plain},
		{http.MethodPost, "/unarchive", model.RoleOwner, s.submitArchived(false), plain},
		{http.MethodPost, "/sign-out", anyone, s.submitSignOut, plain},
		{http.MethodGet, "/signed-out", anyone, s.signedOutPage, plain},
	}
}

func (s *server) roomPage(c echo.Context) error {
	room, err := s.store.Room(c.Request().Context(), callerOf(c), strings.TrimSuffix(pathParam(c, "*"), "/"))
	if err != nil {
		return err
	}
	at := addressIn(room.Name, c.QueryParams())
	if at.tab != "" && at.tab != activityTab && at.tab != workspaceTab {
		return model.BadRequest("tab must be activity or workspace")
	}
	shell, err := s.shell(c, at)
	if err != nil {
		return err
	}
	shell.Room = new(roomOf(room))
	if callerOf(c).Role == model.RoleOwner {
		shell.Room.Toggle = at.action(map[bool]string{false: "/archive", true: "/unarchive"}[room.Archived])
	}
	if room.Archived {
		shell.Publish = ""
	}
	if at.tab == workspaceTab {
		return s.workspacePage(c, shell, at)
	}
	return s.activityPage(c, shell, at)
}

// shell must be read before the page's data, so that no event falls between the two.
func (s *server) shell(c echo.Context, at address) (*views.Shell, error) {
	caller, watched := callerOf(c), at.room
	if watched == "" || at.composite != "" { // the owner's composite may span rooms
		watched = caller.Room
	}
	last, err := s.store.LastEvent(c.Request().Context(), watched)
	shell := &views.Shell{
		Assets: s.assets, Visitor: "Signed in as the owner",
		Events: "/api/v1/events?" + url.Values{"room": {watched}, "after": {strconv.FormatInt(last, 10)}}.Encode(),
	}
	if caller.Role != model.RoleOwner {
		shell.Visitor = "Signed in as " + cmp.Or(caller.Name, "a guest") + ", who may " + string(caller.Role)
	}
	if caller.Role.Includes(model.RolePublish) {
		shell.Publish = "quire push --room " + shellWord(cmp.Or(at.room, caller.Room, "my-project")) + ` --summary "What changed"`
	}
	return shell, err
}

// shellWord quotes text for a command that the reader may paste.
func shellWord(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789-_./") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func roomOf(room model.Room) views.Room {
	return views.Room{
		Name: room.Name, Archived: room.Archived, ActiveAt: room.ActiveAt,
		Link: address{room: room.Name}.String(), WorkspaceLink: address{room: room.Name, tab: workspaceTab}.String(),
	}
}
