package binary_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/diff"
)

const (
	// reviewWord is in the test turn's paths, lines and summary, and nowhere in Quire.
	reviewWord = "marzipan"
	markupText = `</script><script>ran = 1</script><b id="planted">&amp; <!-- <script> ` + reviewWord

	summaryText = `document.querySelector(".remarks").innerText`
)

// downloadTurn captures a turn whose two views differ, and saves it as turn.quire.
func downloadTurn(t *testing.T) (shell, *servertest.Site) {
	t.Helper()
	site := servertest.Start(t, servertest.Options{})
	s := newShell(t).with("QUIRE_URL="+site.Origin, "QUIRE_TOKEN="+site.Key)
	s.Write("edited.txt", patchtest.Lines(reviewWord, 40))
	s.Write("gone.txt", patchtest.Lines("gone", 3))
	s.Commit("Add files")
	s.Write("before the turn.txt", patchtest.Lines("earlier", 5))
	id := strings.TrimSpace(s.quire("capture", "begin", "--room", "shop"))

	s.Write("a.txt", "kept\n"+markupText+"\n-->\n\n\tnaïve 日本語 🙂\n"+strings.Repeat("wide ", 1000)+"\nno line end")
	s.Write("edited.txt", "first\n"+patchtest.Lines(reviewWord, 38))
	s.Git("rm", "-q", "gone.txt")
	s.Write("image.bin", "\x00\x01")
	s.Write(reviewWord+" & co/two pages.txt", patchtest.Lines(reviewWord, 520))
	s.Write("z.txt", "the last row\n")
	turn := decode[pushed](t, s.quire("capture", "publish", id, "--json", "--summary", "Escape `"+markupText+"`"))
	s.Write("turn.quire", site.Do(http.MethodGet, "/api/v1/reviews/"+turn.ID+"/archive", "").Body)
	s.quire("export", "turn.quire", "--format", "html", "-o", "turn.html")
	return s, site
}

func TestOffline(t *testing.T) {
	t.Parallel()
	s, site := downloadTurn(t)
	s.quire("export", "--format", "viewer", "-o", "viewer.html")
	s.quire("export", "turn.quire", "--format", "letagents", "-o", "turn.letagents")
	s.quire("export", "turn.quire", "--format", "patch", "-o", "turn.patch")
	served := map[string][]servedView{
		"turn.quire":     servedViews(site, s.read("turn.quire"), "contribution", "workspace"),
		"turn.letagents": servedViews(site, s.read("turn.letagents"), "contribution", "workspace"),
		"turn.patch":     servedViews(site, s.read("turn.patch")),
	}
	if views := served["turn.quire"]; len(views[0].rows) < 520 || slices.Equal(views[0].rows, views[1].rows) {
		t.Fatal("the turn must have two pages, and views that differ")
	}
	writeBadFiles(s)
	s.Write("large.patch", longPatch(3_000_000)+samplePatch)

	// The cases share a browser, since Firefox takes seconds to start.
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		browser.Resize(1280, 2000)
		browser.GoOffline()
		open := func(page string) offlineReader { return openOffline(t, browser, s.Path(page)) }

		t.Log("the export")
		r := open("turn.html")
		r.wantViews(served["turn.quire"])
		contains(t, browsertest.Eval[string](r, summaryText), markupText)
		r.wantNoTrace()
		for name, views := range served {
			t.Log("the viewer with", name)
			r = open("viewer.html")
			r.pick(s.Path(name))
			r.wantViews(views)
			r.wantNoTrace()
		}
		open("viewer.html").wantRowsWhileIndexing(s.Path("large.patch"))
		open("viewer.html").wantBadFilesRefused(s)
		contains(t, open("cut.html").complaint(), "cut")
		r = open("viewer.html")
		r.pick(s.Path("frame.quire"))
		r.wantOnlyTheMiddleLost()

		t.Log("a dropped patch, in place of that review")
		r.run(fmt.Sprintf("reader.drop(%q)", addedFile("dropped", 1)))
		r.awaitText("dropped 00000")
		r.wantNoTrace()
		r.wantRequestBlocked(site.Origin)
	})
}

func (r offlineReader) wantRowsWhileIndexing(patch string) {
	r.t.Log("a large patch")
	r.run("reader.watchIndexing()")
	r.pick(patch)
	r.awaitRows()
	if !browsertest.Eval[bool](r, "reader.sawRowsEarly") {
		r.t.Error("no row showed before indexing ended")
	}
	r.Press(browsertest.End)
	r.awaitText("new")
	r.wantNoTrace()
}

