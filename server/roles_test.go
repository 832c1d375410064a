package server_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// A probe is a request that succeeds for its role in the room "team/home". In its path and body, {names} stand
// for things in that room.
type probe struct {
	role       model.Role
	path, body string
}

// probes has a request for every route, by its method and pattern.
var probes = map[string]probe{
	"GET /healthz":   {"", "/healthz", ""},
	"GET /metrics":   {"owner", "/metrics", ""},
	"GET /api/v1/me": {"read", "/api/v1/me", ""},

	"POST /api/v1/reviews":             {"publish", "/api/v1/reviews?room={room}", servertest.Patch},
	"GET /api/v1/reviews":              {"read", "/api/v1/reviews?room={room}", ""},
	"GET /api/v1/reviews/:id":          {"read", "/api/v1/reviews/{review}", ""},
	"DELETE /api/v1/reviews/:id":       {"owner", "/api/v1/reviews/{review}", ""},
	"POST /api/v1/reviews/:id/purge":   {"owner", "/api/v1/reviews/{review}/purge", ""},
	"GET /api/v1/reviews/:id/commits":  {"read", "/api/v1/reviews/{review}/commits", ""},
	"GET /api/v1/reviews/:id/files":    {"read", "/api/v1/reviews/{review}/files", ""},
	"GET /api/v1/reviews/:id/page":     {"read", "/api/v1/reviews/{review}/page?file=0", ""},
	"GET /api/v1/reviews/:id/readable": {"read", "/api/v1/reviews/{review}/readable?file=0", ""},
	"GET /api/v1/reviews/:id/search":   {"read", "/api/v1/reviews/{review}/search?q=two", ""},
	"GET /api/v1/reviews/:id/archive":  {"read", "/api/v1/reviews/{review}/archive", ""},
	"GET /api/v1/reviews/:id/content":  {"read", "/api/v1/reviews/{review}/content?file=0&side=after", ""},
	"GET /api/v1/reviews/:id/html":     {"read", "/api/v1/reviews/{review}/html", ""},
	"GET /api/v1/reviews/:id/patch":    {"read", "/api/v1/reviews/{review}/patch", ""},
	"PUT /api/v1/reviews/:id/seen":     {"read", "/api/v1/reviews/{review}/seen", ""},
	"DELETE /api/v1/reviews/:id/seen":  {"read", "/api/v1/reviews/{review}/seen", ""},

	"GET /api/v1/reviews/:id/analysis":                 {"read", "/api/v1/reviews/{review}/analysis", ""},
	"GET /api/v1/reviews/:id/outline":                  {"read", "/api/v1/reviews/{review}/outline", ""},
	"GET /api/v1/reviews/:id/dependencies":             {"read", "/api/v1/reviews/{review}/dependencies", ""},
	"GET /api/v1/reviews/:id/findings":                 {"read", "/api/v1/reviews/{review}/findings", ""},
	"GET /api/v1/reviews/:id/patterns":                 {"read", "/api/v1/reviews/{review}/patterns", ""},
	"GET /api/v1/reviews/:id/patterns/:pattern/places": {"read", "/api/v1/reviews/{repeated}/patterns/0/places", ""},
	"GET /api/v1/reviews/:id/patterns/:pattern/uses":   {"read", "/api/v1/reviews/{repeated}/patterns/0/uses", ""},

	"GET /api/v1/reviews/:id/viewed":       {"read", "/api/v1/reviews/{review}/viewed", ""},
	"POST /api/v1/reviews/:id/viewed/find": {"read", "/api/v1/reviews/{review}/viewed/find", `{"fingerprints":["f1"]}`},
	"PUT /api/v1/reviews/:id/viewed":       {"read", "/api/v1/reviews/{review}/viewed", batch(textMark)},
	"DELETE /api/v1/reviews/:id/viewed":    {"read", "/api/v1/reviews/{review}/viewed", batch(textMark)},

	"GET /api/v1/reviews/:id/comments":          {"read", "/api/v1/reviews/{review}/comments", ""},
	"GET /api/v1/reviews/:id/comments/:comment": {"read", "/api/v1/reviews/{review}/comments/{comment}", ""},
	"POST /api/v1/reviews/:id/comments":         {"comment", "/api/v1/reviews/{review}/comments", `{"body":"b"}`},
	"PATCH /api/v1/comments/:id":                {"comment", "/api/v1/comments/{comment}", `{"body":"b"}`},
	"DELETE /api/v1/comments/:id":               {"comment", "/api/v1/comments/{comment}", ""},
	"PUT /api/v1/comments/:id/resolved":         {"comment", "/api/v1/comments/{comment}/resolved", ""},
	"DELETE /api/v1/comments/:id/resolved":      {"comment", "/api/v1/comments/{comment}/resolved", ""},
	"POST /api/v1/comments/:id/forward":         {"owner", "/api/v1/comments/{comment}/forward", ""},
	"POST /api/v1/comments/:id/decline":         {"owner", "/api/v1/comments/{held}/decline", `{"version":1}`},
	"POST /api/v1/reviews/:id/feedback":         {"comment", "/api/v1/reviews/{review}/feedback", ""},
	"GET /api/v1/series":                        {"read", "/api/v1/series", ""},
	"POST /api/v1/reviews/:id/submit": {
		"comment",
		"/api/v1/reviews/{review}/submit",
		`{"verdict":"approved"}`,
	},
	"GET /reviews/:id/submit":              {"comment", "/reviews/{review}/submit", ""},
	"POST /reviews/:id/submit":             {"comment", "/reviews/{review}/submit", "verdict=approved"},
	"GET /api/v1/reviews/:id/outbox":       {"comment", "/api/v1/reviews/{review}/outbox", ""},
	"GET /api/v1/reviews/:id/prompt":       {"comment", "/api/v1/reviews/{review}/prompt", ""},
	"POST /api/v1/reviews/:id/attachments": {"comment", "/api/v1/reviews/{review}/attachments?name=n", "bytes"},
	"GET /api/v1/attachments/:id":          {"read", "/api/v1/attachments/{attachment}", ""},
	"GET /api/v1/feedback":                 {"publish", "/api/v1/feedback?room={room}&agent=first", ""},
	"POST /api/v1/feedback/confirm": {
		"publish",
		"/api/v1/feedback/confirm",
		`{"review":"{review}","receipts":[]}`,
	},
	"POST /api/v1/agent/comments": {
		"publish",
		"/api/v1/agent/comments",
		`{"room":"{room}","agent":"first","reply_to":"{comment}","body":"b"}`,
	},

	"POST /api/v1/reviews/:id/comments/import": {
		"comment",
		"/api/v1/reviews/{review}/comments/import",
		`{"quire_comments":1,"comments":[{"id":"a","body":"b"}]}`,
	},
	"POST /api/v1/comments/import": {
		"comment",
		"/api/v1/comments/import",
		`{"quire_comments":1,"review":{"id":"{review}"},"comments":[{"id":"a","body":"b"}]}`,
	},

	"POST /api/v1/uploads":                  {"publish", "/api/v1/uploads", uploadRequest("new", servertest.Patch, 1)},
	"GET /api/v1/uploads/:id":               {"publish", "/api/v1/uploads/{upload}", ""},
	"DELETE /api/v1/uploads/:id":            {"publish", "/api/v1/uploads/{upload}", ""},
	"PUT /api/v1/uploads/:id/parts/:number": {"publish", "/api/v1/uploads/{upload}/parts/0", servertest.Patch},
	"POST /api/v1/uploads/:id/complete":     {"publish", "/api/v1/uploads/{upload}/complete", ""},

	"GET /api/v1/rooms":            {"read", "/api/v1/rooms", ""},
	"POST /api/v1/rooms/archive":   {"owner", "/api/v1/rooms/archive?room={room}", ""},
	"POST /api/v1/rooms/unarchive": {"owner", "/api/v1/rooms/unarchive?room={room}", ""},
	"GET /api/v1/workspaces":       {"read", "/api/v1/workspaces?room={room}", ""},
	"GET /api/v1/digest":           {"read", "/api/v1/digest?room={room}", ""},
	"GET /api/v1/events":           {"read", "/api/v1/events?room={room}", ""},
	"POST /api/v1/collect":         {"owner", "/api/v1/collect", ""},

	"GET /api/v1/composites":       {"read", "/api/v1/composites?room={room}", ""},
	"POST /api/v1/composites":      {"publish", "/api/v1/composites?room={room}", `{"name":"new"}`},
	"GET /api/v1/composites/:name": {"read", "/api/v1/composites/feature?room={room}", ""},
	"PATCH /api/v1/composites/:name": {
		"publish",
		"/api/v1/composites/feature?room={room}",
		`{"purpose":"p"}`,
	},
	"DELETE /api/v1/composites/:name": {"publish", "/api/v1/composites/feature?room={room}", ""},
	"POST /api/v1/composites/:name/members": {
		"publish",
		"/api/v1/composites/feature/members?room={room}",
		`{"name":"two","agent":"second"}`,
	},
	"PATCH /api/v1/composites/:name/members/:member": {
		"publish",
		"/api/v1/composites/feature/members/one?room={room}",
		`{"purpose":"p"}`,
	},
	"DELETE /api/v1/composites/:name/members/:member": {
		"publish",
		"/api/v1/composites/feature/members/one?room={room}",
		"",
	},

	"POST /api/v1/tokens":       {"owner", "/api/v1/tokens", `{"room":"{room}","role":"read"}`},
	"GET /api/v1/tokens":        {"owner", "/api/v1/tokens", ""},
	"DELETE /api/v1/tokens/:id": {"owner", "/api/v1/tokens/{token}", ""},

	"POST /rooms/*": {"publish", "/rooms/{room}/messages", `{"text":"t","client_message_id":"new"}`},
	"GET /rooms/*":  {"read", "/rooms/{room}/agent-work/{attempt}?review_page=0", ""},

	"POST /mcp": {
		"read",
		"/mcp",
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_reviews","arguments":{}}}`,
	},

	"GET /":                     {"read", "/", ""},
	"GET /r/*":                  {"read", "/r/{room}?tab=workspace", ""},
	"GET /reviews/:id":          {"read", "/reviews/{review}", ""},
	"GET /reviews/:id/overview": {"read", "/reviews/{review}/overview", ""},
	"GET /reviews/:id/search":   {"read", "/reviews/{review}/search?q=two", ""},

	"GET /reviews/:id/engine/:operation": {"read", "/reviews/{review}/engine/review?module=" + engineURL(), ""},

	"POST /reviews/:id/seen":   {"read", "/reviews/{review}/seen", ""},
	"POST /seen":               {"read", "/seen?room={room}&newest={review}", ""},
	"GET /reviews/:id/pull":    {"owner", "/reviews/{review}/pull", ""},
	"POST /reviews/:id/pull":   {"owner", "/reviews/{review}/pull", ""},
	"GET /reviews/:id/purge":   {"owner", "/reviews/{review}/purge", ""},
	"POST /reviews/:id/purge":  {"owner", "/reviews/{review}/purge", ""},
	"GET /reviews/:id/delete":  {"owner", "/reviews/{review}/delete", ""},
	"POST /reviews/:id/delete": {"owner", "/reviews/{review}/delete", ""},
	"GET /offline-viewer":      {"read", "/offline-viewer", ""},
	"POST /archive":            {"owner", "/archive?room={room}", ""},
	"POST /unarchive":          {"owner", "/unarchive?room={room}", ""},
	"POST /sign-out":           {"", "/sign-out", ""},
	"GET /signed-out":          {"", "/signed-out", ""},

	"GET /reviews/:id/comments":                   {"read", "/reviews/{review}/comments", ""},
	"POST /reviews/:id/comments":                  {"comment", "/reviews/{review}/comments", "body=b"},
	"POST /reviews/:id/comments/send":             {"comment", "/reviews/{review}/comments/send", "when=now"},
	"POST /reviews/:id/comments/:comment/edit":    {"comment", "/reviews/{review}/comments/{comment}/edit", "body=b"},
	"POST /reviews/:id/comments/:comment/delete":  {"comment", "/reviews/{review}/comments/{comment}/delete", ""},
	"POST /reviews/:id/comments/:comment/resolve": {"comment", "/reviews/{review}/comments/{comment}/resolve", ""},
	"POST /reviews/:id/comments/:comment/reopen":  {"comment", "/reviews/{review}/comments/{comment}/reopen", ""},
	"POST /reviews/:id/comments/:comment/forward": {"owner", "/reviews/{review}/comments/{comment}/forward", ""},
	"POST /reviews/:id/comments/:comment/decline": {"owner", "/reviews/{review}/comments/{held}/decline", ""},
	"POST /inbox/:id/dismiss":                     {"read", "/inbox/none/dismiss", ""},
}

