package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

func TestLosesNoCommentToAReloadOrALostConnection(t *testing.T) {
	t.Parallel()
	var losesAnswers, losesReads atomic.Bool
	p := newCommentsTab(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			lost := r.Method == http.MethodPost && losesAnswers.Load() ||
				r.Method == http.MethodGet && losesReads.Load()
			if lost && strings.HasSuffix(r.URL.Path, "/comments") {
				next.ServeHTTP(httptest.NewRecorder(), r)
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
	}}, numberedFile("a", 5))
	p.open("")
	p.beginOn(`[data-after="2"]`)
	p.write("precious")
	p.open("")
	p.wantEach(`[data-after="2"] + .threads textarea`, "e.value", "precious")
	p.act("send")
	p.Wait(says("1 unsaved comment would be left out"))

	losesAnswers.Store(true)
	p.act("save")
	p.wantEach(".composer .badge", "e.textContent", "Not saved")
	losesReads.Store(true)
	p.visit(p.site.Origin + "/reviews/" + p.review)
	p.wantEach(".composer .badge", "e.textContent", "Not saved")
	p.Wait(says("The comments could not be read"))

	losesReads.Store(false)
	p.act("reload")
	losesAnswers.Store(false)
	p.wantEach(".composer", "1")
	p.wantTexts("precious")
	p.wantStored("a after 2-2: precious")
	p.Wait(`localStorage.length === 0 && !` + says("could not be read"))
}

func TestKeepsTheTextOfARefusedComment(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	p.open("")
	p.beginOn(`[data-after="2"]`)
	p.write("late")
	p.site.Must(p.site.Store.SetArchived(t.Context(), "shop", true))
	p.act("save")
	p.Wait(`document.querySelector(".composer .trouble").textContent.includes("archived")`)
	p.wantEach("textarea:read-write", "e.value", "late")
	p.act("discard")
	p.Click("[data-asking]")
	p.Wait(`localStorage.length === 0 && !document.querySelector(".composer")`)
}

func TestAttachesPickedPastedAndDroppedFiles(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	p.open("")
	p.beginOn(`[data-after="2"]`)
	p.write("see")
	hand := func(event, files string) {
		p.run(`const data = new DataTransfer();
			for (const file of ` + files + `) data.items.add(file);
			document.querySelector("textarea").dispatchEvent(new ` + event + `, {clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true}))`)
	}
	const tray, trouble = ".composer li:has(button) > span", ".composer .trouble"
	p.Pick(`.composer input[type="file"]`, savedFile(t, "picked.png", patchtest.PNG(8, 5)))
	p.wantEach(tray, "e.textContent", "picked.png")
	hand(`ClipboardEvent("paste"`, `[new File(["p"], "pasted.txt")]`)
	p.wantEach(tray, "e.textContent", "picked.png", "pasted.txt")
	hand(`DragEvent("drop"`, `[new File([new Uint8Array(50 * 2 ** 20)], "large.bin")]`)
	p.wantEach(trouble, "e.textContent", "Not attached: large.bin. A comment holds at most 10 files and 50 MiB.")
	hand(`DragEvent("drop"`, `[..."123456789"].map((name) => new File([name], name))`)
	p.wantEach(trouble, "e.textContent", "Not attached: 9. A comment holds at most 10 files and 50 MiB.")
	p.Wait(`document.querySelectorAll("` + tray + `").length === 10`)
	p.Click(`[aria-label="Remove pasted.txt"]`)
	p.act("save")
	p.wantEach(".comment img", "e.alt + e.naturalWidth", "picked.png8")
	if links := browsertest.Eval[int](p, `document.querySelectorAll(".comment a[download]").length`); links != 8 {
		t.Errorf("the comment offers %d downloads, want 8", links)
	}
}

func (p *commentsTab) sibling() *commentsTab {
	return &commentsTab{filesPage: filesPage{p.Sibling(), p.t}, site: p.site, review: p.review}
}

