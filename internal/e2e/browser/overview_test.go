package browser_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

const overviewReady = `document.querySelector('[data-overview="ready"]:not([hidden])')`

// renamedCalls changes a call on lines 11, 21 and so on, in hunks of five rows. The planted one also changes its argument.
func renamedCalls(path string, calls, planted int) string {
	var patch strings.Builder
	fmt.Fprintf(&patch, "diff --git a/%s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n", path)
	for i := 1; i <= calls; i++ {
		argument := fmt.Sprint("value", i)
		if i == planted {
			argument = "password"
		}
		fmt.Fprintf(
			&patch,
			"@@ -%d,3 +%[1]d,3 @@\n start()\n-log.Printf(value%d)\n+slog.Info(%s)\n stop()\n",
			10*i,
			i,
			argument,
		)
	}
	return patch.String()
}

// codemod has a rename with one planted edit, a block that is moved and edited, changed indentation and a skipped test.
func codemod(quietFiles int) string {
	var patch strings.Builder
	patch.WriteString(renamedCalls("a/first.go", 1, 0))
	for i := range quietFiles {
		patch.WriteString(renamedCalls(fmt.Sprintf("b/quiet%04d.go", i), 1, 0))
	}
	patch.WriteString(renamedCalls("c/long.go", 400, 300))
	var block string
	for i := range 20 {
		block += fmt.Sprintf("-\ttotal%d := weigh(cargo[%[1]d], harbour.Tariff)\n", i)
	}
	patch.WriteString(
		"diff --git a/d/from.go b/d/from.go\n--- a/d/from.go\n+++ b/d/from.go\n@@ -1,21 +1 @@\n package d\n" + block,
	)
	block = strings.Replace(strings.ReplaceAll(block, "-", "+"), "cargo[9]", "ballast", 1)
	patch.WriteString(
		"diff --git a/d/to.go b/d/to.go\n--- a/d/to.go\n+++ b/d/to.go\n@@ -1 +1,21 @@\n package d\n" + block,
	)
	patch.WriteString(
		"diff --git a/e/x_test.go b/e/x_test.go\n--- a/e/x_test.go\n+++ b/e/x_test.go\n@@ -1 +1,2 @@\n func TestX(t *testing.T) {\n+\tt.Skip()\n",
	)
	for _, path := range []string{"e/one.py", "e/two.py"} {
		fmt.Fprintf(
			&patch,
			"diff --git a/%s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1,2 +1,2 @@\n if a:\n-    pay()\n+pay()\n",
			path,
		)
	}
	return patch.String()
}

func (p filesPage) back() {
	p.t.Helper()
	browsertest.Eval[chromedp.Void](p, "history.back()")
}

// wantOnScreen waits until an element among the rows is in sight, and gives this text.
func (p filesPage) wantOnScreen(selector, text string) {
	p.t.Helper()
	p.Wait(
		fmt.Sprintf(
			`document.querySelector('[data-scroller][aria-busy="false"]') && [...document.querySelectorAll("[data-scroller] " + %q)].some((e) => {
		const { top, bottom } = e.getBoundingClientRect();
		return top > 0 && bottom <= innerHeight && e.checkVisibility({ visibilityProperty: true }) && e.textContent.includes(%q);
	})`,
			selector,
			text,
		),
	)
}

func (p filesPage) wantCodemodOverview() {
	p.t.Helper()
	p.wantEach(`[data-part="totals"] h2`, "e.textContent.trim()", "1 rewrite. 1 block moves. 5 edits change code.")
	p.wantEach("[data-left] b", "e.textContent", "11 lines")
	p.wantEach("[data-part]", "e.dataset.part", "totals", "findings", "hints", "patterns", "moves", "folders")
	p.wantEach(".legend li", "e.textContent", "Code changes 9", "Formatting and rules 920", "Moved 38")
	p.wantEach(
		"[data-finding] a.place",
		"e.textContent",
		"e/x_test.go:2",
		"c/long.go:3001",
		"d/from.go:11",
		"d/to.go:11",
		"e/one.py:2",
		"e/two.py:2",
	)
	p.wantEach(
		`[data-finding="in_move"] :is(b, .word)`,
		"e.textContent",
		"Edited inside moved code",
		"cargo[9]",
		"ballast",
	)
	p.wantEach("[data-hint]", "e.dataset.hint", "skipped_test", "edited_move")
	p.wantEach(
		".pattern > details > summary > *",
		"e.textContent.trim()",
		"Rewrite",
		"log.Printf → slog.Info",
		"460 places in 62 files, 1 exception",
	)
	p.wantEach("[data-move] :is(a, .times)", "e.textContent.trim()", "d/from.go:2", "d/to.go:2", "20 lines, 1 edited")
	p.wantEach("[data-folder-row]", "e.dataset.folderRow", "c", "b", "d", "e", "a")

	p.Click(`[data-pattern="0"] summary`)
	p.wantEach(
		".rule-body > .edit code",
		`e.textContent + !!e.querySelector(".word")`,
		"log.Printf(value1)true",
		"slog.Info(value1)true",
	)
	p.wantEach(
		".near-edits :is(h3, code)",
		"e.textContent",
		"This edit nearly matches",
		"log.Printf(value300)",
		"slog.Info(password)",
	)
}

