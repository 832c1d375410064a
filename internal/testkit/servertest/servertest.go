// Package servertest runs a real server on a temporary data folder, for tests.
package servertest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server"
)

// Patch is a small change to one file.
const Patch = "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-2\n+two\n"

// Options changes the defaults. The engine is the native one unless Hub.Driver is set.
type Options struct {
	Hub    hub.Config
	Server server.Config
	// Dir is the data folder; empty means a new one.
	Dir datadir.Dir
	// Wrap puts a handler before the server's.
	Wrap func(http.Handler) http.Handler
}

// Site is a running server, and a client of it that sends Key.
type Site struct {
	T       testing.TB
	Origin  string
	Key     string
	Dir     datadir.Dir
	Stores  datadir.Stores
	Hub     *hub.Hub
	Handler http.Handler
}

// Start serves until the test ends.
func Start(t testing.TB, options Options) *Site {
	t.Helper()
	listener := httptest.NewUnstartedServer(nil)
	s := &Site{T: t, Origin: "http://" + listener.Listener.Addr().String(), Dir: cmp.Or(options.Dir, datadir.Dir(t.TempDir()))}
	if options.Hub.Driver == nil {
		options.Hub.Driver = driver.New(driver.Native())
	}
	var err error
	s.Key, err = s.Dir.Key()
	s.Must(err)
	s.Stores = storesOf(t, s.Dir)
	s.Hub, err = s.Dir.OpenHubOn(t.Context(), s.Stores, options.Hub)
	s.Must(err)
	config := options.Server
	config.Hub, config.Key, config.Origin, config.Stopping = s.Hub, s.Key, s.Origin, t.Context().Done()
	s.Handler, err = server.New(config)
	s.Must(err)
	if listener.Config.Handler = s.Handler; options.Wrap != nil {
		listener.Config.Handler = options.Wrap(s.Handler)
	}
	listener.Start()
	t.Cleanup(func() {
		listener.Close()
		s.Must(s.Hub.Close())
	})
	return s
}

// Must fails the test on an error.
func (s *Site) Must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

// As returns a client that sends another key, or none.
func (s *Site) As(key string) *Site {
	other := *s
	other.Key = key
	return &other
}

// Token makes a token and returns its secret.
func (s *Site) Token(request model.TokenRequest) string {
	s.T.Helper()
	token, err := s.Hub.Store.CreateToken(s.T.Context(), request)
	s.Must(err)
	return token.Secret
}

// Publish stores a patch or an archive, and returns the review's id.
func (s *Site) Publish(p model.Publication, body []byte) string {
	s.T.Helper()
	s.Must(hub.Check(model.Owner, &p))
	outcome, err := s.Hub.Publish(s.T.Context(), p, bytes.NewReader(body))
	s.Must(err)
	return outcome.Review.ID
}

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Open sends a request, with headers as names and values in turn, and follows no redirect.
func (s *Site) Open(method, path, body string, headers ...string) *http.Response {
	s.T.Helper()
	request, err := http.NewRequestWithContext(s.T.Context(), method, s.Origin+path, strings.NewReader(body))
	s.Must(err)
	if s.Key != "" {
		request.Header.Set("Authorization", "Bearer "+s.Key)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	s.Must(err)
	return response
}

// Do is Open that reads the whole response.
func (s *Site) Do(method, path, body string, headers ...string) Reply {
	s.T.Helper()
	response := s.Open(method, path, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.Must(err)
	return Reply{response.StatusCode, response.Header, string(text)}
}

// JSON sends a request, requires a status, and decodes the reply.
func JSON[T any](s *Site, status int, method, path, body string, headers ...string) (value T) {
	s.T.Helper()
	reply := s.Do(method, path, body, headers...)
	if reply.Status != status {
		s.T.Fatalf("%s %s: got %d %s, want %d", method, path, reply.Status, reply.Body, status)
	}
	s.Must(json.Unmarshal([]byte(reply.Body), &value))
	return value
}
