package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/patchtest"
	"github.com/quire-review/quire/server"
)

const (
	key       = "test-key"
	reviewURL = "/reviews/r1"
	apiURL    = "/api/v1/reviews/r1"
)

// site is a running server with one review.
type site struct {
	t           *testing.T
	origin      string
	archiveDown atomic.Bool
}

func serve(t *testing.T, archive []byte) *site {
	t.Helper()
	return serveAll(t, server.Single("r1", patchtest.Source(archive)))
}

func serveAll(t *testing.T, reviews server.Reviews) *site {
	t.Helper()
	listener := httptest.NewUnstartedServer(nil)
	s := &site{t: t, origin: "http://" + listener.Listener.Addr().String()}
	handler, err := server.New(server.Config{Driver: driver.New(driver.Native()), Key: key, Origin: s.origin, Reviews: reviews})
	if err != nil {
		t.Fatal(err)
	}
	listener.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.archiveDown.Load() && strings.HasSuffix(r.URL.Path, "/archive") {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		handler.ServeHTTP(w, r)
	})
	listener.Start()
	t.Cleanup(listener.Close)
	return s
}

type reply struct {
	status int
	header http.Header
	body   string
}

// get sends the key, unless headers (names and values in turn) set another Authorization. It follows no redirect.
func (s *site) get(path string, headers ...string) reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.origin+path, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+key)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return reply{response.StatusCode, response.Header, string(body)}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.200q", err, text)
	}
	return value
}

// shape describes an added file: its lines, and the padding in each.
type shape struct{ lines, padding int }

// numbered returns a patch whose added lines start with #0, #1 and so on across all files, and the number of them.
func numbered(files ...shape) (patch []byte, lines int) {
	for i, file := range files {
		patch = fmt.Appendf(patch, "diff --git a/src/f%d.txt b/src/f%[1]d.txt\nnew file mode 100644\n", i)
		if file.lines == 0 {
			continue
		}
		patch = fmt.Appendf(patch, "--- /dev/null\n+++ b/src/f%d.txt\n@@ -0,0 +1,%d @@\n", i, file.lines)
		padding := strings.Repeat(" wide", file.padding/5)
		for range file.lines {
			patch = fmt.Appendf(patch, "+#%d%s\n", lines, padding)
			lines++
		}
	}
	return patch, lines
}

// mixed has files that end on, before and after the edges of blocks and pages, and lines that use up a page's text.
func mixed() (patch []byte, lines int) {
	files := []shape{{3, 0}, {0, 0}, {99, 0}, {100, 0}, {499, 0}, {500, 0}, {40, 4000}, {0, 0}, {700, 0}, {30, 300}}
	for range 60 {
		files = append(files, shape{1, 0})
	}
	return numbered(files...)
}
