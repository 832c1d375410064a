package binary_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

const (
	pixel       = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
	threadsText = `[...document.querySelectorAll(".thread")].map((thread) => thread.innerText).join()`
)

// commentedReview saves a review as plain.patch, and with a comment as talk.quire and talk.html.
func commentedReview(t *testing.T) (s shell, site *servertest.Site, at string) {
	t.Helper()
	site = servertest.Start(t, servertest.Options{})
	s = newShell(t).with("QUIRE_URL="+site.Origin, "QUIRE_TOKEN="+site.Key)
	s.Write("plain.patch", addedFile(reviewWord, 5))
	at = "/api/v1/reviews/" + s.push("plain.patch", "--room", "shop").ID
	image := servertest.JSON[model.Attachment](site, 201, "POST", at+"/attachments?name=pixel.gif", pixel).ID
	log := servertest.JSON[model.Attachment](site, 201, "POST", at+"/attachments?name=build.log", "text").ID
	site.Do(
		"POST",
		at+"/comments",
		fmt.Sprintf(`{"path":%q,"line":1,"body":"**Why** this?","attachments":[%q,%q]}`, reviewWord, image, log),
	)
	site.Do("POST", at+"/feedback", "")
	s.Write("talk.quire", site.Do(http.MethodGet, at+"/archive?comments=1", "").Body)
	s.Write("talk.html", site.Do(http.MethodGet, at+"/html?comments=1", "").Body)
	return s, site, at
}

func writeForgedArchive(s shell) {
	s.t.Helper()
	var section carry.Section
	section.Add(
		"contribution",
		[]model.Thread{
			{
				ID: "t",
				Place: &model.Place{
					Location:  model.Location{Path: "f", Side: "after", Line: 1},
					Offset:    1,
					EndOffset: 1,
				},
				Comments: []model.Comment{
					{
						ID:          "t",
						Author:      model.Author{Name: markupText},
						Attachments: []model.Attachment{{Name: "n", Image: true, URL: "javascript:ran=1"}},
						HTML:        `<p id="planted" style="color:red">forged <img src="x" onerror="ran=1"><a href="javascript:ran=1">link</a><svg><script>ran=1</script></svg></p><form></form>`,
					},
				},
			},
		},
	)
	comments, err := section.Extension()
	if err != nil {
		s.t.Fatal(err)
	}
	packed := patchtest.Pack(s.t, []byte(addedFile("f", 2)))
	forged, err := pack.Extend(driver.Source{Size: int64(len(packed)), Bytes: bytes.NewReader(packed)}, comments)
	if err != nil {
		s.t.Fatal(err)
	}
	whole, _ := io.ReadAll(io.NewSectionReader(forged.Bytes, 0, forged.Size)) // from memory
	s.Write("forged.quire", string(whole))
}

func (r offlineReader) awaitComment(text string) {
	r.t.Helper()
	r.Wait(fmt.Sprintf("%s.includes(%q)", threadsText, text))
}

func (r offlineReader) fill(selector, text string) {
	r.t.Helper()
	r.Wait(fmt.Sprintf("document.querySelector(%q)", selector))
	r.run(
		fmt.Sprintf(
			`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("input"))`,
			selector,
			text,
		),
	)
}

func (r offlineReader) submit(body string) {
	r.t.Helper()
	r.fill(".composer textarea", body)
	r.Click(`[data-action="save"]`)
	r.Wait(`!document.querySelector(".composer")`)
}

func (r offlineReader) beginOn(line string) {
	r.t.Helper()
	r.awaitRows()
	r.Wait(`document.querySelector('[data-comments="ready"]') && [...document.images].every((image) => image.complete)`)
	r.run(fmt.Sprintf(`document.querySelector(%q).dispatchEvent(new PointerEvent("pointerover", {bubbles: true}));
		document.querySelector('[data-action="comment-line"]').click()`, line))
}

func (r offlineReader) commentOn(line int, body string) {
	r.t.Helper()
	r.beginOn(fmt.Sprintf(`[data-after="%d"]`, line))
	r.submit(body)
}

// savedComments returns the file that the browser is handed.
func (r offlineReader) savedComments() string {
	r.t.Helper()
	// The colour worker's script gets its address the same way, at any moment.
	r.run(`const addressOf = URL.createObjectURL;
		URL.createObjectURL = (blob) => {
			if (blob instanceof File) reader.file = blob;
			return addressOf(blob);
		};
		HTMLAnchorElement.prototype.click = () => {}`)
	r.Click("[data-save-comments]")
	return browsertest.Eval[string](r, "reader.file.text()")
}