const homeRoom = "team/home"

func uploadRequest(key, content string, parts int) string {
	return fmt.Sprintf(
		`{"room":%q,"idempotency_key":%q,"sha256":"%x","parts":%d}`,
		homeRoom,
		key,
		sha256.Sum256([]byte(content)),
		parts,
	)
}

// furnish fills the home room, and returns what replaces the names in a probe.
func furnish(s *servertest.Site) *strings.Replacer {
	review := s.Publish(
		model.Publication{Room: homeRoom, Agent: "first", Summary: "a secret summary"},
		[]byte(servertest.Patch),
	)
	repeated := s.Publish(model.Publication{Room: homeRoom, Agent: "second"}, []byte(patchtest.Codemod(5)))
	upload := servertest.JSON[model.Upload](
		s,
		201,
		"POST",
		"/api/v1/uploads",
		uploadRequest("begun", servertest.Patch, 1),
	)
	s.Do("PUT", "/api/v1/uploads/"+upload.ID+"/parts/0", servertest.Patch)
	servertest.JSON[any](s, 201, "POST", "/api/v1/composites?room="+homeRoom, `{"name":"feature"}`)
	servertest.JSON[any](
		s,
		201,
		"POST",
		"/api/v1/composites/feature/members?room="+homeRoom,
		`{"name":"one","agent":"first"}`,
	)
	token := servertest.JSON[model.Token](s, 201, "POST", "/api/v1/tokens", `{"room":"team/home","role":"read"}`)
	message, _, err := s.Store.AddMessage(
		s.T.Context(),
		model.Publication{Room: homeRoom, Agent: "first", IdempotencyKey: "m"},
	)
	s.Must(err)
	work, err := s.Store.WorkOfMessage(s.T.Context(), homeRoom, "first", message)
	s.Must(err)
	comment, attachment := furnishComment(s, review, s)
	guest := deskAt(s, review).as(model.RoleComment, "")
	held := guest.write("a secret of a guest")
	guest.send(model.SendNow)
	return strings.NewReplacer(
		"{held}",
		held,
		"{comment}",
		comment,
		"{attachment}",
		attachment,
		"{attempt}",
		work.IdempotencyKey,
		"{room}",
		homeRoom,
		"{review}",
		review,
		"{repeated}",
		repeated,
		"{upload}",
		upload.ID,
		"{token}",
		token.ID,
	)
}

