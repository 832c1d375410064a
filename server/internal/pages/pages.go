// Package pages serves browsers: the HTML pages, and the forms that make them work without scripts.
package pages

import (
	"cmp"
	"log/slog"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// Config is what the pages need.
type Config struct {
	Hub     *hub.Hub
	Guard   *access.Guard
	Assets  views.Assets
	MaxBody int64
}

type handlers struct {
	opened.Reviews
	hub     *hub.Hub
	log     *slog.Logger
	guard   *access.Guard
	assets  views.Assets
	colours *prerender.ColourCache
	maxBody int64
}

// Routes returns every page and form.
func Routes(config Config) []web.Route {
	s := &handlers{
		Reviews: opened.Reviews{Hub: config.Hub}, hub: config.Hub, log: config.Hub.Log,
		guard: config.Guard, assets: config.Assets, maxBody: config.MaxBody, colours: prerender.NewColourCache(),
	}
	return append(s.pageRoutes(), s.commentPageRoutes()...)
}

func (s *handlers) pageRoutes() []web.Route {
	return []web.Route{
		web.Get("/", model.RoleRead, s.homePage).With(web.Document),
		web.Get("/r/*", model.RoleRead, s.roomPage).With(web.Document),
		web.Get("/reviews/:id", model.RoleRead, s.reviewPage).With(web.Document),
		web.Get("/reviews/:id/overview", model.RoleRead, s.WithArchive(s.overviewPage)).With(web.Document),
		web.Get("/reviews/:id/search", model.RoleRead, s.WithArchive(s.searchPage)).With(web.Document),
		web.Post("/reviews/:id/seen", model.RoleRead, s.submitSeen),
		web.Post("/seen", model.RoleRead, s.submitAllSeen),
		web.Get("/reviews/:id/purge", model.RoleOwner, s.confirmPage(purging)).With(web.Document),
		web.Post("/reviews/:id/purge", model.RoleOwner, s.submitPurge),
		web.Get("/reviews/:id/delete", model.RoleOwner, s.confirmPage(deleting)).With(web.Document),
		web.Post("/reviews/:id/delete", model.RoleOwner, s.submitDelete),
		web.Post("/archive", model.RoleOwner, s.submitArchived(true)),
		web.Post("/unarchive", model.RoleOwner, s.submitArchived(false)),
		web.Post("/sign-out", web.Anyone, s.submitSignOut),
		web.Get("/signed-out", web.Anyone, s.signedOutPage),
	}
}

func (s *handlers) roomPage(c echo.Context) error {
	room, err := s.hub.Room(c.Request().Context(), access.CallerOf(c), strings.TrimSuffix(web.PathParam(c, "*"), "/"))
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
	if access.CallerOf(c).IsOwner() {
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
func (s *handlers) shell(c echo.Context, at address) (*views.Shell, error) {
	caller, watched := access.CallerOf(c), at.room
	if watched == "" || at.composite != "" { // the owner's composite may span rooms
		watched = caller.Room
	}
	last, err := s.hub.LastEvent(c.Request().Context(), watched)
	shell := &views.Shell{
		Assets: s.assets, Visitor: "Signed in as the owner",
		Events: "/api/v1/events?" + url.Values{"room": {watched}, "after": {strconv.FormatInt(last, 10)}}.Encode(),
	}
	if !caller.IsOwner() {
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
