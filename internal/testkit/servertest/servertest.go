// Package servertest runs a real server on a temporary data folder, for tests.
package servertest

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/internal/testkit/enginetest"
	"github.com/quire-review/quire/server"
)

// Patch is a small change to one file.
const Patch = "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-2\n+two\n"

// Options changes the defaults. The engine is enginetest.Default unless Hub.Driver is set.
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
	// Store is the hub's own, for a test that sets its clock or needs a state that no request brings about.
	Store *store.Store
}

// Start serves until the test ends.
func Start(t testing.TB, options Options) *Site {
	t.Helper()
	listener := httptest.NewUnstartedServer(nil)
	s := &Site{T: t, Origin: "http://" + listener.Listener.Addr().String()}
	s.Dir = cmp.Or(options.Dir, datadir.Dir(t.TempDir()))
	if options.Hub.Driver == nil {
		options.Hub.Driver = enginetest.Default()
	}
	var err error
	s.Key, err = s.Dir.Key()
	s.Must(err)
	s.Stores = storesOf(t, s.Dir)
	backend, err := s.Dir.OpenDatabase(t.Context(), s.Stores)
	s.Must(err)
	s.Store, err = store.Open(t.Context(), backend)
	s.Must(err)
	options.Hub, err = s.Dir.AddBlobs(t.Context(), s.Stores, options.Hub)
	s.Must(err)
	s.Hub = hub.New(s.Store, options.Hub)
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
	token, err := s.Hub.CreateToken(s.T.Context(), model.Owner, request)
	s.Must(err)
	return token.Secret
}
