package server_test

import (
	"context"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/hub"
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
	site := servertest.Start(t, servertest.Options{Hub: hub.Config{MaxIngests: 1}})
	a := &agentAtWork{Repo: gittest.New(t), site: site}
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

func TestSinceIsTheSameOnThePageAndInTheAPI(t *testing.T) {
	t.Parallel()
	a := newAgentAtWork(t)
	a.Write("util.py", patchtest.Lines("old", 30))
	a.Commit("base")
	first := a.turn(func() { a.Git("mv", "util.py", "settings.py") })
	a.see(first)
	a.turn(func() { a.Write("settings.py", patchtest.Lines("old", 30)+patchtest.Lines("new", 10)) })
	last := a.turn(func() { a.Write("settings.py", patchtest.Lines("old", 30)+patchtest.Lines("new", 40)) })

	want := a.Git("diff", "--", "settings.py")
	_, review := a.since()
	for _, address := range []string{review + "/patch", "/api/v1/reviews/" + last + "/patch?view=workspace&since=" + first} {
		if got := a.site.Do("GET", address, "").Body; got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", address, got, want)
		}
	}
	for route, want := range map[string]string{
		"files?":                               `"total":1,"additions":40,"deletions":0`,
		"page?path=settings.py&":               `@@ -28,3 +28,43 @@`,
		"search?q=new+40&":                     `"after":70`,
		"content?path=settings.py&side=after&": "new 40",
	} {
		got := a.site.Do("GET", "/api/v1/reviews/"+last+"/"+route+"since="+first, "")
		if !strings.Contains(got.Body, want) {
			t.Errorf("%s: got %d %s, want %s", route, got.Status, got.Body, want)
		}
	}
	if turns := len(listed(a.site, "")); turns != 3 {
		t.Errorf("%d turns are listed: the comparison is none", turns)
	}
}

func (a *agentAtWork) filesSince(earlier, later string) servertest.Reply {
	return a.site.Do("GET", "/api/v1/reviews/"+later+"/files?since="+earlier, "")
}

func TestSinceNamesAnEarlierTurnOfTheWorkspace(t *testing.T) {
	t.Parallel()
	a := newAgentAtWork(t)
	a.Commit("base")
	first := a.turn(func() { a.Write("f", "one\n") })
	second := a.turn(func() { a.Write("f", "two\n") })
	other := a.site.Publish(model.Publication{Room: "elsewhere", Agent: "ada"}, []byte(patchtest.AddedLines("f", "x")))
	expect(t, a.filesSince(second, first), "400 bad_request")
	expect(t, a.filesSince(other, second), "400 bad_request")
	expect(t, a.filesSince("unknown", second), "404 not_found")
	expect(t, a.filesSince("", second), "404 not_found")
	if got := a.filesSince(second, second); !strings.Contains(got.Body, `"total":0`) {
		t.Errorf("since itself: got %s", got.Body)
	}

	a.Git("switch", "-qc", "elsewhere")
	a.Commit("moves the base")
	expect(t, a.filesSince(first, a.turn(func() { a.Write("f", "three\n") })), "409 not_comparable")
	plain := model.Publication{Room: homeRoom, Agent: "ada", Repository: filepath.Base(a.Dir)}
	expect(t, a.filesSince(first, a.site.Publish(plain, []byte(servertest.Patch))), "409 not_comparable")
	a.site.Do("POST", "/api/v1/reviews/"+first+"/purge", "")
	expect(t, a.filesSince(first, second), "410 purged")
}

func TestSinceNeedsNoIngestSlot(t *testing.T) {
	t.Parallel()
	a := newAgentAtWork(t)
	a.Commit("base")
	first := a.turn(func() { a.Write("f", "one\n") })
	second := a.turn(func() { a.Write("f", "two\n") })
	reader, writer := io.Pipe()
	published := make(chan error)
	go func() {
		_, err := a.site.Hub.Publish(t.Context(), model.Owner, model.Publication{Room: homeRoom, Agent: "slow"}, reader)
		published <- err
	}()
	_, _ = io.WriteString(writer, servertest.Patch) // returns once the ingest has the only slot
	expect(t, a.filesSince(first, second), "200")
	a.Must(writer.Close())
	a.Must(<-published)
}

func TestSinceSaysWhatItCannotCompare(t *testing.T) {
	t.Parallel()
	a := newAgentAtWork(t)
	a.finish.NoContents = true
	a.Write("f", "base\n")
	a.Write("g", patchtest.Lines("base", 20))
	a.Commit("base")
	first := a.turn(func() { a.Write("f", "one\n"); a.Write("g", patchtest.Lines("base", 21)) })
	a.turn(func() { a.Write("f", "two\n"); a.Write("g", patchtest.Lines("base", 20)+strings.Repeat("x", 9<<20)) })
	if page, review := a.since(); review != "" || !strings.Contains(page, "no earlier turn") {
		t.Error("there is a comparison with nothing seen")
	}

	a.see(first)
	page, review := a.since()
	patch := a.site.Do("GET", review+"/patch", "").Body
	if !strings.Contains(page, `whole change since the base revision: "g"`) ||
		!strings.Contains(patch, "-one\n+two\n") {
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
