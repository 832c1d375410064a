package browser_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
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
