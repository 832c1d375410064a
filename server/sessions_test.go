package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// A cookieHolder makes requests as a browser does.
type cookieHolder struct {
	site   *servertest.Site
	cookie string
}

func (b *cookieHolder) do(method, path, body string) servertest.Reply {
	b.site.T.Helper()
	reply := b.site.As("").Do(method, path, body, "Cookie", b.cookie, "Sec-Fetch-Site", "same-origin")
	if set := reply.Header.Get("Set-Cookie"); set != "" {
		b.cookie, _, _ = strings.Cut(set, ";")
	}
	return reply
}

func (b *cookieHolder) get(path string) servertest.Reply { return b.do(http.MethodGet, path, "") }

func (b *cookieHolder) openLinkTo(room string, role model.Role) model.Token {
	b.site.T.Helper()
	token, err := b.site.Store.CreateToken(b.site.T.Context(), model.TokenRequest{Room: room, Role: role})
	b.site.Must(err)
	b.get(model.RoomPath(room) + "?key=" + token.Secret)
	return token
}

func TestABrowserKeepsALinkToEachRoom(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	first, second := s.PublishTurn("team/one", "ada", ""), s.PublishTurn("two", "ada", "")
	closed := s.PublishTurn("three", "ada", "")
	browser := &cookieHolder{site: s}
	token := browser.openLinkTo("team/one", model.RoleComment)
	browser.openLinkTo("two", model.RoleRead)

	api := "/api/v1/reviews/"
	file := decode[model.Attachment](t, browser.do(http.MethodPost, api+first+"/attachments?name=n", "x").Body)
	comment := decode[model.Comment](t, browser.do(http.MethodPost, api+first+"/comments", `{"body":"b"}`).Body)
	for _, path := range []string{
		"/r/team/one", "/r/two", "/reviews/" + first, "/reviews/" + second, api + first + "/archive", file.URL,
	} {
		expect(t, browser.get(path), "200")
	}
	expect(t, browser.do(http.MethodHead, "/api/v1/events?review="+first, ""), "200")
	expect(t, browser.do(http.MethodHead, "/api/v1/events?room=team/one", ""), "200")
	expect(t, browser.do(http.MethodPost, "/seen?room=team/one&newest="+first, ""), "303")
	expect(t, browser.do(http.MethodDelete, "/api/v1/comments/"+comment.ID, ""), "204")
	if home := browser.get("/").Body; !strings.Contains(home, `"/r/team/one"`) || strings.Contains(home, "three") {
		t.Errorf("the home page must list just the two rooms: %s", home)
	}

	// No link lends its role to another room.
	expect(t, browser.do(http.MethodPost, api+second+"/comments?room=team/one", `{"body":"b"}`), "403 forbidden")
	expect(t, browser.get(api+closed), "404 not_found")

	s.Must(s.Store.RevokeToken(t.Context(), token.ID))
	expect(t, browser.get("/r/two"), "200")
	expect(t, browser.get("/r/team/one?key="+token.Secret), "401")
	if got := browser.get(api + first); got.Status != 401 || !strings.Contains(got.Body, "your access has ended") {
		t.Errorf("a revoked link got %d %s", got.Status, got.Body)
	}

	before := browser.cookie
	browser.do(http.MethodPost, "/sign-out", "")
	browser.cookie = before
	if got := browser.get(api + second); got.Status != 401 || strings.Contains(got.Body, "bearer") {
		t.Errorf("after signing out, got %d %s", got.Status, got.Body)
	}
}

func TestTheLatestLinkToARoomCountsWhileItIsValid(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	browser := &cookieHolder{site: s}
	is := func(want string) {
		t.Helper()
		if got := decode[model.Caller](t, browser.get("/api/v1/me").Body).ID; got != want {
			t.Errorf("signed in as %q, want %q", got, want)
		}
	}
	first, second := browser.openLinkTo("r", model.RoleComment), browser.openLinkTo("r", model.RoleRead)
	is(second.ID)
	browser.get("/?key=" + first.Secret)
	is(first.ID)
	s.Must(s.Store.RevokeToken(t.Context(), first.ID))
	is(second.ID)
	for range 200 {
		second = browser.openLinkTo("r", model.RoleRead)
	}
	if is(second.ID); len(browser.cookie) > 4096 {
		t.Errorf("no browser keeps a cookie of %d bytes", len(browser.cookie))
	}
	browser.get("/?key=" + s.Key)
	browser.openLinkTo("r", model.RoleRead)
	is(model.OwnerID)
}