// wantRequestBlocked shows that the policy is in force, and that wantNoTrace would see what it stops.
func (r offlineReader) wantRequestBlocked(origin string) {
	r.run(fmt.Sprintf("new Image().src = %q", origin))
	r.Wait("reader.blocked.length")
}

func writeBadFiles(s shell) {
	s.t.Helper()
	for _, name := range []string{"quire", "letagents"} {
		whole := s.read("turn." + name)
		s.Write("cut."+name, whole[:len(whole)*2/3])
	}
	whole := s.read("turn.quire")
	s.Write("index.quire", flip(whole, len(whole)-40))
	s.Write("notes.txt", "This is not a review.\n")

	// Three frames, with the small file in the middle of the second.
	large := func(name string) string { return addedFile(name, diff.FrameSize*3/2/len("+"+name+" 00000\n")) }
	archive := string(patchtest.Pack(s.t, []byte(large("first")+addedFile("middle", 3)+large("last")+samplePatch)))
	const frameMagic = "\x28\xb5\x2f\xfd"
	frames := strings.SplitAfterN(archive, frameMagic, 3)
	frames[2] = flip(frames[2], 20)
	s.Write("frame.quire", strings.Join(frames, ""))

	// An export ends with its archive, so the cut falls within that.
	s.Write("whole.quire", archive)
	page := s.quire("export", "whole.quire", "--format", "html")
	s.Write("cut.html", page[:len(page)-len(archive)/2])
}

func addedFile(name string, count int) string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf("%s %05d", name, i)
	}
	return patchtest.AddedLines(name, lines...)
}

func flip(content string, at int) string {
	return content[:at] + string([]byte{^content[at]}) + content[at+1:]
}

// wantBadFilesRefused picks them one after another, and then a good one.
func (r offlineReader) wantBadFilesRefused(s shell) {
	for _, bad := range []struct{ name, cause string }{
		{"cut.quire", "cut"}, {"index.quire", "checksum"}, {"cut.letagents", "cut"}, {"notes.txt", "patch"},
	} {
		r.t.Log("the viewer with", bad.name)
		r.pick(s.Path(bad.name))
		r.Wait(fmt.Sprintf("reader.complaints().includes(%q)", bad.name))
		contains(r.t, strings.ReplaceAll(r.complaint(), bad.name, ""), bad.cause)
	}
	r.pick(s.Path("turn.quire"))
	r.awaitText(markupText)
	equal(r.t, "failures shown after a good file", browsertest.Eval[string](r, "reader.complaints()"), "")
}

func (r offlineReader) wantOnlyTheMiddleLost() {
	r.t.Log("a damaged frame")
	r.awaitRows()
	r.awaitText("first 00000")
	r.Click(`[data-entry="1"]`)
	r.Wait(`document.querySelector('[data-path="middle"] .failure')`)
	contains(r.t, r.complaint(), "could not be read")
	r.Press(browsertest.End)
	r.awaitText("new")
}

func TestOfflineExportWithoutScripts(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s, site := downloadTurn(t)
	tab.GoOffline()
	tab.DisableScripts()
	r := openOffline(t, tab, s.Path("turn.html"))
	contains(t, browsertest.Eval[string](r, summaryText), markupText)
	contains(t, browsertest.Eval[string](r, "document.body.innerText"), "JavaScript")
	contains(
		t,
		browsertest.Eval[string](r, `document.querySelector("[data-file-list]").innerText`),
		"a.txt",
		"image.bin",
		"two pages.txt",
		"z.txt",
	)

	first := servedViews(site, s.read("turn.quire"))[0]
	got := browsertest.Eval[[]row](r, `[...document.querySelectorAll("[data-kind]")].map(reader.describe)`)
	if len(got) < 50 || !browsertest.Eval[bool](r, fmt.Sprintf("reader.sees(%q)", markupText)) {
		t.Fatalf("the first page is not on screen; the document has %d rows", len(got))
	}
	first.rows = first.rows[:min(len(got), len(first.rows))]
	wantRows(t, first, got)
	if browsertest.Eval[bool](r, engineReady) {
		t.Error("scripts ran")
	}
}
