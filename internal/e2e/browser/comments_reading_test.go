package browser_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestKeepsThreadsAndThePlaceWhileScrolling(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5000)+numberedFile("package-lock.json", 3))
	far, folded := p.draft(p.site, "a", 3000, "far"), p.draft(p.site, "package-lock.json", 2, "folded")
	p.open("#comment-" + far)
	p.wantInSight(far)

	const row = `document.querySelector('[data-after="3000"]').getBoundingClientRect().top`
	p.Wait(`document.querySelector('[data-after="2980"]')`)
	before := browsertest.Eval[float64](p, row)
	p.draft(p.site, "a", 2980, "above")
	p.send(p.site)
	p.wantTexts("above", "far")
	if after := browsertest.Eval[float64](p, row); after != before {
		t.Errorf("a thread above the screen moved a row from %v to %v", before, after)
	}

	p.Click(`.thread:has(#comment-` + far + `) [data-action="reply"]`)
	p.write("unfinished")
	p.press(kb.Escape, kb.End)
	p.wantEach("[data-folded-comments]", "e.textContent", "It has 1 comment.")
	p.wantEach(".thread", "1")
	p.key("s")
	p.Wait(`document.querySelector('[data-layout="split"] .pair')`)
	p.run(`location.hash = "comment-` + folded + `"`)
	p.wantInSight(folded)
	p.act("unsaved")
	p.wantInSight(far)
	p.wantEach(".pair + .threads textarea:focus", "e.value", "unfinished")
}

func TestListsResolvedAndOutdatedThreads(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 900)+numberedFile("b", 3))
	kept := p.draft(p.site, "a", 800, "kept")
	done := p.draft(p.site, "a", 1, "done")
	lost := p.draft(p.site, "b", 2, "lost")
	p.send(p.site)
	expect(t, p.site.Do(http.MethodPut, "/api/v1/comments/"+done+"/resolved", ""), "204")
	p.publish(numberedFile("a", 900) + newFiles("other", 3, "b"))
	p.open("")
	p.wantEach("[data-static-comments], [data-comment-link]:not([hidden])", "1")
	p.act("comments")
	p.wantEach("[data-comment-panel] .switch > *", "e.textContent", "All 3", "Open 2", "Resolved 1", "Outdated 1")
	for _, step := range [][3]string{{"resolved", "done", done}, {"outdated", "lost", lost}} {
		p.act("filter-" + step[0])
		p.wantEach("[data-listed] .gist", "e.textContent", step[1])
		p.Click("[data-listed]")
		p.wantInSight(step[2])
	}
	p.wantEach("[data-outdated] .quote", "e.textContent", "line 2 of b")
	p.act("filter-open")
	p.run(`[...document.querySelectorAll("[data-listed]")].find((e) => e.textContent.includes("kept")).click()`)
	p.wantInSight(kept)
}

// The server's answer is replaced by one with many threads, since writing them one by one would take long.
func TestDrawsFewOfManyThreadsAndDoesNotWaitForThem(t *testing.T) {
	t.Parallel()
	const total = 5000
	release := make(chan struct{})
	var reads atomic.Int32
	var p *commentsTab
	p = newCommentsTab(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/comments") {
				next.ServeHTTP(w, r)
				return
			}
			reads.Add(1)
			select {
			case <-release:
			case <-r.Context().Done():
			}
			var page model.Threads
			for n := range int64(total) {
				id, line := fmt.Sprint("c", n), max(1, (n-1000)*5) // the first thousand share a line
				place := model.Place{
					Location: model.Location{
						Path:    "a",
						File:    new(0),
						Side:    model.SideAfter,
						Line:    line,
						EndLine: line,
					},
					Offset:    line,
					EndOffset: line,
				}
				page.Threads = append(
					page.Threads,
					model.Thread{ID: id, Place: &place, Comments: []model.Comment{{ID: id, Body: id}}},
				)
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, p.json(page))
		})
	}}, numberedFile("a", total*4))
	p.visit(p.site.ReviewLink(p.review))
	close(release)
	p.Wait(`document.querySelector('[data-comments="ready"]') && document.querySelector('[data-action="more"]')`)
	p.key("l")
	p.run(`document.querySelector(".comment-index").scrollTop = 1e7`)
	p.Click(fmt.Sprintf(`[data-listed="%d"]`, total-1))
	p.wantInSight(fmt.Sprint("c", total-1))
	p.run(
		`document.querySelector(".comment-index").scrollTop = 500 * document.querySelector("[data-listed]").offsetHeight`,
	)
	p.Click(`[data-listed="501"]`)
	p.wantInSight("c501")
	if drawn := browsertest.Eval[int](
		p,
		`document.querySelectorAll(".thread, [data-listed]").length`,
	); drawn > 150 ||
		reads.Load() != 1 {
		t.Errorf("%d threads and entries are drawn after %d reads, want few after one", drawn, reads.Load())
	}
}

