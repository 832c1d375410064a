package compatibility_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/server"
)

// origin is that of the links in the answers. Nothing listens there: requests go straight to the handler.
const origin = "http://127.0.0.1:7400"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return content
}

func eachFixture(t *testing.T, pattern string, test func(t *testing.T, path string)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	if len(paths) == 0 {
		t.Fatalf("no fixture matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) { test(t, path) })
	}
}

// site is a server whose clock stands still, so that nothing in a fixture expires.
type site struct {
	dir     datadir.Dir
	hub     *hub.Hub
	store   *store.Store // the hub's own
	key     string
	handler http.Handler
}

func openSite(t *testing.T, dir datadir.Dir, stores datadir.Stores, key string) site {
	t.Helper()
	backend, err := dir.OpenDatabase(t.Context(), stores)
	must(t, err)
	database, err := store.Open(t.Context(), backend)
	must(t, err)
	now := func() time.Time { return time.Date(2026, 12, 26, 0, 0, 0, 0, time.UTC) }
	config, err := dir.AddBlobs(t.Context(), stores, hub.Config{Driver: driver.New(driver.Native()), Now: now})
	must(t, err)
	h := hub.New(database, config)
	t.Cleanup(func() { must(t, h.Close()) })
	handler, err := server.New(server.Config{Hub: h, Key: key, Origin: origin})
	must(t, err)
	return site{dir, h, database, key, handler}
}

// An answer is a request, the owner's unless its headers say otherwise, and the reply that it must get.
type answer struct {
	Method  string            `json:"method"`
	Path    string            `json:"path"`
	Body    string            `json:"body,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`

	Status int    `json:"status"`
	JSON   any    `json:"json,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
	// Rules is the number of the analysis's rules when the reply was recorded. The first release left it out.
	Rules int `json:"rules"`
}

func (s site) ask(t *testing.T, a answer) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(t.Context(), a.Method, origin+a.Path, strings.NewReader(a.Body))
	if a.Headers["Cookie"] == "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	for name, value := range a.Headers {
		request.Header.Set(name, value)
	}
	reply := httptest.NewRecorder()
	s.handler.ServeHTTP(reply, request)
	return reply
}

// check asks all that a file lists, with id in place of {id}, and returns the replies.
func (s site) check(t *testing.T, file, id string) (replies []string) {
	t.Helper()
	var answers []answer
	must(t, json.Unmarshal(read(t, file), &answers))
	if len(answers) == 0 {
		t.Fatalf("%s has no answers", file)
	}
	for _, want := range answers {
		want.Path = strings.ReplaceAll(want.Path, "{id}", id)
		if want.outdated() {
			replies = append(replies, s.checkAnalysedAgain(t, want))
			continue
		}
		reply := s.ask(t, want)
		replies = append(replies, reply.Body.String())
		var got any
		if reply.Code != want.Status {
			t.Errorf("%s: got %d %.200q, want %d", want.Path, reply.Code, reply.Body, want.Status)
		} else if want.JSON != nil {
			must(t, json.Unmarshal(reply.Body.Bytes(), &got))
			compare(t, want.Path+" ", got, want.JSON)
		} else if sum := fmt.Sprintf("%x", sha256.Sum256(reply.Body.Bytes())); sum != want.SHA256 {
			t.Errorf("%s: got the SHA-256 %s, want %s", want.Path, sum, want.SHA256)
		}
	}
	return replies
}

// compare allows fields that a later release has added, and no other difference.
func compare(t *testing.T, at string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			if _, present := fields[name]; !present {
				t.Errorf("%s.%s is missing", at, name)
				continue
			}
			compare(t, at+"."+name, fields[name], value)
		}
	case []any:
		items, isList := got.([]any)
		if !isList || len(items) != len(want) {
			t.Errorf("%s: got %v, want %v", at, got, want)
			return
		}
		for i := range want {
			compare(t, fmt.Sprintf("%s[%d]", at, i), items[i], want[i])
		}
	default:
		if got != want {
			t.Errorf("%s: got %v, want %v", at, got, want)
		}
	}
}
