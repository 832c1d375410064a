//go:build unix

package binary_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func lastJSONLine(t *testing.T, output string) (line map[string]any) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &line); err != nil {
		t.Fatalf("%v in %q", err, output)
	}
	return line
}

func TestCaptureByHandAndTheSpool(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	site := servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if down.Load() {
				w.WriteHeader(http.StatusInternalServerError)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	s := newShell(t).with("QUIRE_URL="+site.Origin, "QUIRE_TOKEN="+site.Key)
	begun := lastJSONLine(t, s.quire("capture", "begin", "--room", "shop", "--agent", "ada", "--json"))
	id, _ := begun["capture_id"].(string)
	if begun["baseline_available"] != true {
		t.Fatalf("got %v", begun)
	}
	s.Write("b.txt", "new\n")
	down.Store(true)
	s.refuse(1, "safe in the spool", "capture", "publish", id, "--summary", "Add b")
	down.Store(false)
	sent := lastJSONLine(t, s.quire("push", "--pending", "--json"))
	if again := lastJSONLine(
		t,
		s.quire("capture", "publish", id, "--json"),
	); sent["status"] != "published" ||
		again["id"] != sent["id"] {
		t.Errorf("got %v, then %v", sent, again)
	}
	reviews := servertest.JSON[model.Reviews](site, 200, "GET", "/api/v1/reviews?room=shop", "").Reviews
	if len(reviews) != 1 || reviews[0].Summary != "Add b" || reviews[0].FirstFiles[0].Path != "b.txt" ||
		len(reviews[0].Views) != 2 {
		t.Errorf("got %+v", reviews)
	}
	s.refuse(1, "no such capture", "capture", "publish", "unknown")
}

func TestRunKeepsTheCommandsStatus(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for script, status := range map[string]int{"echo 1 >> a.txt; printf unended": 0, "echo 2 >> a.txt; exit 7": 7, "echo 3 >> a.txt; kill -TERM $$": 143} {
		got := s.finish(s.command("run", "--room", "shop", "--json", "--", "sh", "-c", script))
		if got.status != status || lastJSONLine(t, got.stdout)["status"] != "published" ||
			strings.Contains(got.stderr, "interrupted") != (status == 143) {
			t.Errorf("%s: got %+v", script, got)
		}
	}
	s.refuse(1, "cannot run", "run", "--", "no-such-program")
	s.refuse(2, "name the command", "run", "--room", "shop")
}

func TestCaptureKeepsItsLimitForUntrackedFiles(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	large := strings.Repeat("a line\n", 200_000)
	s.Write("before.txt", large)
	id := strings.TrimSpace(s.quire("capture", "begin", "--max-untracked", "1"))
	s.Write("during.txt", large)
	contains(t, s.finish(s.command("capture", "publish", id)).stderr, "1 file, +0 -0")
	s.refuse(2, "at least 1", "capture", "begin", "--max-untracked", "0")
}