// furnishComment sends a comment with a file to the agent.
func furnishComment(s *servertest.Site, review string, author *servertest.Site) (comment, attachment string) {
	at := "/api/v1/reviews/" + review
	attachment = servertest.JSON[model.Attachment](author, 201, "POST", at+"/attachments?name=n", "a secret file").ID
	comment = servertest.JSON[model.Comment](author, 201, "POST", at+"/comments",
		`{"path":"a.txt","side":"after","line":2,"body":"a secret comment","attachments":["`+attachment+`"]}`).ID
	servertest.JSON[model.Sent](author, 200, "POST", at+"/feedback", "")
	servertest.JSON[model.Sent](s, 200, "POST", "/api/v1/comments/"+comment+"/forward", "")
	return comment, attachment
}

// send reads no body from an event stream, which has no end.
func (p probe) send(s *servertest.Site, method string, names *strings.Replacer, headers ...string) servertest.Reply {
	headers = append(headers, "Content-Type", "application/x-www-form-urlencoded")
	if p.path == "/mcp" {
		headers = append(headers, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	}
	if strings.Contains(p.path, "/events") {
		response := s.Open(method, names.Replace(p.path), "", headers...)
		defer response.Body.Close()
		return servertest.Reply{Status: response.StatusCode}
	}
	return s.Do(method, names.Replace(p.path), names.Replace(p.body), headers...)
}

func TestEveryRouteHasAProbe(t *testing.T) {
	t.Parallel()
	routes := servertest.Start(t, servertest.Options{}).Handler.(*echo.Echo).Routes()
	for _, route := range routes {
		name := route.Method + " " + route.Path
		if _, known := probes[name]; !known && route.Method != http.MethodHead &&
			!strings.HasPrefix(route.Path, "/static/") {
			t.Errorf("%s has no probe", name)
		}
	}
}

var namesHomeRoom = regexp.MustCompile(`\{(room|review|repeated|upload|comment|held|attachment)\}|` + homeRoom)

func TestEveryRouteAgainstEveryCaller(t *testing.T) {
	t.Parallel()
	for name, p := range probes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			method := strings.Fields(name)[0]
			s := servertest.Start(t, servertest.Options{})
			names := furnish(s)
			elsewhere := refusalAt(p, "403 wrong_host")
			if p.path == "/healthz" || p.path == "/metrics" {
				elsewhere = "200"
			}
			expect(t, p.send(s, method, names, "Host", "elsewhere.example"), elsewhere)
			expect(t, p.send(s, method, names, "Origin", "http://127.0.0.1:1"), refusalAt(p, "403 wrong_origin"))
			if p.role != "" {
				refuseStrangers(t, s, method, p, names)
			}
			for _, role := range []model.Role{"read", "comment", "publish", "owner"} {
				caller := s
				if role != "owner" {
					caller = s.As(s.Token(model.TokenRequest{Room: homeRoom, Role: role}))
				}
				p := p
				if role.Includes("comment") &&
					strings.Contains(p.path+p.body, "{comment}") { // only its author may change one
					own, _ := furnishComment(s, names.Replace("{review}"), caller)
					p.path = strings.ReplaceAll(p.path, "{comment}", own)
					p.body = strings.ReplaceAll(p.body, "{comment}", own)
				}
				got := p.send(caller, method, names)
				if p.role != "" && !role.Includes(p.role) {
					expect(t, got, refusalAt(p, "403 forbidden"))
					continue
				}
				// A plain patch holds no contents and is no pull request, and only a caller who is let in learns that.
				wasLetIn := strings.Contains(got.Body, "made from git") ||
					strings.Contains(got.Body, "such pull request")
				if got.Status >= 400 && !wasLetIn {
					t.Errorf("%s: got %d %.200s", role, got.Status, got.Body)
				}
				if method != http.MethodGet { // the next role needs things as they were
					s = servertest.Start(t, servertest.Options{})
					names = furnish(s)
				}
			}
		})
	}
}

