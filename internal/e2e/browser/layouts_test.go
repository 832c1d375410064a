package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestSwitchesAndUnfoldsWithoutScripts(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Serve(t, patchtest.Sample(t))
	tab.DisableScripts()
	tab.Do(chromedp.Navigate(s.ReviewLink(s.ID)))
	tab.Follow(`[data-set-layout="split"]`)
	tab.Wait(says("Folded: lockfile") + " && !" + says("locked 2"))
	tab.Follow("[data-unfold]")
	tab.Wait(`document.querySelector(".pair:has(.word)").innerText.replace(/\s+/g, " ") === "locked 1 locked 2"`)
}

func TestSaysWhatAPlainPatchHoldsAndLacks(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Serve(t, patchtest.Pack(t, []byte("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -10 +10 @@\n-a\n+b\n"+
		"diff --git a/run b/run\nold mode 100644\nnew mode 100755\n"+
		"diff --git a/old b/new\nsimilarity index 100%\nrename from old\nrename to new\n"+
		"diff --git a/link b/link\nindex 1111111..2222222 120000\n--- a/link\n+++ b/link\n@@ -1 +1 @@\n-a\n+b\n"+
		"diff --git a/sub b/sub\nindex 1111111..2222222 160000\n--- a/sub\n+++ b/sub\n@@ -1 +1 @@\n-Subproject commit 1\n+Subproject commit 2\n",
	)))
	openReview(tab, s, "")
	tab.Wait(
		`getComputedStyle(document.querySelector("[data-from] > code"), "::after").content.includes("9 lines above not stored")`,
	)
	for _, text := range []string{"to 100755 (executable)", "Symbolic link", "Submodule"} {
		tab.Wait(says(text))
	}
	tab.Wait(`document.querySelector('[data-path="new"] h2').textContent === "{old → new}"`)
	if browsertest.Eval[bool](tab, `Boolean(document.querySelector("[data-expand], .whole"))`) {
		t.Error("the page offers lines that it cannot show")
	}
}

func TestKeepsTheOptionsOnANarrowScreen(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	openReview(tab, servertest.Serve(t, patchtest.Pack(t, []byte(variedPatch))), "")
	tab.Click(".options summary")
	for width := int64(320); width <= 760; width += 40 {
		tab.Resize(width, 800)
		if left := browsertest.Eval[float64](
			tab,
			`document.querySelector(".options > div").getBoundingClientRect().left`,
		); left < 0 {
			t.Errorf("at a width of %d the menu starts at %v", width, left)
		}
	}
}
