package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/testkit/rangetest"
)

// untilCommit waits for the commit bar to have a label, and for the page's keys.
func (v *visit) untilCommit(label string) {
	v.t.Helper()
	v.Wait(`document.querySelector(".commit-bar button")?.textContent === "` + label + `" &&
		document.querySelector(".help")?.textContent.includes("Next commit") &&
		document.querySelector('.viewer > .empty, [data-comments="ready"]')`)
}

func TestReadsAndCommentsOneCommitAtATime(t *testing.T) {
	t.Parallel()
	inEachForm(t, rangetest.New(t).Pack(), func(v *visit) {
		const paths = `[...document.querySelectorAll(".file")].map((file) => file.dataset.path)`
		v.untilCommit("3 commits")
		v.want(paths, "a.txt")
		v.press("}")
		v.untilCommit("Commit 1 of 3")
		v.want(paths, "a.txt,gone.txt")
		v.want(`document.querySelector(".commit-bar b").textContent`, "Spell <b>it</b> out")
		v.want(`document.querySelector(".commit-bar .body").innerText.trim()`, "The reason.\n\nAnd its end.")

		v.Click(`[data-kind="added"][data-after="20"] > a`)
		v.press("c")
		v.Wait(`document.activeElement.matches("textarea")`)
		v.press("Why?")
		v.Do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
		v.Wait(
			`document.querySelector(".thread .where")?.textContent === "Line 20" && !document.querySelector("textarea:focus")`,
		)
		v.press("e")
		v.Wait(`document.querySelector('[data-path="a.txt"]').textContent.includes("line 30")`)

		v.press("}")
		v.untilCommit("Commit 2 of 3")
		v.want(`document.querySelector(".empty h2").textContent`, "No changes")
		v.press("{")
		v.untilCommit("Commit 1 of 3")

		v.Click(".commit-bar button")
		v.want(`document.querySelectorAll(".commit-list:popover-open li").length`, "3")
		v.Click(".commit-list [data-all-changes]")
		v.untilCommit("3 commits")
		v.Wait(`document.querySelector(".thread .where")?.textContent === "Line 22"`)
		wantRoomForCode(v.t, v.Tab)
	})
}
