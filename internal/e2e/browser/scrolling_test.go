package browser_test

import (
	_ "embed"
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

//go:embed testdata/reader.js
var readerScript string

// openReview shows the review and waits for the engine. Query starts with "&".
func openReview(tab *browsertest.Tab, s *servertest.KeptReview, query string) {
	s.T.Helper()
	tab.Do(chromedp.Navigate(s.ReviewLink(s.ID) + query))
	tab.Wait(`document.documentElement.dataset.engine`)
	if alert := browsertest.Eval[string](tab, `document.querySelector("[data-alert]").textContent`); alert != "" {
		s.T.Fatal(alert)
	}
	browsertest.Eval[chromedp.Void](tab, readerScript+"reader.settle()")
}

func sees(number int) string { return fmt.Sprintf("reader.sees(%d)", number) }

func TestScrollsThroughEveryRowBothWays(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, lines := patchtest.Mixed()
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	tab.Resize(1280, 1100)
	openReview(tab, s, "")
	patchtest.WantEachOnce(t, "down", browsertest.Eval[[]int](tab, "reader.sweep(950)"), lines)
	patchtest.WantEachOnce(t, "up", browsertest.Eval[[]int](tab, "reader.sweep(-950)"), lines)
}

func TestReachesAnyOfMillionsOfRows(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, lines := patchtest.Numbered(
		patchtest.Shape{Lines: 10},
		patchtest.Shape{Lines: 3_000_000},
		patchtest.Shape{Lines: 10},
	)
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	openReview(tab, s, "")

	tab.Do(chromedp.KeyEvent(kb.End))
	tab.Wait(sees(lines - 1))
	tab.Do(chromedp.KeyEvent(kb.Home))
	tab.Wait(sees(0))

	height := browsertest.Eval[int](tab, "reader.settle().then(() => reader.scroller.scrollHeight)")
	middle := browsertest.Eval[int](tab, "reader.jump(0.5)")
	if middle < lines*49/100 || middle > lines*51/100 {
		t.Errorf("half way down the scrollbar is line %d of %d", middle, lines)
	}
	if now := browsertest.Eval[int](tab, "reader.scroller.scrollHeight"); now != height {
		t.Errorf("a jump changed the height from %d to %d, which makes a dragged thumb lag", height, now)
	}
	for _, step := range []int{600, -600} {
		seen := browsertest.Eval[[]int](tab, fmt.Sprintf("reader.sweep(%d, 20)", step))
		if len(seen) < 600 || seen[len(seen)-1]-seen[0] != len(seen)-1 {
			t.Errorf("steps of %d showed %d lines from %d to %d", step, len(seen), seen[0], seen[len(seen)-1])
		}
	}
	for fraction, want := range []int{0, lines - 1} {
		browsertest.Eval[int](tab, fmt.Sprintf("reader.jump(%d)", fraction))
		tab.Wait(sees(want))
	}
}

func TestKeepsThePlace(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 3000, Padding: 90})
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	openReview(tab, s, "&path=src/f0.txt&offset=2001")
	wantTop := func(when string, want int) {
		t.Helper()
		if got := browsertest.Eval[int](tab, "reader.settle().then(() => reader.visible()[0].number)"); got != want {
			t.Errorf("%s: the top line is %d, want %d", when, got, want)
		}
	}
	wantTop("once the engine has taken over", 2000)

	browsertest.Eval[[]int](tab, "reader.sweep(-400, 1)")
	tab.Wait(`location.search.endsWith("offset=1981")`)
	tab.Resize(800, 800)
	wantTop("after lines wrapped", 1980)
}

func TestFileListJumpsAndFollows(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, lines := patchtest.Numbered(slices.Repeat([]patchtest.Shape{{Lines: 1}}, 200_000)...)
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	openReview(tab, s, "")

	tab.Wait(`document.querySelector("[data-file-list]").scrollHeight > 200000 * 28`)
	browsertest.Eval[int](tab, `document.querySelector("[data-file-list]").scrollTop = 150000 * 28`)
	tab.Wait(`document.querySelector('[data-entry="150005"]')`)
	tab.Do(chromedp.Click(chromedp.CSS(`[data-entry="150005"]`)))
	tab.Wait(sees(150005) + ` && location.search.includes("path=src/f150005.txt")`)
	if entries := browsertest.Eval[int](tab, `document.querySelectorAll(".entry").length`); entries > 200 {
		t.Errorf("%d entries are in the DOM", entries)
	}

	browsertest.Eval[chromedp.Void](tab, "history.back()")
	tab.Wait(sees(0) + ` && document.querySelector('[data-entry="0"][aria-current]')`)
	tab.Do(chromedp.KeyEvent(kb.End))
	tab.Wait(sees(lines-1) + ` && document.querySelector(".entry[aria-current]")?.dataset.entry > 199980`)
}
