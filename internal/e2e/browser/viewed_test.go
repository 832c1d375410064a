package browser_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

const viewedNotice = `[data-viewed-notice]:not([hidden])`

// wantViewed waits until exactly these files are checked, folded for that reason and ticked in the tree.
func (p filesPage) wantViewed(tally string, paths ...string) {
	p.t.Helper()
	p.wantEach("[data-viewed-count]", "e.textContent", tally)
	p.wantEach(".file:has([data-viewed]:checked)", "e.dataset.path", paths...)
	p.wantEach(`.file:has([data-folded*="viewed"] .note)`, "e.dataset.path", paths...)
	p.wantEach("[data-entry]:has(.tick)", "e.title", paths...)
}

// awaitStored waits until that many marks have been saved, wherever the page keeps them.
func (p filesPage) awaitStored(count string) {
	p.t.Helper()
	browsertest.Eval[bool](p, `(async () => {
		const url = document.querySelector("[data-viewer]").dataset.archive?.replace(/archive$/, "viewed");
		const stored = async () => (url ? (await (await fetch(url)).json()).marks?.length ?? 0 : localStorage.length);
		while ((await stored()) !== `+count+`) await new Promise(requestAnimationFrame);
		return true;
	})()`)
}

func TestViewedMarksLastUntilAFileChanges(t *testing.T) {
	t.Parallel()
	servedAndExported(t, func(p filesPage, addressOf func(string) string) {
		first := addressOf(newFiles("marzipan", 2, "almond/a", "almond/b", "almond/c"))
		p.visit(first)
		p.wantViewed("0 of 3 viewed")
		p.press("v")
		p.wantViewed("1 of 3 viewed", "almond/a")
		p.Click(`[data-file="1"] [data-viewed]`)
		p.wantViewed("2 of 3 viewed", "almond/a", "almond/b")
		p.awaitStored("2")
		if stored := browsertest.Eval[string](
			p,
			`JSON.stringify([{...localStorage}, {...sessionStorage}])`,
		); strings.Contains(stored, "almond") ||
			strings.Contains(stored, "marzipan") {
			p.t.Errorf("the browser stores review text: %s", stored)
		}

		p.visit(first)
		p.wantViewed("2 of 3 viewed", "almond/a", "almond/b")

		p.t.Log("a later change, in which a differs and b has moved")
		p.visit(addressOf(newFiles("nougat", 2, "0", "almond/a") + newFiles("marzipan", 2, "almond/b", "almond/c")))
		p.wantViewed("1 of 4 viewed", "almond/b")
		p.Click(`[data-file="2"] [data-viewed]`)
		p.wantViewed("0 of 4 viewed")
		p.awaitStored("1")
		p.visit(first)
		p.wantViewed("1 of 3 viewed", "almond/a")
	})
}

func TestCountsViewedFilesOffScreenAndOpensLinksIntoThem(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	p := filesPage{browsertest.New(t), t}
	turn := func() string {
		id := s.Publish(model.Publication{Room: "shop"}, []byte(newFiles("line", 900, "a", "b")))
		return s.ReviewLink(id)
	}
	p.visit(turn() + "&path=b")
	p.press("v")
	p.awaitStored("1")
	later := turn()
	p.visit(later)
	p.wantEach("[data-entry]:has(.tick)", "e.title", "b")
	p.wantEach("[data-viewed-count]", "e.textContent", "1 of 2 viewed")
	p.visit(later + "&path=b&offset=500")
	p.Wait(`document.querySelector('[data-path="b"]:has(:checked) [data-row="500"]')`)
}

