package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/testkit/patchtest"
)

// The steps share one browser for each form, and each leaves the page unified and wrapped.
func TestReadingSurface(t *testing.T) {
	t.Parallel()
	inEachForm(t, patchtest.Sample(t), func(v *visit) {
		for _, step := range []func(*visit){
			folds, marksWordsAndCopiesOneSide, linksToRanges, stepsByKeys, expandsContext, dimsWhitespace, slidesLongLines,
			showsWhatRowsCannot, keepsThePlaceAcrossLayouts, endsAtTheLastExpandedLine, fitsAPhone, remembersSettings,
		} {
			step(v)
		}
	})
}

func (v *visit) switchTo(layout string) {
	v.t.Helper()
	v.Click(`[data-set-layout="` + layout + `"]`)
	v.until(
		`surface.all('[data-set-layout=%q][aria-current]').length && surface.all(".pair").length > 0 === %t`,
		layout,
		layout == "split",
	)
}

func (v *visit) chooseOption(selector string) {
	v.t.Helper()
	v.Click(".options summary")
	v.Click(".options " + selector)
	v.press(kb.Escape)
}

func folds(v *visit) {
	const lock = `surface.text('[data-path="b.lock"]')`
	v.until(`/\+1\s+−1[^]*Folded: lockfile/.test(%s) && !%[1]s.includes("locked")`, lock)
	v.Click(`[data-path="b.lock"] [data-unfold]`)
	v.until(`%s.includes("locked 2")`, lock)
	v.Click(`[data-path="a.txt"] .fold`)
	v.until(`surface.runs("a.txt") === "" && surface.all('[data-path="a.txt"] .fold[aria-expanded="false"]').length`)
	v.press("x")
	v.until(`surface.runs("a.txt") === "47-53 147-153"`)
}

func marksWordsAndCopiesOneSide(v *visit) {
	for _, layout := range []string{"split", "unified"} {
		v.switchTo(layout)
		v.want(`surface.all('[data-path="a.txt"] .word').map((word) => word.textContent)`, "old,new,old,new")
		v.want(`surface.style(".word").backgroundColor === surface.style("code:has(.word)").backgroundColor`, "false")
		v.want(`surface.copy('[data-before="50"]', '[data-before="51"]')`, "line 50 is old\nline 51")
		v.want(`surface.copy('[data-after="49"]', '[data-after="51"]')`, "line 49\nline 50 is new\nline 51")
	}
}

func linksToRanges(v *visit) {
	const chosen = `surface.all(".chosen").map((line) => line.dataset.row).join() === %q`
	v.Click(`[data-row="2"] > a`)
	v.run(
		`document.querySelector('[data-row="5"] > a').dispatchEvent(new MouseEvent("click", { shiftKey: true, bubbles: true, cancelable: true }))`,
	)
	v.until(chosen+` && location.href.endsWith("offset=2&to=5#line")`, "2,3,4,5")
	v.run("history.back()")
	v.until(chosen, "2")
	v.run("history.forward()")
	v.until(chosen, "2,3,4,5")
}

func stepsByKeys(v *visit) {
	v.goToFile(0, "a.txt")
	for _, step := range [][3]string{
		{"j", "a.txt", "@@ -147"}, {"j", "b.lock", "@@"}, {"k", "a.txt", "@@ -147"}, {"k", "a.txt", "@@ -47"}, {"]]", "c.txt", "@@"}, {"[[", "a.txt", "@@ -47"},
	} {
		v.press(step[0])
		v.until("surface.at(%q, %q)", step[1], step[2])
	}
	v.press("?")
	v.until(`surface.text("dialog[open]").includes("Next hunk")`)
	v.press(kb.Escape)
	v.until(`!document.querySelector("dialog[open]")`)
}

func expandsContext(v *visit) {
	const runs, middle = `surface.runs("a.txt") === %q`, `[data-path="a.txt"] [data-from="54"] `
	v.Click(middle + `[data-expand="down"]`)
	v.until(runs, "47-73 147-153")
	v.Click(middle + `[data-expand="up"]`)
	v.until(runs, "47-73 127-153")
	v.goToFile(0, "a.txt")
	v.switchTo("split")
	v.until(runs, "47-73 127-153")
	v.press("e")
	v.until(runs+` && !document.querySelector('[data-path="a.txt"] [data-expand]')`, "1-200")
	v.press("j")
	v.until(`surface.at("a.txt", "line 47")`)
	v.press("e")
	v.until(runs, "47-53 147-153")
	v.switchTo("unified")
}

