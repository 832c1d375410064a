package server_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/server"
)

func turn(s *servertest.Site, room, agent, repository string) string {
	return s.Publish(model.Publication{Room: room, Agent: agent, Repository: repository}, []byte(servertest.Patch))
}

func TestListsWorkspacesAndDigest(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	s.Store.Now = func() time.Time { return time.Now().AddDate(0, 0, -3) }
	ids := []string{turn(s, homeRoom, "ada", "web")}
	s.Store.Now = time.Now
	ids = append(ids, turn(s, homeRoom, "bob", "api"), turn(s, homeRoom, "ada", "web"), turn(s, homeRoom, "ada", "web"))
	turn(s, "elsewhere", "ada", "web")

	var paged []string
	for cursor := new(""); cursor != nil; {
		page := servertest.JSON[model.Reviews](s, 200, "GET", publishURL+"&limit=3&cursor="+*cursor, "")
		for _, review := range page.Reviews {
			paged = slices.Insert(paged, 0, review.ID)
		}
		cursor = page.NextCursor
	}
	if !slices.Equal(paged, ids) {
		t.Errorf("got %v, want %v", paged, ids)
	}

	s.Do("DELETE", "/api/v1/reviews/"+ids[3], "")
	s.Do("PUT", "/api/v1/reviews/"+ids[0]+"/seen", "")
	guest := s.As(s.Token(model.TokenRequest{Room: homeRoom, Role: "read"}))
	for caller, unseen := range map[*servertest.Site]int{s: 1, guest: 2} {
		got := servertest.JSON[struct{ Workspaces []model.Workspace }](
			caller,
			200,
			"GET",
			"/api/v1/workspaces?room="+homeRoom,
			"",
		).Workspaces
		if len(got) != 2 || got[0].Latest.ID != ids[2] || got[0].Turns != 2 || got[0].Unseen != unseen {
			t.Errorf("got %+v, want ada's first with %d unseen", got, unseen)
		}
	}
	for period, want := range map[string]int{"day": 1, "week": 2} {
		got := servertest.JSON[model.Digest](guest, 200, "GET", "/api/v1/digest?period="+period, "").Agents[0]
		if got.Agent != "ada" || got.Turns != want || len(got.Latest) != want || got.Additions != int64(want) {
			t.Errorf("%s: got %+v, want %d turns", period, got, want)
		}
	}
}

func TestComposites(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	turn(s, homeRoom, "ada", "web")
	turn(s, homeRoom, "ada", "docs")
	turn(s, "backend", "bob", "api")
	const room, one = "?room=" + homeRoom, "/api/v1/composites/sign%2Fin"
	expect(t, s.Do("POST", "/api/v1/composites"+room, `{"name":"sign/in"}`), "201")
	expect(t, s.Do("POST", "/api/v1/composites"+room, `{"name":"sign/in"}`), "409 name_taken")
	for _, step := range [][2]string{
		{`{"name":"ui","agent":"ada"}`, "400 bad_request"},
		{`{"name":"ui","agent":"ada","repository":"web"}`, "201"},
		{`{"name":"ui","agent":"ada","repository":"docs"}`, "409 name_taken"},
		{`{"name":"again","agent":"ada","repository":"web"}`, "409 already_member"},
		{`{"name":"nested","agent":"sign/in"}`, "404 not_found"},
		{`{"name":"service","agent":"bob","room":"backend"}`, "201"},
	} {
		expect(t, s.Do("POST", one+"/members"+room, step[0]), step[1])
	}
	got := servertest.JSON[model.Composite](s, 200, "PATCH", one+"/members/ui"+room, `{"purpose":"the form"}`)
	if len(got.Members) != 2 || got.Members[1].Purpose != "the form" || got.Members[0].Unseen != 1 ||
		got.Members[0].Latest.Repository != "api" {
		t.Errorf("got %+v", got)
	}

	agent := s.As(s.Token(model.TokenRequest{Room: homeRoom, Role: "publish"}))
	if body := agent.Do("GET", one, "").Body; strings.Contains(body, "backend") || !strings.Contains(body, "the form") {
		t.Errorf("a token sees %s", body)
	}
	expect(t, agent.Do("DELETE", one, ""), "403 forbidden")
	expect(t, s.Do("DELETE", one+"/members/service"+room, ""), "200")
	expect(t, agent.Do("POST", one+"/members", `{"name":"service","agent":"bob","room":"backend"}`), "404 not_found")
	expect(t, agent.Do("DELETE", one, ""), "204")
	if expect(t, s.Do("GET", one+room, ""), "404 not_found"); len(listed(s, "")) != 2 {
		t.Error("dissolving changed the members' reviews")
	}
}