func TestAPageFetchesOnlyItsOwnMarks(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	p := filesPage{browsertest.New(t), t}
	id := s.Publish(model.Publication{Room: "shop"}, []byte(newFiles("line", 2, "a", "b")))
	review, err := s.Hub.Review(t.Context(), model.Owner, id)
	s.Must(err)
	p.visit(s.ReviewLink(id))
	p.press("v")
	p.awaitStored("1")
	others := make([]model.Mark, 3000)
	for i := range others {
		others[i] = model.Mark{Path: []string{"a", "b", "(pattern)"}[i%3], Fingerprint: fmt.Sprint("pattern-", i)}
	}
	s.Must(s.Hub.SetViewed(t.Context(), model.Owner, review, others, true))

	p.visit(s.ReviewLink(id))
	p.wantViewed("1 of 2 viewed", "a")
	fetched := browsertest.Eval[int](p, `performance.getEntriesByType("resource")
		.filter((e) => e.name.includes("/viewed")).reduce((sum, e) => sum + e.decodedBodySize, 0)`)
	if fetched == 0 || fetched > 200 {
		t.Errorf("the page fetched %d bytes of marks, want one mark", fetched)
	}
}

func TestSaysWhenMarksCannotBeSavedOrRead(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	s := servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if down.Load() && strings.HasSuffix(r.URL.Path, "/viewed") {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	p := filesPage{browsertest.New(t), t}
	id := s.Publish(model.Publication{Room: "shop"}, []byte(newFiles("line", 2, "a")))
	address := s.ReviewLink(id)
	retry := func(message string) {
		t.Helper()
		p.wantEach(viewedNotice, "e.firstChild.data", message)
		p.wantViewed("0 of 1 viewed")
		down.Store(false)
		p.Click(viewedNotice + " button")
		p.wantViewed("1 of 1 viewed", "a")
		p.awaitStored("1")
	}
	p.visit(address)
	down.Store(true)
	p.press("v")
	retry("The viewed mark was not saved: the server answered 502.")
	down.Store(true)
	p.visit(address)
	retry("Your viewed marks could not be read: the server answered 502.")
}

func TestViewedMarksInTheOfflineViewer(t *testing.T) {
	t.Parallel()
	p := filesPage{browsertest.New(t), t}
	viewer := savedFile(
		t,
		"viewer.html",
		servertest.Start(t, servertest.Options{}).Do("GET", "/offline-viewer", "").Body,
	)
	patch := "diff --git a/logo b/logo\nBinary files a/logo and b/logo differ\n" + newFiles("line", 2, "a", "b")
	const indexed = `document.querySelector(".live:not([data-indexing]) [data-file='2'] [data-viewed]")`
	p.drop(viewer, patch)
	p.Wait(indexed)
	p.Click(`[data-file="2"] [data-viewed]`)
	p.wantViewed("1 of 3 viewed", "b")
	p.Click(`[data-file="0"] [data-viewed]`)
	p.wantEach(viewedNotice, `e.textContent.includes("only while this page is open")`, "true")

	p.drop(viewer, patch)
	p.Wait(indexed)
	p.wantViewed("1 of 3 viewed", "b")

	browsertest.Eval[bool](p, `(() => {
		for (let size = 1 << 22, i = 0; size >= 1; i++) try { localStorage.setItem(i, "x".repeat(size)); } catch { size >>= 1; }
		return true;
	})()`)
	p.Click(`[data-file="1"] [data-viewed]`)
	p.wantEach(viewedNotice, `e.textContent.includes("storage is full")`, "true")
	p.wantViewed("1 of 3 viewed", "b")
}

func TestATickedRuleFoldsOnlyItsOwnReview(t *testing.T) {
	t.Parallel()
	servedAndExported(t, func(p filesPage, addressOf func(string) string) {
		openOverview := func(files int) {
			p.visit(addressOf(patchtest.Codemod(files)))
			p.press("o")
			p.Wait(overviewReady)
		}
		openOverview(30)
		p.Click("[data-tick]")
		p.wantEach("[data-viewed-count]", "e.textContent", "30 of 30 viewed")
		openOverview(40)
		p.wantEach("[data-tick]", "e.checked", "false")
		p.wantEach("[data-viewed-count]", "e.textContent", "0 of 40 viewed")
	})
}