// refusalAt drops the code where a reply has none that the test reads.
func refusalAt(p probe, refusal string) string {
	if top := strings.Split(p.path, "/")[1]; top != "api" && top != "rooms" && top != "mcp" && top != "healthz" &&
		top != "metrics" ||
		strings.Contains(p.path, "/events") {
		return refusal[:3]
	}
	return refusal
}

func refuseStrangers(t *testing.T, s *servertest.Site, method string, p probe, names *strings.Replacer) {
	t.Helper()
	revoked, err := s.Store.CreateToken(t.Context(), model.TokenRequest{Room: homeRoom, Role: "publish"})
	s.Must(err)
	s.Must(s.Store.RevokeToken(t.Context(), revoked.ID))
	s.Store.Now = func() time.Time { return time.Now().Add(-time.Hour) }
	expired := s.Token(
		model.TokenRequest{Room: homeRoom, Role: "publish", ExpiresAt: new(time.Now().Add(-time.Minute))},
	)
	s.Store.Now = time.Now
	for _, key := range []string{"", "wrong", revoked.Secret, expired} {
		expect(t, p.send(s.As(key), method, names), refusalAt(p, "401 unauthorized"))
	}

	neighbour := s.As(s.Token(model.TokenRequest{Room: "team", Role: "publish", Agent: "first"}))
	got := p.send(neighbour, method, names)
	if strings.Contains(got.Body, "secret") || got.Status < 400 && strings.Contains(got.Body, homeRoom) {
		t.Errorf("another room's token read %.300s", got.Body)
	}
	if !namesHomeRoom.MatchString(p.path + p.body) {
		return
	}
	absent := strings.NewReplacer(
		"{room}",
		"nowhere",
		homeRoom,
		"nowhere",
		"{review}",
		"none",
		"{upload}",
		"none",
		"{attempt}",
		"none",
		"{comment}",
		"none",
		"{attachment}",
		"none",
	)
	if want := p.send(
		neighbour,
		method,
		absent,
	); got.Status < 400 || got.Status != want.Status ||
		got.Body != want.Body {
		t.Errorf(
			"another room's token got %d %.200s, but %d %.200s for what does not exist",
			got.Status,
			got.Body,
			want.Status,
			want.Body,
		)
	}
}
