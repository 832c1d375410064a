package browser_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// pinsPatch has "pin" in five lines: two near the top, one far down, one in a folded file and one deep in a long line.
func pinsPatch() []byte {
	return []byte(
		"diff --git a/a.go b/a.go\n--- a/a.go\n+++ b/a.go\n@@ -1,2 +1,2 @@\n package a\n-var pin = 1\n+var x\u202E = \"🙂 Pin\"\n" +
			patchtest.AddedLines(
				"far.txt",
				append(slices.Repeat([]string{"hay"}, 20_000), strings.Repeat("hay ", 100)+"far pin")...) +
			patchtest.AddedLines(
				"package-lock.json",
				"folded pin",
			) +
			patchtest.AddedLines(
				"wide.txt",
				strings.Repeat("hay ", 100_000)+"deep pin",
			),
	)
}

// typeSearch replaces the text to find. Selecting comes first because chromedp types a key that the page has taken.
func typeSearch(tab *browsertest.Tab, text string) {
	browsertest.Eval[chromedp.Void](tab, "document.activeElement.select()")
	tab.Do(chromedp.KeyEvent(text))
}

func searchSays(text string) string {
	return fmt.Sprintf(`document.querySelector("[data-search] [role=status]").textContent === %q`, text)
}

// showsMatch is true once text is highlighted on screen, in the chosen row, which holds line.
func showsMatch(text, line string) string {
	return fmt.Sprintf(`[...CSS.highlights.get("search")].some((found) => {
		const range = new Range();
		range.setStart(found.startContainer, found.startOffset);
		range.setEnd(found.endContainer, found.endOffset);
		const [box, screen] = [range, document.querySelector("[data-scroller]")].map((part) => part.getBoundingClientRect());
		return String(range) === %q && found.startContainer.parentElement?.closest(".chosen")?.textContent.includes(%q) &&
			box.top >= screen.top && box.bottom <= screen.bottom + 1 && box.right <= screen.right;
	})`, text, line)
}

func TestSearchVisitsEveryHit(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Serve(t, patchtest.Pack(t, pinsPatch()))
	for _, layout := range []string{"unified", "split"} {
		openReview(tab, s, "&layout="+layout)
		if layout == "split" { // a match must then be slid into sight
			tab.Click(".options summary")
			tab.Click(`[data-setting="wrap"]`)
			tab.Click(".options summary")
		}
		tab.Do(chromedp.KeyEvent("/"))
		typeSearch(tab, "pin")
		tab.Wait(searchSays("1 of 5 lines"))
		tab.Wait(
			`document.querySelector('[data-match] code [class]:not(.word, .mark)') && ` + showsMatch("pin", "var pin"),
		) // also once coloured
		for i, line := range []string{"🙂 Pin", "far pin", "folded pin", "deep pin"} {
			tab.Do(chromedp.KeyEvent(kb.Enter))
			tab.Wait(searchSays(fmt.Sprintf("%d of 5 lines", i+2)) + " && " + showsMatch(line[len(line)-3:], line))
		}
		tab.Do(chromedp.KeyEvent(kb.Enter))
		tab.Wait(showsMatch("pin", "var pin"))
		tab.Do(chromedp.KeyEvent(kb.ArrowUp))
		tab.Wait(showsMatch("pin", "deep pin"))
		tab.Do(chromedp.KeyEvent(kb.Escape))
		tab.Wait(
			`document.querySelector("[data-search]").hidden && CSS.highlights.get("search").size === 0 && document.activeElement.matches("[data-scroller]")`,
		)
	}
}

func TestSearchOptions(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	openReview(tab, servertest.Serve(t, patchtest.Pack(t, pinsPatch())), "&path=far.txt&offset=100")
	tab.Do(chromedp.KeyEvent("f", chromedp.KeyModifiers(kb.ModifierCtrl)))
	typeSearch(tab, "pin")
	tab.Wait(searchSays("3 of 5 lines")) // the first from the reader's place
	for _, step := range [][2]string{{"case", "2 of 4 lines"}, {"deleted", "1 of 1 line"}, {"deleted", "1 of 4 lines"}, {"added", "1 of 3 lines"}} {
		tab.Click(`[data-action="` + step[0] + `"]`)
		tab.Wait(searchSays(step[1]))
	}
	tab.Click(`[data-action="list"]`)
	tab.Click(`.hit[data-position="1"]`)
	tab.Wait(showsMatch("pin", "folded pin"))

	tab.Click(`[data-action="regexp"]`)
	tab.Click("[data-search] input")
	typeSearch(tab, "(f")
	tab.Wait(`document.querySelector("[data-search=failed] [role=alert]")?.textContent.includes("missing closing )")`)
	tab.Do(chromedp.KeyEvent("a.)"))
	tab.Wait(searchSays("1 of 1 line") + " && " + showsMatch("far", "far pin"))
}

