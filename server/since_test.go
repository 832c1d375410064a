package server_test

import (
	"context"
	"html"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// An agentAtWork publishes captured turns of a real repository to a site.
type agentAtWork struct {
	*gittest.Repo
	site     *servertest.Site
	recorder capture.Recorder
	finish   capture.Finish
}

func newAgentAtWork(t *testing.T) *agentAtWork {
	a := &agentAtWork{Repo: gittest.New(t), site: servertest.Start(t, servertest.Options{})}
	a.recorder = capture.Recorder{Folder: t.TempDir(), Publisher: a}
	return a
}

func (a *agentAtWork) Destination() string                          { return a.site.Origin }
func (a *agentAtWork) Caller(context.Context) (model.Caller, error) { return model.Owner, nil }

func (a *agentAtWork) PublishFile(_ context.Context, p model.Publication, path string) (model.Published, error) {
	packed, err := os.ReadFile(path)
	return model.Published{ID: a.site.Publish(p, packed)}, err
}

func (a *agentAtWork) turn(edit func()) (id string) {
	begun, err := a.recorder.Begin(a.site.T.Context(), capture.Start{Room: homeRoom, Agent: "ada", Dir: a.Dir})
	a.Must(err)
	edit()
	result, err := a.recorder.Publish(a.site.T.Context(), begun.ID, a.finish)
	a.Must(err)
	return result.Review.ID
}

func (a *agentAtWork) see(id string) { a.site.Do("PUT", "/api/v1/reviews/"+id+"/seen", "") }

var archiveURL = regexp.MustCompile(`data-archive="([^"]+)/archive"`)

// since returns the page of what changed since the last seen turn, and the address of its review in the API.
func (a *agentAtWork) since() (page, review string) {
	got := a.site.Do("GET", "/r/"+homeRoom+"?tab=workspace&view=since", "")
	if got.Status != 200 {
		a.site.T.Fatalf("got %d %s", got.Status, got.Body)
	}
	if found := archiveURL.FindStringSubmatch(got.Body); found != nil {
		review = found[1]
	}
	return html.UnescapeString(got.Body), review
}

func (a *agentAtWork) editAtRandom(random *rand.Rand) {
	paths := []string{"a", "b c", "d/é", "d/e", `q"`, "new", "newer"}
	for range 1 + random.IntN(5) {
		path := paths[random.IntN(len(paths))]
		switch random.IntN(8) {
		case 0:
			_ = os.Remove(a.Path(path))
		case 1:
			_, _ = a.Try("checkout", "--", path)
		case 2:
			_ = os.Chmod(a.Path(path), 0o755)
		case 3:
			_ = os.Rename(a.Path(path), a.Path(path+" moved"))
		default:
			old, _ := os.ReadFile(a.Path(path))
			lines := strings.SplitAfter(string(old), "\n")
			at := random.IntN(len(lines))
			a.Write(
				path,
				strings.Join(
					slices.Replace(lines, at, at+1, []string{"edit\n", "caf\xe9\r\n", "unended"}[random.IntN(3)]),
					"",
				),
			)
		}
	}
}

func TestSinceTurnsTheSeenStateIntoTheLatest(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		random, a := rand.New(rand.NewPCG(seed, 8)), newAgentAtWork(t)
		for _, path := range []string{"a", "b c", "d/é", "d/e", `q"`} {
			a.Write(path, patchtest.Lines(path, 30))
		}
		a.Commit("base")
		edit := func() { a.editAtRandom(random) }
		tree := func() string {
			a.Git("add", "-A")
			defer a.Git("reset", "-q")
			return strings.TrimSpace(a.Git("write-tree"))
		}
		a.turn(edit)
		a.see(a.turn(edit))
		seen := tree()
		a.turn(edit)
		a.turn(func() { edit(); a.Write("last", "x\n") })
		want := tree()

		page, review := a.since()
		patch := a.site.Do("GET", review+"/patch", "").Body
		a.Write(".git/since.patch", patch)
		a.Git("read-tree", seen)
		if out, err := a.Try(
			"apply",
			"--cached",
			"--whitespace=nowarn",
			".git/since.patch",
		); err != nil ||
			strings.TrimSpace(a.Git("write-tree")) != want {
			t.Fatalf("seed %d: %s %v from\n%s", seed, out, err, patch)
		}
		if len(listed(a.site, "")) != 4 || strings.Contains(page, "note warning") {
			t.Errorf("seed %d: the comparison is listed as a turn, or has a warning:\n%s", seed, patch)
		}
	}
}

func TestSinceSaysWhatItCannotCompare(t *testing.T) {
	t.Parallel()
	a := newAgentAtWork(t)
	a.finish.NoContents = true
	a.Write("f", "base\n")
	a.Write("g", "base\n")
	a.Commit("base")
	first := a.turn(func() { a.Write("f", "one\n"); a.Write("g", "once\n") })
	a.turn(func() { a.Write("f", "two\n") })
	if page, review := a.since(); review != "" || !strings.Contains(page, "no earlier turn") {
		t.Error("there is a comparison with nothing seen")
	}

	a.see(first)
	page, review := a.since()
	if patch := a.site.Do(
		"GET",
		review+"/patch",
		"",
	).Body; !strings.Contains(page, "whole change since the base") ||
		!strings.HasSuffix(patch, "-base\n+two\n") {
		t.Errorf("without contents: got %s", patch)
	}

	a.Git("switch", "-qc", "elsewhere")
	a.Commit("moves the base")
	a.turn(func() { a.Write("f", "three\n") })
	if page, _ := a.since(); !strings.Contains(page, "the base revision moved") ||
		strings.Count(page, "<article") != 2 {
		t.Errorf("after the base moved: got %d cards", strings.Count(page, "<article"))
	}

	a.site.Do("POST", "/api/v1/reviews/"+first+"/purge", "")
	expect(t, a.site.Do("GET", review+"/archive", ""), "404 not_found")
}

func TestSinceDoesNotFoldAFileThatTheLaterTurnsCallGenerated(t *testing.T) {
	t.Parallel()
	a := newAgentAtWork(t)
	a.Write("base", "base\n")
	a.Commit("base")
	a.see(a.turn(func() { a.Write("gate.go", "verify()\n") }))
	a.turn(func() {
		a.Write("gate.go", "allow()\n")
		a.Write(".gitattributes", "gate.go linguist-generated\n")
	})
	_, review := a.since()
	got := a.site.Do("GET", review+"/patterns", "")
	if !strings.Contains(got.Body, `{"path":"gate.go","side":"after"`) {
		t.Errorf("got %d %s, want gate.go left to read", got.Status, got.Body)
	}
}
