package browser_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// twoFarEdits changes lines 100 and 700 of 900. Its hunks start at the offsets 0 and 9, and its last row is 17.
func twoFarEdits(t *testing.T) []byte {
	return patchtest.PackChange(t, map[string][2]string{
		"far.txt": {patchtest.Counted(900, "old", 100, 700), patchtest.Counted(900, "new", 100, 700)},
	})
}

func showsLine(number int) string {
	return fmt.Sprintf(`place.shows(place.line("far.txt", %d))`, number)
}

func TestALinkOpensTheUnchangedLinesThatItNames(t *testing.T) {
	t.Parallel()
	archive := twoFarEdits(t)
	s := servertest.Serve(t, archive)
	export := browsertest.FileURL(savedFile(t, "review.html", string(servertest.Export(t, archive))))
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		for _, link := range []struct {
			query, chosen string
			first         int
		}{
			{"&line=40#line", "40", 40},
			{"&offset=9&line=400&to=9&to_line=402#line", "400 401 402", 400},
			{"&offset=17&to=17&to_line=705&layout=split#line", "703 704 705", 703},
			{"&offset=17&line=880", "", 880},
		} {
			openPlace(browser, s.ReviewLink(s.ID)+"&file=0"+link.query)
			browser.Wait(fmt.Sprintf("%s && place.chosen() === %q", showsLine(link.first), link.chosen))
		}
		openPlace(browser, export+"#?file=0&offset=9&line=400&to=9&to_line=401#line")
		browser.Wait(showsLine(400) + ` && place.chosen() === "400 401"`)
	})
}

func TestLinksAndCommentsOnARangeOfUnchangedLines(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Serve(t, twoFarEdits(t))
	openPlace(tab, s.ReviewLink(s.ID))
	tab.Click(`[data-row="0"] [data-expand="up"]`)
	tab.Click(`[data-expanded][data-after="95"] > a`)
	tab.Do(chromedp.KeyEvent(">>>"))
	tab.Wait(addressIs("file=0 line=95 to=2 #line"))
	wantSettled(t, tab, "place.chosen()", "95 96 97 98")
	tab.Do(chromedp.KeyEvent("c"))
	tab.Wait(`document.activeElement.matches(".composer textarea")`)
	tab.Do(chromedp.KeyEvent("These"))
	tab.Click(`[data-action="save"]`)
	tab.Wait(`document.querySelector(".comment .badge")?.textContent === "Draft"`)
	if at := s.Threads(s.ID)[0].Origin; at.Line != 95 || at.EndLine != 98 {
		t.Errorf("the comment is at %+v", at)
	}
}

func TestKeepsThePlaceAmongUnchangedLines(t *testing.T) {
	t.Parallel()
	inEachForm(t, twoFarEdits(t), func(v *visit) {
		v.run(placeScript + "reader.scroller.focus()")
		v.press("e")
		v.until(`place.line("far.txt", 900)`)
		v.run(`reader.scroller.scrollTop += place.top(place.line("far.txt", 400)) - 40`)
		v.Wait(addressIs("file=0 offset=9 line=400"))
		for _, layout := range []string{".pair [data-expanded]", ".expanded > [data-expanded]"} {
			v.press("s")
			v.until(`document.querySelector(%q) && place.line("far.txt", 900)`, layout)
			wantSettled(v.t, v.Tab, `Math.round(place.top(place.line("far.txt", 400)))`, "40")
		}
	})
}

func TestSearchFindsWhatIsOnTheScreen(t *testing.T) {
	t.Parallel()
	const status = `surface.text(".search-count")`
	inEachForm(t, twoFarEdits(t), func(v *visit) {
		search := func(text, want string) {
			v.run(`document.querySelector("[data-open-search]").click()`)
			v.press(text)
			v.until(`document.querySelector('[data-search="done"]') && %s === %q`, status, want)
		}
		v.run(placeScript)
		search("far.txt", "Only outside the code: 2 places")
		search("line 70", "1 of 5 lines") // 700 on both sides, and 701 to 703
		v.run(`document.querySelector(".whole").click()`)
		v.until(`%s === "12 lines"`, status)

		search("line 450", "1 of 1 line")
		v.until(`%s && place.chosen() === "450" && CSS.highlights.get("search").size === 1`, showsLine(450))
		search("line 70", "2 of 12 lines")
		for _, want := range []string{"700", "701", "702", "703", "704", "705", "706", "707", "708", "709", "70"} {
			v.press(kb.Enter)
			v.until(`place.chosen() === %q && place.shows(document.querySelector(".chosen"))`, want)
		}
		search("nowhere", "No lines match")
	})
}
