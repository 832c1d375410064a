// Package pages serves browsers: the HTML pages, and the forms that make them work without scripts.
package pages

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// Site holds what the handlers of pages need.
type Site struct {
	Hub     *hub.Hub
	Guard   *access.Guard
	Assets  views.Assets
	MaxBody int64
	Drawn   *prerender.Cache
}

// Routes returns every page and form.
func (s *Site) Routes() []web.Route {
	const read, comment, owner = model.RoleRead, model.RoleComment, model.RoleOwner
	const review, comments, one = "/reviews/:id", "/reviews/:id/comments", "/reviews/:id/comments/:comment"
	return []web.Route{
		web.Get("/", read, s.homePage).With(web.Document),
		web.Get("/r/*", read, s.roomPage).With(web.Document),
		web.Post("/seen", read, s.submitAllSeen),
		web.Post("/inbox/:id/dismiss", read, s.submitDismiss),
		web.Post("/archive", owner, s.submitArchived(true)),
		web.Post("/unarchive", owner, s.submitArchived(false)),
		web.Post("/sign-out", web.Anyone, s.submitSignOut),
		web.Get("/signed-out", web.Anyone, s.signedOutPage),

		web.Get(review, read, s.reviewPage).With(web.Document),
		web.Get(review+"/overview", read, opened.WithArchive(s.Hub, s.overviewPage)).With(web.Document),
		web.Get(review+"/search", read, opened.WithArchive(s.Hub, s.searchPage)).With(web.Document),
		web.Get(review+"/engine/:operation", read, s.relayToEngine).With(web.Compressed),
		web.Post(review+"/seen", read, opened.WithReview(s.Hub, s.submitSeen)),
		web.Get(review+purging, owner, s.confirmPage(purging)).With(web.Document),
		web.Post(review+purging, owner, s.submitPurge),
		web.Get(review+deleting, owner, s.confirmPage(deleting)).With(web.Document),
		web.Post(review+deleting, owner, s.submitDelete),
		web.Get(review+submitting, comment, s.onSubmitPage((*submitPage).show)).With(web.Document),
		web.Post(review+submitting, comment, s.onSubmitPage((*submitPage).submit)),
		web.Get(review+pullStatus, owner, opened.WithReview(s.Hub, s.pullFragment)),
		web.Post(review+pullStatus, owner, opened.WithReview(s.Hub, s.submitRefresh)),

		web.Get(comments, read, s.onCommentsPage((*commentsPage).show)).With(web.Document),
		web.Post(comments, comment, s.onCommentsPage((*commentsPage).submitComment)).With(web.Bulky),
		web.Post(comments+"/send", comment, s.onCommentsPage((*commentsPage).submitSend)),
		web.Post(one+"/edit", comment, s.onCommentsPage((*commentsPage).submitEdit)).With(web.Bulky),
		web.Post(one+"/delete", comment, s.onCommentsPage((*commentsPage).submitRemoval)),
		web.Post(one+"/resolve", comment, s.onCommentsPage(submitResolved(true))),
		web.Post(one+"/reopen", comment, s.onCommentsPage(submitResolved(false))),
		web.Post(one+"/forward", owner, s.onCommentsPage((*commentsPage).submitForward)),
		web.Post(one+"/decline", owner, s.onCommentsPage((*commentsPage).submitDecline)),
	}
}

func (s *Site) roomPage(c *web.Context) error {
	room, err := s.Hub.Room(c.Ctx, c.Caller, c.RoomInPath())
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
	toggle := "/archive"
	if room.Archived {
		toggle, shell.Publish = "/unarchive", ""
	}
	if c.Caller.IsOwner() {
		shell.Room.Toggle = at.action(toggle)
	}
	if at.tab == workspaceTab {
		return s.workspacePage(c, shell, at)
	}
	return s.activityPage(c, shell, at)
}

// shell must be read before the page's data, so that no event falls between the two.
func (s *Site) shell(c *web.Context, at address) (*views.Shell, error) {
	caller, watched := c.Caller, at.room
	if watched == "" || at.composite != "" { // the owner's composite may span rooms
		watched = caller.Room
	}
	last, err := s.Hub.LastEvent(c.Ctx, watched)
	shell := &views.Shell{
		Assets: s.Assets, Visitor: "Signed in as the owner",
		Events: "/api/v1/events?" + url.Values{"room": {watched}, "after": {strconv.FormatInt(last, 10)}}.Encode(),
	}
	if !caller.IsOwner() {
		shell.Visitor = "Signed in as " + cmp.Or(caller.Name, "a guest") + ", who may " + string(caller.Role)
	}
	if caller.Role.Includes(model.RolePublish) {
		room := cmp.Or(at.room, caller.Room, "my-project")
		shell.Publish = "quire push --room " + shellWord(room) + ` --summary "What changed"`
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