func TestScrollsDuringASearchAndStopsIt(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, lines := patchtest.Numbered(patchtest.Shape{Lines: 1_000_000})
	openReview(tab, servertest.Serve(t, patchtest.Pack(t, patch)), "")
	tab.Do(chromedp.KeyEvent("/"))
	tab.Click(`[data-action="regexp"]`)
	tab.Click("[data-search] input")
	typeSearch(tab, `(.?){500}\d`)
	tab.Wait(
		`/^1 of [\d,]+\+ lines$/.test(document.querySelector("[data-search=running] [role=status]")?.textContent) && document.querySelector(".chosen")`,
	)
	browsertest.Eval[int](tab, "reader.jump(1)")
	tab.Wait(sees(lines-1) + ` && document.querySelector("[data-search=running]")`)
	tab.Click(`[data-action="stop"]`)
	tab.Wait(`document.querySelector("[data-search=stopped]")`)
	tab.Click(`[data-action="next"]`)
	tab.Wait(sees(1))
}

func TestSearchesOffline(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.Pack(t, pinsPatch()))
	save := func(name, content string) string {
		path := filepath.Join(t.TempDir(), name)
		s.Must(os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	export := save("review.html", s.Do("GET", s.APIPath+"/html", "").Body)
	viewer := save("viewer.html", s.Do("GET", "/offline-viewer", "").Body)
	patch := save("pins.patch", string(pinsPatch()))
	browsertest.Each(t, func(_ *testing.T, browser browsertest.Browser) {
		for _, page := range []string{export, viewer} {
			browser.Navigate(browsertest.FileURL(page))
			if browser.Wait(`document.documentElement.dataset.engine === "ready"`); page == viewer {
				browser.Pick(`input[type="file"]`, patch)
			}
			browser.Wait(`document.querySelector("[data-open-search]")`)
			browser.Click("[data-open-search]")
			browsertest.Eval[bool](
				browser,
				`Object.assign(document.activeElement, {value: "d pin"}).dispatchEvent(new Event("input"))`,
			)
			browser.Wait(searchSays("1 of 1 line") + " && " + showsMatch("d pin", "folded pin"))
		}
	})
}

func TestSearchesWithoutScripts(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	tab.DisableScripts()
	patch, pins := patchtest.Haystack(450)
	s := servertest.Start(t, servertest.Options{})
	id := s.Publish(model.Publication{Room: "shop"}, []byte(patch))
	tab.Navigate(s.Origin + "/r/shop?tab=workspace&turn=" + id + "&key=" + s.Key)
	tab.Click("[data-search-box] [name=q]")
	tab.Do(chromedp.KeyEvent("<PIN" + kb.Enter))
	tab.Wait(
		`document.querySelectorAll(".hit mark").length === 100 && document.querySelector(".hit mark").textContent === "<pin"`,
	)
	tab.Follow(`[rel="next"]`)
	tab.Wait(`document.querySelector("[role=status]").textContent === "Lines 101–150 of 150"`)
	tab.Follow(".hit")
	tab.Wait(
		fmt.Sprintf(
			`location.pathname === "/r/shop" && document.querySelector("[data-kind] code").textContent === %q`,
			pins[100],
		),
	)
}

func TestSearchTrustsNoFilterButTheServers(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Serve(t, patchtest.WithEmptyFilter(t, patchtest.Pack(t, patchtest.Barn())))
	openReview(tab, s, "")
	tab.Do(chromedp.KeyEvent("/"))
	typeSearch(tab, "needle")
	tab.Wait(searchSays("1 of 1 line") + " && " + showsMatch("needle", "a needle"))

	review, err := s.Store.Review(t.Context(), model.Owner, s.ID)
	s.Must(err)
	s.Hub.Analyse(t.Context(), review)
	openReview(tab, s, "")
	tab.Do(chromedp.KeyEvent("o"))
	tab.Wait(`document.querySelector('[data-overview="ready"]')`) // so the page has the server's filter
	tab.Do(chromedp.KeyEvent("o/"))
	typeSearch(tab, "a needle")
	tab.Wait(searchSays("1 of 1 line") + " && " + showsMatch("a needle", "a needle"))
}