func TestOverviewLeadsIntoTheRowsAndBack(t *testing.T) {
	t.Parallel()
	servedAndExported(t, func(p filesPage, addressOf func(string) string) {
		p.visit(addressOf(codemod(60)))
		p.Click("[data-open-overview]")
		p.Wait(overviewReady)
		p.wantCodemodOverview()
		p.Click(".near-edits a.place")
		p.wantOnScreen(".chosen", "slog.Info(password)")
		p.Click(".chosen [data-to-pattern]")
		p.Wait(overviewReady + ` && document.activeElement.dataset.pattern === "0"`)
		p.back()
		p.wantOnScreen(".chosen", "slog.Info(password)")
		p.back()
		p.Wait(overviewReady)
		p.visit(browsertest.Eval[string](p, "location.href"))
		p.Wait(overviewReady)
		p.Click(`[data-folder-row="d"] a`)
		p.wantCurrent("d/from.go")

		for _, layout := range []string{"split", "unified"} {
			p.setLayout(layout)
			p.wantEach(
				`[data-moved="edited"] code`,
				"e.textContent.trim()",
				"total9 := weigh(cargo[9], harbour.Tariff)",
				"total9 := weigh(ballast, harbour.Tariff)",
			)
			p.Wait(`document.querySelectorAll('[data-moved="same"]').length === 38`)
			p.wantEach(`[data-moved="edited"] .word`, "e.textContent", "cargo[9]", "ballast")
			p.wantEach(
				`[data-path="d/to.go"] [data-quote]`,
				"e.textContent.trim()",
				"total9 := weigh(cargo[9], harbour.Tariff)",
			)
			p.Click(`[data-path="d/to.go"] [data-note="move"] a`)
			p.wantOnScreen(`[data-path="d/from.go"] .chosen`, "total0")
		}
	})
}

func TestTicksAPattern(t *testing.T) {
	t.Parallel()
	servedAndExported(t, func(p filesPage, addressOf func(string) string) {
		address := addressOf(codemod(3))
		for _, step := range [][2]string{{"0 of 10 viewed", "4 of 10 viewed"}, {"4 of 10 viewed", "0 of 10 viewed"}} {
			p.visit(address)
			p.press("o")
			p.Wait(overviewReady)
			p.wantEach("[data-viewed-count]", "e.textContent", step[0])
			p.Click(`[data-pattern="0"] [data-tick]`)
			p.wantEach("[data-viewed-count]", "e.textContent", step[1])
		}
		p.awaitStored("0")
	})
}

func TestShowsOnlyWhatIsLeftToRead(t *testing.T) {
	t.Parallel()
	servedAndExported(t, func(p filesPage, addressOf func(string) string) {
		p.visit(addressOf(codemod(3000)))
		p.Click("[data-only-left]")
		p.wantEach(
			"[data-left-total]",
			"e.textContent",
			"6,836 lines folded. Left to read: 11 lines in 7 of 3,007 files.",
		)
		for _, layout := range []string{"split", "unified"} {
			p.setLayout(layout)
			p.Press(browsertest.Home)
			p.wantEach(
				"[data-passed] .note",
				"e.firstChild.data",
				"Folded: 6,000 lines in 3,000 files with nothing left to read (rules), b/quiet0000.go to b/quiet2999.go.",
				"Folded: 598 lines explained by rules.",
				"Folded: 200 lines explained by rules.",
				"Folded: 9 lines moved.",
				"Folded: 10 lines moved.",
				"Folded: 9 lines moved.",
				"Folded: 10 lines moved.",
			)
			p.wantCurrent("a/first.go")
			p.press("j")
			p.wantCurrent("c/long.go")
			p.wantOnScreen("code", "slog.Info(password)")
			p.press("k")
			p.wantCurrent("a/first.go")
		}

		p.t.Log("the place is kept")
		p.press("j")
		p.wantCurrent("c/long.go")
		p.press("r")
		p.wantOnScreen("code", "slog.Info(value301)")
		p.wantOnScreen("code", "slog.Info(password)")
		p.press("r")
		p.wantOnScreen("[data-passed]", "200 lines")
		p.Click(`[data-path="c/long.go"] [data-passed]:last-child button`)
		p.wantOnScreen("code", "slog.Info(value301)")

		p.press("/")
		typeSearch(p.Tab, "Info(value77)")
		p.wantOnScreen(".chosen", "slog.Info(value77)")
	})
}

