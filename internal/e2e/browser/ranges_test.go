package browser_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// serveAddedFile serves one file, in which a line's number is also its offset.
func serveAddedFile(t *testing.T) (address string) {
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 2000})
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	return s.ReviewLink(s.ID)
}

func addressIs(want string) string { return fmt.Sprintf("place.address() === %q", want) }

func TestTheAddressKeepsARangeWhileScrolling(t *testing.T) {
	t.Parallel()
	address := serveAddedFile(t)
	const linked = "file=0 offset=100 to=102 #line"
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		openPlace(browser, address+"&file=0&offset=100&to=102#line")
		wantSettled(t, browser, "place.chosen()", "100 101 102")
		browsertest.Eval[[]int](browser, "reader.sweep(600, 10)")
		browser.Wait("history.state?.scrolledTo?.offset === 400")
		wantSettled(t, browser, "place.address()", linked)

		browsertest.Eval[chromedp.Void](browser, "setTimeout(() => location.reload())")
		awaitPlace(browser)
		wantSettled(t, browser, "reader.visible()[0].number + 1", "400")
		wantSettled(t, browser, "place.address()", linked)

		browsertest.Eval[bool](browser, `place.press("Escape")`)
		browser.Wait(addressIs("file=0 offset=400"))
	})
}

func TestTheAddressGetsARangeChosenByKeys(t *testing.T) {
	t.Parallel()
	inEachForm(t, patchtest.Pack(t, patchtest.GoSource(50)), func(v *visit) {
		v.run(placeScript + "reader.scroller.focus()")
		v.press("..>>")
		v.Wait(addressIs("file=0 offset=2 to=4 #line"))
		v.want("place.chosen()", "2 3 4")
		v.press(kb.Escape)
		v.Wait(`!location.hash.endsWith("#line") && place.chosen() === ""`)
	})
}

func TestMarksALinkedRangeWithoutScripts(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	address := serveAddedFile(t)
	tab.DisableScripts()
	const marked = `[...document.querySelectorAll("[data-after] > a")]
		.filter((link) => getComputedStyle(link).boxShadow !== "none").map((link) => link.parentNode.dataset.after).join(" ")`
	for query, want := range map[string]string{
		"&offset=100&to=102#line":              "100 101 102",
		"&offset=100&to=102&layout=split#line": "100 101 102",
		"&offset=7#line":                       "7",
		"&offset=500":                          "",
	} {
		tab.Navigate(address + "&file=0" + query)
		if got := browsertest.Eval[string](tab, marked); got != want {
			t.Errorf("%s marks %q, want %q", query, got, want)
		}
	}
}

// tap touches the middle of an element with a finger.
func tap(tab *browsertest.Tab, selector string) {
	middle := browsertest.Eval[[]float64](tab, fmt.Sprintf(`{
		const { x, y, width, height } = document.querySelector(%q).getBoundingClientRect();
		[x + width / 2, y + height / 2];
	}`, selector))
	for _, event := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: middle[0], Y: middle[1]}}},
		{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		tab.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, input.DispatchTouchEvent, event)
			return err
		}))
	}
}

func TestChoosesARangeByTouch(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	tab.Resize(360, 640)
	openPlace(tab, serveAddedFile(t))
	for _, step := range []struct {
		line int
		want string
	}{{9, "9"}, {9, ""}, {3, "3"}, {6, "3 4 5 6"}, {12, "12"}, {10, "10 11 12"}} {
		tap(tab, fmt.Sprintf(`[data-after="%d"] > a`, step.line))
		tab.Wait(fmt.Sprintf("place.chosen() === %q", step.want))
	}
	tab.Wait(addressIs("file=0 offset=10 to=12 #line"))
	tap(tab, ".plus")
	tab.Wait(`document.querySelector(".threads:has(.composer)")?.innerText.includes("Lines 10–12")`)
}
