package browser_test

import (
	"context"
	_ "embed"
	"math"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

//go:embed testdata/place.js
var placeScript string

// openPlace loads a review in either browser, and waits for its comments, which come last.
func openPlace(browser browsertest.Browser, address string) {
	browser.Navigate(address)
	awaitPlace(browser)
}

func awaitPlace(browser browsertest.Browser) {
	browser.Wait(`!window.place && document.querySelector('[data-comments="ready"]')`)
	browsertest.Eval[chromedp.Void](browser, "(() => {"+readerScript+placeScript+"return reader.settle(); })()")
}

// wantSettled compares an expression's value with a text, once no rows are being read.
func wantSettled(t *testing.T, browser browsertest.Browser, expression, want string) {
	t.Helper()
	if got := browsertest.Eval[string](browser, "reader.settle().then(() => String("+expression+"))"); got != want {
		t.Errorf("%s: got %q, want %q", expression, got, want)
	}
}

// imageNearTheEnd changes a long file, an image, a short file and one line of a last file.
func imageNearTheEnd(t *testing.T) []byte {
	repo := gittest.New(t)
	repo.Write("README.md", patchtest.Lines("old", 300))
	repo.Write("shot.png", patchtest.PNG(800, 601))
	repo.Write("y.txt", "old\n")
	repo.Write("z.txt", patchtest.Counted(5, "old", 3))
	repo.Commit("before")
	repo.Write("README.md", patchtest.Lines("new", 300))
	repo.Write("shot.png", patchtest.PNG(800, 600))
	repo.Write("y.txt", "new\n")
	repo.Write("z.txt", patchtest.Counted(5, "new", 3))
	return patchtest.PackCommit(t, repo)
}

// withLateImages serves no image until released is closed.
func withLateImages(next http.Handler, released <-chan struct{}) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/content") {
			select {
			case <-released:
			case <-r.Context().Done():
			}
		}
		next.ServeHTTP(w, r)
	})
}

func serveWithLateImages(t *testing.T, archive []byte) (address string, release func()) {
	released := make(chan struct{})
	wrap := func(next http.Handler) http.Handler { return withLateImages(next, released) }
	s := servertest.Start(t, servertest.Options{Wrap: wrap}).Serve(archive)
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return s.ReviewLink(s.ID), release
}

func TestHoldsATargetStillWhileThingsAboveItGrow(t *testing.T) {
	t.Parallel()
	archive := imageNearTheEnd(t)
	const target = `place.line("z.txt", 3)`
	// The last line stays in sight at the foot of the viewport, also when the legend takes some of that.
	// The rows make way for it only just before a paint, so a distance counts once it has outlasted one.
	const aboveFoot = `(async () => {
		for (let last; ; ) {
			await reader.settle();
			const distance = reader.scroller.clientHeight - place.top(` + target + `);
			if (distance === last) return distance;
			last = distance;
		}
	})()`
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		browser.Resize(1280, 720)
		for way, query := range map[string]string{"a link": "&file=3&offset=4#line", "the list of files": ""} {
			address, release := serveWithLateImages(t, archive)
			openPlace(browser, address+query)
			if query == "" {
				browser.Wait(`document.querySelector('[role="tree"] [data-entry="3"]')`)
				browser.Click(`[data-entry="3"]`)
			}
			browser.Wait(`document.querySelector(".images img") && place.shows(` + target + `)`)
			before := browsertest.Eval[float64](browser, aboveFoot)
			release()
			browser.Wait(`[...document.querySelectorAll("figcaption")].every((each) => each.innerText.includes("×"))`)
			browsertest.Eval[chromedp.Void](
				browser,
				`document.querySelector('[data-path="y.txt"]').style.paddingBottom = "90px"`,
			)
			after := browsertest.Eval[float64](browser, aboveFoot)
			if math.Abs(after-before) > 2 {
				t.Errorf("after %s, the line moved from %v to %v pixels", way, before, after)
			}
		}
	})
}