func TestUnsavedTextBelongsToTheWorkspace(t *testing.T) {
	t.Parallel()
	views := patchtest.PackViews(t,
		pack.ViewSpec{Info: archive.View{Name: archive.Contribution}, Patch: strings.NewReader(numberedFile("a", 5))},
		pack.ViewSpec{Info: archive.View{Name: archive.Workspace}, Patch: strings.NewReader(numberedFile("0", 9))},
	)
	p := newCommentsTab(t, servertest.Options{}, string(views))
	first := p.review
	p.open("")
	p.beginOn(`[data-after="2"]`)
	p.write("precious")
	wantElsewhere := func(where string) {
		t.Helper()
		p.act("unsaved")
		p.wantEach(".thread .where", "e.textContent", "a, line 2, in "+where)
		p.wantEach("[data-comment-panel] textarea", "e.value", "precious")
		p.act("send")
		p.Wait(says("1 unsaved comment would be left out"))
	}
	p.open("&view=workspace")
	wantElsewhere("another view")

	p.review = p.site.Publish(model.Publication{Room: "shop", Agent: "other"}, []byte(numberedFile("a", 5)))
	p.open("")
	p.wantEach("[data-send-bar]", "e.hidden", "true")

	p.publish(numberedFile("0", 1) + numberedFile("a", 6))
	p.open("")
	wantElsewhere("another turn or revision")
	p.act("save")
	p.wantEach(`[data-path="a"] [data-after="2"] + .threads .prose`, "e.textContent.trim()", "precious")
	if began := p.threads()[0].Review; began != first {
		t.Errorf("the thread began in %s, want %s", began, first)
	}
}

func TestTakesUpTextThatAnEarlierReleaseKept(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	p.open("")
	p.run(`const { caller, archive, view } = document.querySelector("[data-viewer]").dataset;
		const place = { view, path: "a", file: 0, side: "after", line: 2, end_line: 2, offset: 2, end_offset: 2 };
		const unsent = { id: "1f", key: "", thread: "", edits: "", place, lines: "x", body: "old", attachments: [] };
		const key = ["quire_unsent", caller, archive.replace("/archive", ""), view, "1f"].join(" ");
		localStorage.setItem(key, JSON.stringify(unsent))`)
	p.open("")
	p.wantEach(`[data-after="2"] + .threads textarea`, "e.value", "old")
	p.act("save")
	p.Wait(`localStorage.length === 0`)
	p.wantStored("a after 2-2: old")
}

func TestTwoTabsShareUnsavedTextAndSaveItOnce(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	p.open("")
	p.beginOn(`[data-after="2"]`)
	p.write("once")

	// These two hear nothing of the others, as when a browser has frozen them.
	deaf := func() *commentsTab {
		tab := p.sibling()
		tab.open("")
		tab.wantEach("textarea", "e.value", "once")
		tab.run(`Object.defineProperty(StorageEvent.prototype, "key", { get: () => null })`)
		return tab
	}
	same, changed := deaf(), deaf()
	other := p.sibling()
	other.open("")
	other.run(`document.querySelector("textarea").focus()`)
	other.press("!")
	p.Wait(`document.querySelector("textarea").value.includes("!")`)
	other.press(kb.Backspace)
	p.wantEach("textarea", "e.value", "once")
	const save = `document.querySelector('[data-action="save"]').click()`
	for _, tab := range []*commentsTab{p, same} {
		tab.run(save)
		tab.wantEach(".composer", "1")
	}
	other.wantEach(".composer", "1")
	other.wantTexts("once")
	p.wantStored("a after 2-2: once")

	changed.run(`const text = document.querySelector("textarea");
		text.value = "twice";
		text.dispatchEvent(new Event("input"));` + save)
	changed.Wait(says("another tab has saved it with other text"))
	changed.run(save)
	changed.wantEach(".composer", "1")
	p.wantStored("a after 2-2: once", "a after 2-2: twice")
}

func TestSuggestsWholeLinesOrNone(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("wide ", 1000) + "end"
	p := newCommentsTab(t, servertest.Options{}, patchtest.AddedLines("a", long, strings.Repeat("x", 40_000)))
	p.draft(p.site, "a", 1, "first")
	p.draft(p.site, "a", 2, "second")
	p.open("")
	const suggest = `for (const action of ["reply", "suggest"]) {
		document.querySelector('[data-after="%d"] + .threads [data-action="' + action + '"]').click();
	}`
	p.wantTexts("first", "second")
	p.run(fmt.Sprintf(suggest, 1))
	p.wantEach("textarea", "e.value", "```suggestion\n"+long+"\n```\n")
	p.run(fmt.Sprintf(suggest, 2))
	p.wantEach(".composer .trouble", "e.textContent", "", "No change can be suggested here: line 2 is too long.")
}

func TestAsksBeforeLeavingTextThatTheBrowserCannotKeep(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	p.open("")
	const mayLeave = `dispatchEvent(new Event("beforeunload", { cancelable: true }))`
	p.beginOn(`[data-after="2"]`)
	p.write("kept")
	p.Wait(mayLeave)
	p.run(`Storage.prototype.setItem = () => { throw new Error("full"); }`)
	p.write("!")
	p.Wait("!" + mayLeave)
	p.save("")
	p.Wait(mayLeave)
}