func TestOfflineComments(t *testing.T) {
	t.Parallel()
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		s, site, at := commentedReview(t)
		s.quire("export", "--format", "viewer", "-o", "viewer.html")
		writeForgedArchive(s)
		browser.Resize(1280, 1400)
		browser.GoOffline()
		open := func(page string) offlineReader { return openOffline(t, browser, s.Path(page)) }

		r := open("talk.html")
		r.awaitComment("build.log")
		r.Wait(`document.querySelector(".thread strong") && document.querySelector(".thread img").naturalWidth === 1`)
		r.Click(`[data-action="reply"]`)
		r.submit("A reply")
		suggestion := "Twice:\n```suggestion\n" + reviewWord + " 00002\nmore\n```"
		r.commentOn(3, suggestion)
		r.fill(".keeping input", "Reader")
		r.Click(`[data-action="resolve"]`)
		r.Wait(`document.querySelector("[data-resolved]")`)
		r.wantNoTrace()

		t.Log("after a reload")
		r = open("talk.html")
		r.awaitComment(reviewWord + " 00002")
		contains(
			t,
			browsertest.Eval[string](r, `document.querySelector("[data-kept]").innerText`),
			"3 changes are not saved",
			"kept in this browser",
		)
		r.run(`navigator.clipboard.writeText = async (text) => (reader.copied = text)`)
		r.Click(`[data-action="prompt"]`)
		r.Wait("reader.copied")
		contains(
			t,
			browsertest.Eval[string](r, "reader.copied"),
			`"`+reviewWord+`", line 3`,
			"> 3: "+reviewWord+" 00002",
			suggestion,
		)
		s.Write("first.json", r.savedComments())
		equal(
			t,
			"the import",
			s.quire("feedback", "import", "first.json"),
			"Imported 2 comments, resolved or reopened 1 thread.\n",
		)

		t.Log("the saved file, continued on the plain patch with no storage")
		r.run("localStorage.clear()")
		r = open("viewer.html")
		r.run(`Storage.prototype.setItem = () => { throw new Error("full"); }`)
		r.pick(s.Path("plain.patch"))
		r.commentOn(5, "One more")
		r.Pick(".keeping [type=file]", s.Path("first.json"))
		r.awaitComment("A reply")
		const mayLeave = `String(dispatchEvent(new Event("beforeunload", {cancelable: true})))`
		equal(t, "leaving unasked before a save", browsertest.Eval[string](r, mayLeave), "false")
		s.Write("second.json", r.savedComments())
		equal(t, "leaving unasked after a save", browsertest.Eval[string](r, mayLeave), "true")
		equal(
			t,
			"the second import",
			s.quire("feedback", "import", "second.json"),
			"Imported 1 comment, skipped 2 merged before.\n",
		)
		threads := servertest.JSON[model.Threads](site, 200, "GET", at+"/comments", "").Threads
		if len(threads) != 3 || !threads[0].Resolved || threads[0].Comments[1].Author.Name != "Reader (imported)" ||
			threads[1].Comments[0].Body != suggestion || threads[2].Place.Line != 5 {
			t.Errorf("the server has %+v", threads)
		}
		r.wantNoTrace()

		t.Log("a stranger's archive")
		r.pick(s.Path("forged.quire"))
		r.awaitComment("forged")
		equal(
			t,
			"its markup",
			browsertest.Eval[string](r, `document.querySelector(".thread .prose").innerHTML`),
			"<p>forged <a>link</a>ran=1</p>",
		)
		equal(
			t,
			"its addresses",
			browsertest.Eval[string](r, `document.querySelector(".attachments :is([href], [src])")?.outerHTML ?? ""`),
			"",
		)
		// Browsers report inline styles and handlers even while they parse markup that never joins the page.
		r.run(`reader.blocked = reader.blocked.filter((what) => what !== "inline")`)
		r.wantNoTrace()
	})
}

func TestArchiveWithCommentsElsewhere(t *testing.T) {
	t.Parallel()
	s, _, _ := commentedReview(t)
	contains(t, s.quire("verify", "talk.quire"), "ok")
	equal(
		t,
		"an import where it came from",
		s.quire("feedback", "import", "talk.quire"),
		"Imported 0 comments, skipped 1 merged before.\n",
	)

	other := servertest.Start(t, servertest.Options{})
	s = s.with("QUIRE_URL="+other.Origin, "QUIRE_TOKEN="+other.Key)
	s.refuse(1, "push or view it first", "feedback", "import", "talk.quire")
	done := s.finish(s.command("push", "talk.quire", "--room", "shop", "--no-contents", "--json"))
	contains(t, done.stderr, "carries comments")
	equal(t, "an import elsewhere", s.quire("feedback", "import", "talk.quire"), "Imported 1 comment.\n")
	listed := other.Do("GET", "/api/v1/reviews/"+decode[pushed](t, done.stdout).ID+"/comments", "").Body
	if !strings.Contains(listed, "Owner (imported)") || !strings.Contains(listed, `"draft"`) {
		t.Errorf("the comments there are %s", listed)
	}
}