func TestKeysActOnTheLinkedFileNearTheEnd(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 700}, patchtest.Shape{Lines: 3}, patchtest.Shape{Lines: 3})
	const folded = `[...document.querySelectorAll(".file:has([data-folded])")].map((file) => file.dataset.file)`
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		s := servertest.Serve(t, patchtest.Pack(t, patch))
		openPlace(browser, s.ReviewLink(s.ID)+"&file=1")
		browser.Wait(`place.top(document.querySelector('[data-file="1"]')) > 100`)
		browser.Resize(1100, 900) // the browser scrolls back by itself to fill the taller window
		browser.Wait(`innerHeight === 900`)
		wantSettled(t, browser, `document.querySelector(".entry[aria-current]").dataset.entry`, "1")
		browsertest.Eval[bool](browser, `place.press("v")`)
		browser.Wait(folded + ".length > 0")
		wantSettled(t, browser, folded, "1")
		browsertest.Eval[bool](browser, `place.press("v")`)
		browser.Wait(folded + ".length !== 1")
		wantSettled(t, browser, folded, "")
		browsertest.Eval[bool](browser, `place.press("c")`)
		browser.Wait(`document.querySelector(".composer")`)
		wantSettled(t, browser, `document.querySelector(".composer").closest(".file").dataset.file`, "1")
		wantSettled(t, browser, `place.address()`, "file=1")
	})
}

// pressWhole sends a key with its text in one event, as a keyboard does. chromedp sends the text apart, and a page
// cannot prevent what that does.
func pressWhole(tab *browsertest.Tab, key input.DispatchKeyEventParams) {
	tab.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		key.Type = "keyDown"
		if _, err := chromedp.Call(ctx, input.DispatchKeyEvent, key); err != nil {
			return err
		}
		key.Type = "keyUp"
		_, err := chromedp.Call(ctx, input.DispatchKeyEvent, key)
		return err
	}))
}

func TestPageKeysSkipNoRowUnderATallHeading(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, lines := patchtest.Numbered(patchtest.Shape{Lines: 120})
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	tab.Resize(1000, 620)
	openPlace(tab, s.ReviewLink(s.ID))
	browsertest.Eval[chromedp.Void](
		tab,
		`document.querySelector(".heading").style.height = "130px"; reader.scroller.focus()`,
	)
	const whollyShown = `reader.settle().then(() => [...document.querySelectorAll('[data-kind="added"]')]
		.filter(place.shows).map((row) => parseInt(row.textContent.slice(1), 10)))`
	const atTop = `reader.scroller.scrollTop < 1`
	const atEnd = `reader.scroller.scrollTop > reader.scroller.scrollHeight - reader.scroller.clientHeight - 1`
	for _, way := range []struct {
		key   input.DispatchKeyEventParams
		until string
	}{
		{input.DispatchKeyEventParams{Key: "PageDown", WindowsVirtualKeyCode: 34}, atEnd},
		{input.DispatchKeyEventParams{Key: "PageUp", WindowsVirtualKeyCode: 33}, atTop},
		{input.DispatchKeyEventParams{Key: " ", Text: " ", WindowsVirtualKeyCode: 32}, atEnd},
	} {
		seen := map[int]bool{}
		for {
			for _, number := range browsertest.Eval[[]int](tab, whollyShown) {
				seen[number] = true
			}
			if browsertest.Eval[bool](tab, way.until) {
				break
			}
			browsertest.Eval[chromedp.Void](tab,
				`void (window.paged = new Promise((resolve) => reader.scroller.onscrollend = () => resolve(true)))`)
			pressWhole(tab, way.key)
			browsertest.Eval[bool](tab, "paged")
		}
		if len(seen) != lines {
			t.Errorf("%q showed %d of %d lines", way.key.Key, len(seen), lines)
		}
	}
}
