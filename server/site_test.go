package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// site is a running server with one review, kept as quire view keeps it: unverified.
type site struct {
	*servertest.Site
	reviewURL, apiURL string
	archiveDown       atomic.Bool
}

func serve(t *testing.T, archive []byte) *site {
	t.Helper()
	s := new(site)
	s.Site = servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if s.archiveDown.Load() && strings.HasSuffix(r.URL.Path, "/archive") {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	s.reviewURL = "/reviews/" + s.keep(archive)
	s.apiURL = "/api/v1" + s.reviewURL
	return s
}

func (s *site) keep(archive []byte) (id string) {
	s.T.Helper()
	review, err := s.Hub.KeepView(s.T.Context(), func(w io.Writer) (pack.Result, error) {
		_, err := w.Write(archive)
		return pack.Result{}, err
	})
	s.Must(err)
	return review.ID
}

func (s *site) get(path string, headers ...string) servertest.Reply {
	s.T.Helper()
	return s.Do(http.MethodGet, path, "", headers...)
}

// outcome is a reply's status and, for an error of the API, its code.
func outcome(reply servertest.Reply) string {
	var body struct{ Error struct{ Code string } }
	_ = json.Unmarshal([]byte(reply.Body), &body)
	return strings.TrimSpace(fmt.Sprint(reply.Status, " ", body.Error.Code))
}

func expect(t *testing.T, reply servertest.Reply, want string) {
	t.Helper()
	if got := outcome(reply); got != want {
		t.Errorf("got %s (%.200s), want %s", got, reply.Body, want)
	}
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
