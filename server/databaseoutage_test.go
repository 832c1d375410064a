package server_test

import (
	"bufio"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/internal/testkit/servicetest"
	"github.com/quire-review/quire/server"
)

func siteOn(t *testing.T, database string) *servertest.Site {
	listener := httptest.NewUnstartedServer(nil)
	s := &servertest.Site{
		T:      t,
		Origin: "http://" + listener.Listener.Addr().String(),
		Key:    "the-owner",
		Dir:    datadir.Dir(t.TempDir()),
	}
	var err error
	s.Hub, err = s.Dir.OpenHub(
		t.Context(),
		datadir.Stores{Database: database},
		hub.Config{Driver: driver.New(driver.Native())},
	)
	s.Must(err)
	listener.Config.Handler, err = server.New(
		server.Config{Hub: s.Hub, Key: s.Key, Origin: s.Origin, Stopping: t.Context().Done()},
	)
	s.Must(err)
	listener.Start()
	t.Cleanup(func() {
		listener.Close()
		s.Must(s.Hub.Close())
	})
	return s
}

func TestAbsentDatabaseSignsNobodyOutAndStreamsOutlastIt(t *testing.T) {
	t.Parallel()
	database := servicetest.StartPostgres(t)
	s := siteOn(t, database.URL)
	reader := s.As(s.Token(model.TokenRequest{Room: "r", Role: "read"}))
	cookie := sessionOf(s, reader.Key)
	response := reader.Open("GET", "/api/v1/events", "")
	defer response.Body.Close()
	stream := bufio.NewScanner(response.Body)
	await := func(want string) {
		for stream.Scan() {
			if stream.Text() == want {
				return
			}
		}
		t.Fatalf("the stream ended before %q", want)
	}

	database.Kill()
	expectOutage(t, reader.Do("GET", "/api/v1/me", ""), "503 unavailable")
	expectOutage(t, probes["POST /mcp"].send(reader, "POST", strings.NewReplacer()), "503 unavailable")
	expectOutage(t, probes["POST /mcp"].send(s, "POST", strings.NewReplacer()), "503 unavailable")
	expectOutage(t, s.As("").Do("GET", "/", "", "Cookie", cookie), "503")
	expectOutage(t, s.As("").Do("GET", "/?key="+reader.Key, ""), "503")
	health := s.As("").Do("GET", "/healthz", "")
	if health.Status != 503 || !strings.Contains(health.Body, `"down":["database"]`) {
		t.Errorf("got %d %s", health.Status, health.Body)
	}
	expect(t, s.Do("GET", "/metrics", ""), "200")
	await(":")

	database.Restart()
	s.Publish(model.Publication{Room: "r"}, []byte(servertest.Patch))
	await("event: review.published")
	expect(t, s.As("").Do("GET", "/", "", "Cookie", cookie), "200")
}
