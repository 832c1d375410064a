package client

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// script answers each request with the next status, and goes on with the last.
type script struct {
	statuses []int
	proxy    bool // its refusals are not Quire's
	requests int
}

func (s *script) RoundTrip(*http.Request) (*http.Response, error) {
	status := s.statuses[min(s.requests, len(s.statuses)-1)]
	s.requests++
	reply := httptest.NewRecorder()
	reply.Header().Set("Retry-After", "2")
	reply.WriteHeader(status)
	if !s.proxy {
		fmt.Fprint(reply, `{"error":{"code":"some_code","message":"not now"}}`)
	}
	return reply.Result(), nil
}

func TestWhichRefusalsAreTriedAgain(t *testing.T) {
	keyed := post("/x", nil)
	keyed.key = "k"
	for name, c := range map[string]struct {
		request      request
		server       script
		wantRequests int
		wantError    string
		unreachable  bool
	}{
		"too many requests":      {post("/x", nil), script{statuses: []int{429, 429, 204}}, 3, "", false},
		"an outage while read":   {get("/x"), script{statuses: []int{503, 200}}, 2, "", false},
		"an outage with a key":   {keyed, script{statuses: []int{503, 201}}, 2, "", false},
		"an outage without one":  {post("/x", nil), script{statuses: []int{503, 201}}, 1, "not now", true},
		"a refusal that stands":  {get("/x"), script{statuses: []int{403, 200}}, 1, "not now", false},
		"a proxy with no server": {get("/x"), script{statuses: []int{502}, proxy: true}, 1, "its proxy answered", true},
		"a redirect":             {get("/x"), script{statuses: []int{302}, proxy: true}, 1, "another program", false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, _ := New("https://quire.example", "token", &c.server)
				err := client.send(t.Context(), c.request)
				if (err != nil) != (c.wantError != "") || !strings.Contains(fmt.Sprint(err), c.wantError) {
					t.Errorf("got %v, want %q", err, c.wantError)
				}
				if c.server.requests != c.wantRequests || IsUnreachable(err) != c.unreachable {
					t.Errorf(
						"made %d requests, want %d; unreachable: %t",
						c.server.requests,
						c.wantRequests,
						IsUnreachable(err),
					)
				}
			})
		})
	}
}

// The clock is synctest's, so no real time passes.
func TestPatienceEndsAndRetryAfterIsKept(t *testing.T) {
	for status, patience := range map[int]time.Duration{429: busyPatience, 503: defaultPatience} {
		synctest.Test(t, func(t *testing.T) {
			server := &script{statuses: []int{status}}
			client, _ := New("https://quire.example", "token", server)
			start := time.Now()
			err := client.send(t.Context(), get("/x"))
			waited := time.Since(start)
			if StatusOf(err) != status || waited > patience || waited < patience-4*time.Second {
				t.Errorf("status %d: got %v after %v, want about %v", status, err, waited, patience)
			}
			if pauses := server.requests - 1; waited.Seconds() < float64(2*pauses) {
				t.Errorf("status %d: %d requests in %v", status, server.requests, waited)
			}
		})
	}
}

func TestNewTakesOnlyAnOriginAndAToken(t *testing.T) {
	for _, c := range []struct{ origin, token, want string }{
		{" https://quire.example:8/ ", " t\r\n", "https://quire.example:8"},
		{"quire.example", "t", ""},
		{"https://quire.example/r/shop", "t", ""},
		{"https://quire.example/?key=k", "t", ""},
		{"https://user:secret@quire.example", "t", ""},
		{"https://quire.example", "two words", ""},
	} {
		got := ""
		if client, err := New(c.origin, c.token, nil); err == nil {
			got = client.Origin()
		}
		if got != c.want {
			t.Errorf("%q with %q: got %q, want %q", c.origin, c.token, got, c.want)
		}
	}
}
