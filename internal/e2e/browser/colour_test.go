package browser_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/static"
)

const lastLine = `[...document.querySelectorAll('[data-after="3000"] code')].pop()`

func wantColourAtTheEnd(t *testing.T, tab *browsertest.Tab) {
	t.Helper()
	tab.Wait(`document.documentElement.dataset.engine === "ready"`)
	tab.Press(browsertest.End)
	tab.Wait(lastLine + `?.querySelector(".tk")`)
	if got, want := browsertest.Eval[string](
		tab,
		lastLine+".textContent",
	), `var v2999 = f(2999, "<&>") // note`; got != want {
		t.Errorf("the last line reads %q, want %q", got, want)
	}
}

func TestColoursRowsAndKeepsTheSelection(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Serve(t, patchtest.Pack(t, patchtest.GoSource(3000)))
	openReview(tab, s, "")
	wantColourAtTheEnd(t, tab)

	// A row is selected in the task that draws it, so before it can have colour.
	browsertest.Eval[chromedp.Void](tab, `window.row = (n) => document.querySelector('[data-after="' + n + '"] code');
		new MutationObserver((_, observer) => {
			if (!row(2)) return;
			observer.disconnect();
			getSelection().setBaseAndExtent(row(2).firstChild, 1, row(2).firstChild, 6);
		}).observe(reader.scroller, {childList: true, subtree: true})`)
	tab.Press(browsertest.Home)
	tab.Wait(`row(3)?.querySelector(".tk")`)
	if got := browsertest.Eval[string](tab, "getSelection().toString()"); got != "ar v1" {
		t.Errorf("the selection became %q", got)
	}
	browsertest.Eval[chromedp.Void](tab, "getSelection().removeAllRanges()")
	tab.Wait(`row(2).querySelector(".tk")`)
}

func TestColoursAnExportOffline(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	path := filepath.Join(t.TempDir(), "review.html")
	if err := os.WriteFile(path, servertest.Export(t, patchtest.Pack(t, patchtest.GoSource(3000))), 0o600); err != nil {
		t.Fatal(err)
	}
	tab.GoOffline()
	tab.Navigate(browsertest.FileURL(path))
	wantColourAtTheEnd(t, tab)
}

// everyToken changes a word of each class, within a file whose start is too long for the server to colour the change.
func everyToken() []byte {
	const line = `var a%d int%d = f%d(%d, "s %d") + g(true, "same", int8(x)) + h(y, z, 1) // c %d` + "\n"
	return fmt.Appendf(
		patchtest.GoSource(110),
		"diff --git a/b.go b/b.go\n--- a/b.go\n+++ b/b.go\n@@ -1,2 +1,2 @@\n "+line+"-"+line+"+"+line,
		0,
		8,
		0,
		0,
		0,
		0,
		1,
		16,
		1,
		1,
		1,
		1,
		2,
		32,
		2,
		2,
		2,
		2,
	)
}

// faintTokens puts each class on each background of a row, and lists those below WCAG AA.
const faintTokens = `(() => {
	const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
	const luminance = (colours) => {
		for (canvas.fillStyle of colours) canvas.fillRect(0, 0, 1, 1);
		const [r, g, b] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (v) => (v /= 255) <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const behind = (element) => element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
	const faint = [];
	for (const place of ["context] > code", "added] > code", "deleted] > code", "added] .word", "deleted] .word"]) {
		const parent = document.querySelector('[data-path="b.go"] [data-kind=' + place);
		for (const className of ["tk", "ts", "tn", "tf", "tt", "tc"]) {
			const token = parent.appendChild(Object.assign(document.createElement("span"), {className}));
			const [ink, paper] = [luminance([getComputedStyle(token).color]), luminance(behind(token))];
			const ratio = Math.max(ink / paper, paper / ink);
			if (ratio < 4.5) faint.push(className + " in [" + place + ": " + ratio.toFixed(2));
			token.remove();
		}
	}
	return faint;
})()`

func TestColoursBothLayoutsLegibly(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Serve(t, patchtest.Pack(t, everyToken()))
	for _, layout := range []string{"unified", "split"} {
		openReview(tab, s, "&layout="+layout)
		tab.Press(browsertest.End)
		tab.Wait(
			`["added", "deleted"].every((kind) => document.querySelector('[data-path="b.go"] [data-kind=' + kind + '] .word .tt'))`,
		)
		for _, theme := range []string{"light", "dark"} {
			setTheme(tab, theme)
			if faint := browsertest.Eval[[]string](tab, faintTokens); len(faint) > 0 {
				t.Errorf("%s, %s: too little contrast: %q", layout, theme, faint)
			}
		}
	}
}

func TestGivesUpOnALexerThatHangs(t *testing.T) {
	t.Parallel()
	const hang = `addEventListener("message", ({data}) => { while (data.operation === "rows" && data.path === "slow.py"); });`
	tab := browsertest.New(t)
	site := servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/colour.js") {
				next.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = w.Write(append([]byte(hang), static.ColourWorker()...))
		})
	}})
	slow := bytes.ReplaceAll(patchtest.GoSource(150), []byte("a.go"), []byte("slow.py"))
	s := site.Serve(patchtest.Pack(t, append(slow, patchtest.GoSource(150)...)))
	tab.Resize(1280, 1600) // so that rows of both files are drawn
	openReview(tab, s, "&path=slow.py&offset=30")
	tab.Wait(`document.querySelector('[data-path="a.go"] .tk')`)
	if browsertest.Eval[bool](tab, `!!document.querySelector('[data-path="slow.py"] [data-after="150"] code span')`) {
		t.Error("the lexer did not hang")
	}
}