func dimsWhitespace(v *visit) {
	const plain = `surface.style('[data-path=%q] [data-kind="added"] > code').backgroundColor === surface.style("body").backgroundColor`
	v.goToFile(2, "c.txt")
	v.until("!("+plain+")", "c.txt")
	v.chooseOption(`[data-setting="dim"]`)
	v.until(plain+" && !("+plain+")", "c.txt", "d.txt")
	v.want(`surface.text('[data-path="c.txt"] [data-kind="added"]')`, "\ty")
}

func slidesLongLines(v *visit) {
	const line = `document.querySelector('[data-path="d.txt"] [data-kind="added"]')`
	for _, layout := range []string{"split", "unified"} {
		v.switchTo(layout)
		v.goToFile(3, "d.txt")
		v.Click(`[data-path="d.txt"] a.part`)
		v.until(`%s.textContent.endsWith("long end") && %[1]s.offsetHeight > 100`, line)
		v.goToFile(3, "d.txt")
	}
	v.press("w")
	v.until(`%s.offsetHeight === 20 && document.querySelector(".pan").scrollWidth > 20000`, line)
	v.press(kb.ArrowRight)
	v.until(
		`%s.querySelector("code").getBoundingClientRect().left < %[1]s.querySelector("a").getBoundingClientRect().right - 50`,
		line,
	)
	v.press("w")
	v.until(`%s.offsetHeight > 100`, line)
}

func showsWhatRowsCannot(v *visit) {
	v.goToFile(4, "e.png")
	v.until(`/Before.*7 × 5\s+After.*9 × 5/.test(surface.text('[data-path="e.png"] .images'))`)
	v.until(`document.querySelector('[data-path="f.svg"] [data-side="after"] img')?.naturalWidth === 8 && !window.ran`)
	v.until(`/Before 2 bytes\s+After 4 bytes/.test(surface.text('[data-path="g.bin"]'))`)
	v.until(
		`surface.text('[data-path="h.txt"]').includes("from CRLF to LF") && surface.text('[data-path="i.html"] .mark') === "U+202E"`,
	)
}

func keepsThePlaceAcrossLayouts(v *visit) {
	v.goToFile(9, "z-many.txt")
	v.run(`reader.scroller.scrollTop += 1000; reader.settle()`)
	v.until(`location.href.includes("offset=")`)
	v.run(`window.line = surface.top().textContent.match(/line \d+/)[0]`)
	for _, split := range []bool{true, false} {
		v.press("s")
		v.until(
			`surface.at("z-many.txt", line) && location.href.includes("layout=split") === %t && surface.all(".pair").length > 0 === %[1]t`,
			split,
		)
	}
}

func endsAtTheLastExpandedLine(v *visit) {
	v.press("e")
	v.until(`surface.all('[data-path="z-many.txt"] .whole[aria-pressed="true"]').length`)
	v.press(kb.End)
	v.until(`document.querySelector('[data-after="700"]')?.getBoundingClientRect().bottom <= innerHeight`)
}

func fitsAPhone(v *visit) {
	v.goToFile(0, "a.txt")
	v.Resize(360, 700)
	for _, layout := range []string{"split", "unified"} {
		v.chooseOption(`[data-set-layout="` + layout + `"]`)
		v.until(`surface.all(".pair").length > 0 === %t`, layout == "split")
		v.want(
			`surface.all(".tools > *, .heading > *, .expander, [data-kind]").filter((part) => part.getBoundingClientRect().right > 360).length`,
			"0",
		)
	}
	v.Resize(1280, 800)
}

func remembersSettings(v *visit) {
	const paper = `surface.style("body").backgroundColor`
	v.want(paper, "rgb(255, 255, 255)")
	v.switchTo("split")
	v.chooseOption(`[data-set-theme="dark"]`)
	v.Navigate("about:blank")
	v.open()
	v.want(paper, "rgb(18, 19, 24)")
	v.until(`surface.all(".pair").length && document.querySelector('[data-setting="dim"]').checked`)
	v.chooseOption(`[data-set-theme="auto"]`)
	v.want(paper, "rgb(255, 255, 255)")
}
