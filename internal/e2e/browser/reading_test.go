package browser_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"net/http"
	"sync/atomic"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestShowsMarkupAsText(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	const path, code = `<img src=x>'&amp;.html`, `</code><img src=x onerror="alert(1)"><!--`
	hostile := fmt.Appendf(
		nil,
		"diff --git a/%s b/%[1]s\n--- a/%[1]s\t\n+++ b/%[1]s\t\n@@ -1 +1 @@ <img>\n-a\n+%s\n",
		path,
		code,
	)
	filler, _ := patchtest.Numbered(slices.Repeat([]patchtest.Shape{{Lines: 5}}, 200)...)
	s := servertest.Serve(t, patchtest.Pack(t, slices.Concat(hostile, filler, hostile)))
	openReview(tab, s, "")
	for _, file := range []int{0, 201} { // the server draws the first, and the browser the last
		section := fmt.Sprintf(`document.querySelector('[data-file="%d"]')`, file)
		entry := fmt.Sprintf(`document.querySelector('[data-entry="%d"] .name')`, file)
		tab.Wait(section + " && " + entry)
		got := browsertest.Eval[[]string](tab, fmt.Sprintf(`[%s.dataset.path, %[1]s.querySelector("h2").textContent,
			%s.textContent.trim(), %[1]s.querySelector("[data-after]").textContent,
			String(document.querySelector("img"))]`, section, entry))
		if want := []string{path, path, path, code, "null"}; !slices.Equal(got, want) {
			t.Errorf("file %d: got %q, want %q", file, got, want)
		}
		tab.Do(chromedp.KeyEvent(kb.End))
	}
}

func TestUnfoldsAndCopiesCleanCode(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	lines := []string{"\tif a\u202e {", "", strings.Repeat("😀x", 3000), "}"}
	patch := "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1,4 @@\n+" + strings.Join(lines, "\n+") + "\n"
	openReview(tab, servertest.Serve(t, patchtest.Pack(t, []byte(patch))), "")
	for _, offset := range []string{"4095", "8190"} { // parts stop short of half an emoji
		tab.Do(chromedp.Click(chromedp.CSS(`[data-text-offset="` + offset + `"]`)))
	}
	tab.Wait(`!document.querySelector(".part")`)
	got := browsertest.Eval[string](tab, `{
		getSelection().selectAllChildren(document.querySelector("[data-path]"));
		const clipboardData = new DataTransfer();
		reader.scroller.dispatchEvent(new ClipboardEvent("copy", { clipboardData }));
		clipboardData.getData("text/plain");
	}`)
	if want := strings.Join(lines, "\n"); got != want {
		t.Errorf("copied %d bytes, %.40q; want %d bytes, %.40q", len(got), got, len(want), want)
	}
}

func TestRetriesAFailedRead(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, lines := patchtest.Numbered(patchtest.Shape{Lines: 1_000_000})
	var archiveDown atomic.Bool
	s := servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if archiveDown.Load() && strings.HasSuffix(r.URL.Path, "/archive") {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
	}}).Serve(patchtest.Pack(t, patch))
	openReview(tab, s, "")
	archiveDown.Store(true)
	browsertest.Eval[int](tab, "reader.jump(0.5)")
	tab.Wait(`document.querySelector(".failure:not([hidden])")?.textContent.includes("502")`)
	archiveDown.Store(false)
	browsertest.Eval[chromedp.Void](tab, `document.querySelector("[data-retry]").click()`)
	tab.Wait(
		fmt.Sprintf(
			`Math.abs(reader.visible()[0]?.number - %d) < 20000 && !document.querySelector(".block .failure")`,
			lines/2,
		),
	)
}

func TestOpensOtherFilesBesideADamagedFrame(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, lines := patchtest.Numbered(patchtest.Shape{Lines: 100_000}, patchtest.Shape{Lines: 5})
	archive := patchtest.Pack(t, patch)
	archive[bytes.Index(archive, []byte("\x28\xb5\x2f\xfd"))+200] ^= 0xFF // inside the first zstd frame
	openReview(tab, servertest.Serve(t, archive), "")
	const failure = `document.querySelector(".block .failure")?.textContent.includes("could not be read")`
	tab.Wait(failure)
	tab.Do(chromedp.KeyEvent(kb.End))
	tab.Wait(sees(lines-1) + " && !" + failure)
	tab.Do(chromedp.KeyEvent(kb.Home))
	tab.Wait(failure)
}