func TestSharesTheRoomsStreamWithComments(t *testing.T) {
	t.Parallel()
	var streams atomic.Int32
	p := newCommentsTab(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/api/v1/events" {
				streams.Add(1)
			}
			next.ServeHTTP(w, r)
		})
	}}, numberedFile("a", 3))
	p.visit(p.site.Origin + model.RoomPath("shop") + "?tab=workspace&key=" + p.site.Key)
	p.Wait(`document.querySelector('[data-live="open"] [data-comments="ready"]')`)
	p.draft(p.site, "a", 1, "news")
	p.send(p.site)
	p.wantTexts("news")
	if streams.Load() != 1 {
		t.Errorf("the page opened %d streams, want 1", streams.Load())
	}

	t.Log("a review without a room has its own stream, and gives it up out of sight")
	p.review = p.site.Keep(patchtest.Pack(t, []byte(numberedFile("b", 3))))
	p.open("")
	setHidden := func(hidden bool, live string) {
		p.run(
			fmt.Sprintf(
				`Object.defineProperty(document, "hidden", {value: %t, configurable: true}); document.dispatchEvent(new Event("visibilitychange"))`,
				hidden,
			),
		)
		p.wantEach("html", "e.dataset.live", live)
	}
	p.draft(p.site, "b", 1, "first")
	p.send(p.site)
	p.wantTexts("first")
	setHidden(true, "closed")
	p.draft(p.site, "b", 2, "meanwhile")
	setHidden(false, "open")
	p.wantTexts("first", "meanwhile")
}

func TestKeepsMarkupInCommentsInert(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=alert(1)><b id=own>`
	p := newCommentsTab(t, servertest.Options{}, newFiles(markup, 1, "a"))
	guest := p.guest(model.RoleComment, markup)
	file := servertest.JSON[model.Attachment](
		guest,
		http.StatusCreated,
		http.MethodPost,
		p.route("/attachments?name="+url.QueryEscape(markup)),
		markup,
		"Content-Type",
		"text/html",
	)
	p.draft(
		guest,
		"a",
		1,
		"see "+markup+" [link](javascript:alert(1)) ![](/x.png)\n\n```suggestion\n"+markup+"\n```",
		file.ID,
	)
	p.send(guest)
	p.open("")
	p.act("comments")
	p.wantEach(".comment > header b, .attachments a, [data-listed] .by b", "e.textContent", markup, markup, markup)
	p.Wait(fmt.Sprintf(`document.querySelector(".suggestion").textContent.includes(%q)`, markup))
	p.wantEach(`img, #own, [onerror], [href^="javascript"]`, "e.outerHTML")
}

func TestCommentsAreAccessible(t *testing.T) {
	t.Parallel()
	tab, audit := auditor(t)
	p := &commentsTab{filesPage: filesPage{tab, t}, site: servertest.Start(t, servertest.Options{})}
	p.publish(variedPatch)
	done := p.draft(p.site, "src/tide.go", 10, "Fine")
	p.draft(p.site, "src/tide.go", 11, "See [this](https://example.com)\n\n```suggestion\n\treturn 2\n```")
	p.send(p.site)
	p.draft(p.site, "package-lock.json", 0, "Why?")
	expect(t, p.site.Do(http.MethodPut, "/api/v1/comments/"+done+"/resolved", ""), "204")
	p.open("")
	p.beginOn(`[data-file="0"] [data-kind="deleted"]`)
	p.act("save")
	p.Wait(says("Write something first"))
	p.act("comments")
	audit("threads, a composer and the panel")
	p.Resize(390, 800)
	audit("the panel on a phone")
	p.act("close-comments")
	audit("threads on a phone")
	p.Wait(`document.documentElement.scrollWidth <= innerWidth`)
}

func TestKeepsThePlaceWhenTheListOfCommentsOpens(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 3000, Padding: 90})
	p := newCommentsTab(t, servertest.Options{}, string(patch))
	p.draft(p.site, "src/f0.txt", 2005, "here")
	p.open("&path=src/f0.txt&offset=2001")
	p.wantTexts("here")
	browsertest.Eval[bool](p, readerScript+"reader.settle().then(() => true)")
	p.act("comments")
	p.Wait(`document.querySelector("[data-listed]")`)
	if top := browsertest.Eval[int](p, "reader.settle().then(() => reader.visible()[0].number)"); top != 2000 {
		t.Errorf("the top line is %d, want 2000", top)
	}
}
