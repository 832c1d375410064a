package server_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prometheus/common/expfmt"
	prometheus "github.com/prometheus/common/model"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/cli/serving"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/server"
)

func sessionOf(s *servertest.Site, key string) string {
	cookie, _, _ := strings.Cut(s.As("").Do("GET", "/?key="+key, "").Header.Get("Set-Cookie"), ";")
	if cookie == "" {
		s.T.Fatal("the link started no session")
	}
	return cookie
}

func TestLogNamesRequestsAndNoSecret(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	log, flush := serving.NewLog(&out, true, slog.LevelDebug)
	secrets := []string{"mistyped"}
	var id string
	t.Run("requests", func(t *testing.T) { // its end waits for the handlers
		s := servertest.Start(t, servertest.Options{Hub: hub.Config{Log: log}})
		token := servertest.JSON[model.Token](s, 201, "POST", "/api/v1/tokens", `{"room":"r","role":"read"}`)
		cookie := sessionOf(s, token.Secret)
		s.As("").Do("GET", "/api/v1/tokens", "", "Cookie", cookie)
		s.As("mistyped").Do("GET", "/reviews/"+s.Key+"?key=mistyped", "")
		s.Do("GET", "/"+s.Key+"?token="+s.Key, "")
		id, secrets = token.ID, append(secrets, s.Key, token.Secret, strings.Split(cookie, "=")[1])
	})
	flush()
	var got []string
	for line := range strings.Lines(out.String()) {
		entry := decode[map[string]any](t, line)
		if _, timed := entry["duration_ms"].(float64); timed {
			got = append(
				got,
				fmt.Sprintf("%v %v %v %v", entry["method"], entry["route"], entry["status"], entry["caller"]),
			)
		}
	}
	want := []string{
		"POST /api/v1/tokens 201 " + model.OwnerID,
		"GET / 303 " + id,
		"GET /api/v1/tokens 403 " + id,
		"GET /reviews/:id 401 ",
		"GET unknown 404 ",
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, secret := range secrets {
		if strings.Contains(out.String(), secret) {
			t.Errorf("the log holds %s:\n%s", secret, &out)
		}
	}
}

func TestMetricsParseAndHaveBoundedLabels(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{Server: server.Config{PublicMetrics: true}})
	expect(t, s.Do("POST", "/api/v1/reviews?room=r", servertest.Patch), "201")
	for i := range 3 {
		s.Do("GET", fmt.Sprint("/api/v1/reviews/stray", i), "")
		s.Do(fmt.Sprint("STRAY", i), fmt.Sprint("/stray/", i), "")
	}
	stream := s.Open("GET", "/api/v1/events", "")
	defer stream.Body.Close()
	text := s.As("").Do("GET", "/metrics", "", "Host", "10.0.0.7:7400").Body
	parser := expfmt.NewTextParser(prometheus.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	if err != nil || families["go_goroutines"] == nil || strings.Contains(strings.ToLower(text), "stray") {
		t.Fatalf("got %v for:\n%s", err, text)
	}
	for _, line := range []string{
		`quire_http_requests_total{method="GET",route="/api/v1/reviews/:id",status="404"} 3`,
		`quire_http_request_duration_seconds_count{method="other",route="unknown"} 3`,
		"quire_ingests_total 1", "quire_ingests_active 0", "quire_event_streams_active 1", "quire_http_requests_active 2",
	} {
		if !strings.Contains(text, "\n"+line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
}

func TestRateLimitBindsATokenAndItsSessions(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{Server: server.Config{RateLimit: 1}})
	token := s.Token(model.TokenRequest{Room: "r", Role: "read"})
	cookie := sessionOf(s, token)
	exhaust := func(caller *servertest.Site, headers ...string) (served int, last servertest.Reply) {
		for ; served < 50; served++ {
			if last = caller.Do("GET", "/api/v1/me", "", headers...); last.Status != http.StatusOK {
				break
			}
		}
		return served, last
	}
	served, refused := exhaust(s.As(""), "Cookie", cookie)
	if expect(t, refused, "429 rate_limited"); served < 9 || refused.Header.Get("Retry-After") != "1" {
		t.Errorf("got %d replies and then %v", served, refused.Header)
	}
	if again, _ := exhaust(s.As(token)); again >= 9 {
		t.Errorf("the token had %d requests left after its session", again)
	}
	patient, err := client.New(s.Origin, token, nil)
	s.Must(err)
	_, err = patient.Me(t.Context())
	s.Must(err)
	expect(t, s.As(s.Token(model.TokenRequest{Room: "r", Role: "read"})).Do("GET", "/api/v1/me", ""), "200")
	_, last := exhaust(s)
	expect(t, last, "200")
}

// absentBlobs is down for a number of calls.
type absentBlobs struct {
	blob.Store
	failures atomic.Int32
}

func (b *absentBlobs) Open(ctx context.Context, key string) (blob.Reader, error) {
	if b.failures.Add(-1) >= 0 {
		return nil, fmt.Errorf("private cause: %w", model.ErrUnavailable)
	}
	return b.Store.Open(ctx, key)
}

func expectOutage(t *testing.T, reply servertest.Reply, want string) {
	t.Helper()
	if expect(t, reply, want); reply.Header.Get("Retry-After") == "" || strings.Contains(reply.Body, "private cause") {
		t.Errorf("got %v %.200s", reply.Header, reply.Body)
	}
}

func TestAbsentBlobsGive503(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	id := s.Publish(model.Publication{Room: "r"}, []byte(servertest.Patch))
	blobs := &absentBlobs{Store: s.Hub.Blobs}
	s.Hub.Blobs = blobs
	blobs.failures.Store(100)
	expectOutage(t, s.Do("GET", "/api/v1/reviews/"+id+"/files", ""), "503 unavailable")
	expectOutage(t, s.Do("GET", "/reviews/"+id, ""), "503")
	call := probe{
		path: "/mcp",
		body: `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_review_files","arguments":{"review_id":"` + id + `"}}}`,
	}
	expectOutage(t, call.send(s, "POST", strings.NewReplacer()), "503 unavailable")
	health := s.As("").Do("GET", "/healthz", "")
	if expectOutage(t, health, "503 unavailable"); !strings.Contains(health.Body, `"down":["blobs"]`) {
		t.Errorf("got %s", health.Body)
	}

	blobs.failures.Store(1)
	patient, err := client.New(s.Origin, s.Key, nil)
	s.Must(err)
	archive, err := patient.Download(t.Context(), id)
	s.Must(err)
	s.Must(archive.Close())
	expect(t, s.Do("GET", "/healthz", ""), "200")
}
