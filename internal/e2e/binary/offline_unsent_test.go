package binary_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/quire-review/quire/internal/testkit/browsertest"
)

func (r offlineReader) wantEach(selector, expression, want string) {
	r.t.Helper()
	r.Wait(
		fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => %s).join("|") === %q`, selector, expression, want),
	)
}

func (r offlineReader) dropPictureOn(selector string) {
	r.t.Helper()
	r.run(fmt.Sprintf(`const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["\x89PNG\0\0"], "shot.png"));
		const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
		if (document.querySelector(%q).dispatchEvent(drop)) throw new Error("the browser would leave the page")`, selector))
}

func TestOfflineKeepsUnsavedText(t *testing.T) {
	t.Parallel()
	s, _ := downloadTurn(t)
	s.quire("export", "--format", "viewer", "-o", "viewer.html")
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		browser.Resize(1280, 2000)
		r := openOffline(t, browser, s.Path("turn.html"))
		r.beginOn(`[data-path="edited.txt"] [data-after="2"]`)
		r.Click(`[data-action="suggest"]`)
		text := "```suggestion\n" + reviewWord + " 1\n```\n"
		r.wantEach("textarea", "e.value", text)
		r.dropPictureOn("textarea")
		contains(t, r.complaint(), "takes no files")
		r.dropPictureOn("h1")
		contains(t, r.complaint(), "does not open shot.png")
		r.Click(`[aria-label="Views"] a[href*="view=workspace"]`)
		r.Wait(`document.querySelector('[data-view="workspace"] [data-unsaved]')`)
		r.Click(`[data-action="unsaved"]`)
		r.wantEach(".thread .where", "e.textContent", "edited.txt, line 2, in another view")
		r.wantNoTrace()

		t.Log("the same review in the viewer")
		r = openOffline(t, browser, s.Path("viewer.html"))
		r.pick(s.Path("turn.quire"))
		const inPlace = `[data-path="edited.txt"] [data-after="2"] + .threads textarea`
		r.wantEach(inPlace, "e.value", text)
		r.dropPictureOn("h1")
		contains(t, r.complaint(), "shot.png cannot be opened")
		r.run(`window.confirm = (question) => !(reader.asked = question)`)
		r.run(fmt.Sprintf("reader.drop(%q)", addedFile("dropped", 1)))
		r.Wait(`reader.asked?.includes("is not saved")`)
		r.wantEach(inPlace, "e.value", text)
		r.Click(`[data-action="save"]`)
		r.awaitComment("suggestion")
		r.Wait(`!Object.keys(localStorage).some((key) => key.startsWith("quire_unsent"))`)
	})
}

func TestOfflineCommentsComeBackOnce(t *testing.T) {
	t.Parallel()
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		s, site, at := commentedReview(t)
		browser.Resize(1280, 1400)
		r := openOffline(t, browser, s.Path("talk.html"))
		r.commentOn(3, "Mine")
		r.fill(".keeping input", "Raeder")
		roundTrip := func(page string) {
			s.Write("saved.json", r.savedComments())
			s.quire("feedback", "import", "saved.json")
			site.Do(http.MethodPost, at+"/feedback", "")
			s.Write(page, site.Do(http.MethodGet, at+"/html?comments=1", "").Body)
			r = openOffline(t, browser, s.Path(page))
		}
		const comments, summary = ".comment", `e.querySelector("b").innerText + " " + e.querySelector(".badge").innerText`
		roundTrip("back.html")
		r.wantEach(comments, summary, "Owner Sent|Raeder Sent")

		r.fill(".keeping input", "Reader")
		r.wantEach(comments, summary, "Owner Sent|Reader Sent")
		r.Click(`[data-after="3"] + .threads [data-action="reply"]`)
		r.submit("And this")
		roundTrip("again.html")
		r.wantEach(comments, summary, "Owner Sent|Reader Sent|Reader Sent")
		var got []string
		for _, comment := range site.Threads(at[len("/api/v1/reviews/"):])[1].Comments {
			got = append(got, comment.Author.Name+": "+comment.Body)
		}
		equal(t, "the server's thread", fmt.Sprint(got), "[Reader (imported): Mine Reader (imported): And this]")
	})
}