// nextEvent returns the id and type of the next event, or "end".
func nextEvent(stream *bufio.Reader) (id, kind string) {
	for {
		line, err := stream.ReadString('\n')
		if err != nil {
			return id, "end"
		}
		_, _ = fmt.Sscanf(line, "id: %s", &id)
		if _, err := fmt.Sscanf(line, "event: %s", &kind); err == nil {
			return id, kind
		}
	}
}

func TestEventsResumeAndEndWithTheirToken(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	token := servertest.JSON[model.Token](s, 201, "POST", "/api/v1/tokens", `{"room":"team/home","role":"read"}`)
	listen := func(headers ...string) (*bufio.Reader, io.Closer) {
		response := s.As(token.Secret).Open("GET", "/api/v1/events", "", headers...)
		return bufio.NewReader(response.Body), response.Body
	}
	stream, connection := listen()
	otherProcess := servertest.Start(t, servertest.Options{Dir: s.Dir})
	otherProcess.Do("DELETE", "/api/v1/reviews/"+turn(otherProcess, "elsewhere", "ada", ""), "")
	review := turn(otherProcess, homeRoom, "ada", "")
	id, kind := nextEvent(stream)
	if data, _ := stream.ReadString('\n'); kind != model.EventPublished || !strings.Contains(data, review) {
		t.Fatalf("got %s %s", kind, data)
	}
	s.Must(connection.Close())

	s.Do("POST", "/api/v1/reviews/"+review+"/purge", "")
	stream, connection = listen("Last-Event-ID", id)
	defer connection.Close()
	for _, want := range []string{model.EventPurged, "access.ended", "end"} {
		if _, kind := nextEvent(stream); kind != want {
			t.Fatalf("got %s, want %s", kind, want)
		}
		s.Do("DELETE", "/api/v1/tokens/"+token.ID, "")
	}
}

func TestGuestLinkBehindATLSProxy(t *testing.T) {
	t.Parallel()
	const public = "https://quire.example"
	s := servertest.Start(t, servertest.Options{Server: server.Config{PublicURL: public}})
	token := servertest.JSON[model.Token](s, 201, "POST", "/api/v1/tokens", `{"room":"team/home","role":"comment"}`)
	review, guest := turn(s, homeRoom, "ada", ""), s.As("")
	link, isPublic := strings.CutPrefix(token.URL, public)
	cookie, err := http.ParseSetCookie(guest.Do("GET", link, "", "Host", "quire.example").Header.Get("Set-Cookie"))
	if !isPublic || err != nil || !cookie.Secure {
		t.Fatalf("link %s gave cookie %v, %v", token.URL, cookie, err)
	}
	mark := func(headers ...string) servertest.Reply {
		return guest.Do(
			"PUT",
			"/api/v1/reviews/"+review+"/seen",
			"",
			append(headers, "Cookie", cookie.Name+"="+cookie.Value)...)
	}
	expect(t, mark("Host", "quire.example", "Origin", public), "204")
	expect(t, mark("Origin", public), "204")
	expect(t, mark("Host", "quire.example", "Origin", "http://quire.example"), "403 wrong_origin")
	s.Do("DELETE", "/api/v1/tokens/"+token.ID, "")
	expect(t, mark(), "401 unauthorized")
}
