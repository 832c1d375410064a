package server_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/browsertest"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/patchtest"
	"github.com/quire-review/quire/server"
)

const keyword = `<span class="tk">var</span>`

// goSource adds a file with one keyword on each line.
func goSource(lines int) []byte {
	patch := fmt.Appendf(nil, "diff --git a/a.go b/a.go\nnew file mode 100644\n--- /dev/null\n+++ b/a.go\n@@ -0,0 +1,%d @@\n", lines)
	for i := range lines {
		patch = fmt.Appendf(patch, "+var v%d = f(%[1]d, \"<&>\") // note\n", i)
	}
	return patch
}

func TestPrerenderedPagesGetColour(t *testing.T) {
	s := serve(t, patchtest.Pack(t, goSource(300)))
	for referer, want := range map[string]int{"": 99, s.Origin + s.reviewURL: 300} {
		got := 0
		for deadline := time.Now().Add(time.Minute); got == 0 && time.Now().Before(deadline); {
			got = strings.Count(s.get(s.reviewURL+"?path=a.go", "Referer", referer).Body, keyword)
		}
		if got != want {
			t.Errorf("coming from %q, %d rows have colour, want %d", referer, got, want)
		}
	}
}

func exportOf(t *testing.T, packed []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	source := patchtest.Source(packed)
	if err := server.WriteHTML(t.Context(), &out, source, driver.New(driver.Native()).Open(source), ""); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestExportsGetTheSameColourEachTime(t *testing.T) {
	packed := patchtest.Pack(t, goSource(300))
	first := exportOf(t, packed)
	if got := bytes.Count(first, []byte(keyword)); got != 300 {
		t.Errorf("%d rows have colour, want 300", got)
	}
	if !bytes.Equal(first, exportOf(t, packed)) {
		t.Error("a second export differs")
	}
}

const lastLine = `[...document.querySelectorAll('[data-after="3000"] code')].pop()`

func wantColourAtTheEnd(t *testing.T, tab *browsertest.Tab) {
	t.Helper()
	tab.Wait(`document.documentElement.dataset.engine === "ready"`)
	tab.Press(browsertest.End)
	tab.Wait(lastLine + `?.querySelector(".tk")`)
	if got, want := browsertest.Eval[string](tab, lastLine+".textContent"), `var v2999 = f(2999, "<&>") // note`; got != want {
		t.Errorf("the last line reads %q, want %q", got, want)
	}
}

func TestBrowserColoursRowsAndKeepsTheSelection(t *testing.T) {
	tab := browsertest.New(t)
	s := serve(t, patchtest.Pack(t, goSource(3000)))
	s.open(tab, "")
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

func TestBrowserColoursAnExportOffline(t *testing.T) {
	tab := browsertest.New(t)
	path := filepath.Join(t.TempDir(), "review.html")
	if err := os.WriteFile(path, exportOf(t, patchtest.Pack(t, goSource(3000))), 0o600); err != nil {
		t.Fatal(err)
	}
	tab.GoOffline()
	tab.Navigate(browsertest.FileURL(path))
	wantColourAtTheEnd(t, tab)
}