func TestFoldsNoComment(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, codemod(9))
	p.draft(p.site, "b/quiet0004.go", 11, "Why this one?")
	p.open("")
	p.press("r")
	p.wantOnScreen("[data-passed]", "b/quiet0000.go to b/quiet0003.go")
	p.wantOnScreen("[data-thread]", "Why this one?")
	p.draft(p.site, "b/quiet0001.go", 11, "And this?")
	p.send(p.site)
	p.wantOnScreen("[data-thread]", "And this?")
}

func TestAnalysesADroppedPatch(t *testing.T) {
	t.Parallel()
	p := filesPage{browsertest.New(t), t}
	p.drop(
		savedFile(t, "viewer.html", servertest.Start(t, servertest.Options{}).Do("GET", "/offline-viewer", "").Body),
		codemod(60),
	)
	p.Wait(`document.querySelector(".live")`)
	p.press("o")
	p.wantCodemodOverview()
}

func TestAnalysesAnArchiveOfEarlierRulesAgain(t *testing.T) {
	t.Parallel()
	released, err := filepath.Abs("../../compatibility/testdata/format-1/turn.quire")
	if err != nil {
		t.Fatal(err)
	}
	p := filesPage{browsertest.New(t), t}
	p.Navigate(
		browsertest.FileURL(
			savedFile(
				t,
				"viewer.html",
				servertest.Start(t, servertest.Options{}).Do("GET", "/offline-viewer", "").Body,
			),
		),
	)
	p.Wait(`document.documentElement.dataset.engine === "ready"`)
	p.Pick(`input[type="file"]`, released)
	p.Wait(`document.querySelector(".live")`)
	p.press("o")
	// The stored analysis has no findings, and takes three edits for a pattern.
	p.Wait(overviewReady + ` && document.querySelector("[data-finding]")`)
	p.Wait(`![...document.querySelectorAll(".pattern")].some((e) => e.textContent.includes("slog.Info"))`)
}

func TestSaysThatTheAnalysisRunsOrHasFailed(t *testing.T) {
	t.Parallel()
	var status atomic.Int32
	s := servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if forced := status.Load(); forced != 0 && strings.HasSuffix(r.URL.Path, "/analysis") {
				w.WriteHeader(int(forced))
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	p := filesPage{browsertest.New(t), t}
	status.Store(http.StatusAccepted)
	p.visit(s.ReviewLink(s.Publish(model.Publication{Room: "shop"}, []byte(codemod(1)))))
	p.wantOnScreen("code", "slog.Info(value1)")
	p.press("o")
	p.wantEach(".overview-body", "e.textContent", "The analysis is still running…")
	status.Store(http.StatusBadGateway)
	p.wantEach(".overview-body .failure", `e.textContent.startsWith("The analysis failed")`, "true")
	status.Store(0)
	p.Click(".overview-body .failure button")
	p.Wait(overviewReady)
}

func TestOverviewWithoutScripts(t *testing.T) {
	t.Parallel()
	p := filesPage{browsertest.New(t), t}
	p.DisableScripts()
	s := servertest.Serve(t, patchtest.Pack(t, []byte(codemod(60))))
	expect(t, s.Get(s.APIPath+"/patterns"), "200") // waits for the analysis
	expect(t, s.Get(s.PagePath+"/overview?pattern=2"), "400")
	expect(t, s.Get(s.PagePath+"/overview?pattern=0&group=900"), "400")
	expect(t, s.Get(s.PagePath+"/overview?unique=-1"), "400")
	expect(t, s.Get(s.PagePath+"/overview?unique=10&findings=900"), "200")
	expect(t, s.Get(s.PagePath+"/overview?unique=900&hints=900&pattern=0&near=900&places=900"), "200")
	p.Navigate(s.ReviewLink(s.ID))
	p.Follow("[data-open-overview]")
	p.wantCodemodOverview()
	p.Follow(".near-edits a.place")
	p.Wait(`document.querySelector("[data-kind] code").textContent === "slog.Info(password)"`)
}

func TestOverviewIsAccessible(t *testing.T) {
	t.Parallel()
	tab, audit := auditor(t)
	p := filesPage{tab, t}
	s := servertest.Serve(t, patchtest.Pack(t, []byte(codemod(1))))
	p.visit(s.Origin + s.PagePath + "?overview=1&key=" + s.Key)
	p.Wait(overviewReady)
	p.Click(`[data-pattern="0"] summary`)
	p.Wait(`document.querySelector(".places")`)
	audit("overview")
	p.Click(".overview-bar button")
	p.Wait(`document.querySelector("[data-passed]") && document.querySelector("[data-moved]")`)
	audit("what is left")
	p.Resize(390, 800)
	p.Navigate(s.Origin + s.PagePath + "/overview")
	audit("prerendered, on a phone")
}
