package browser_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// variedPatch has changed words, hidden context, a rename, a mode, a binary file, a control character and a lockfile.
const variedPatch = `diff --git a/src/tide.go b/src/tide.go
--- a/src/tide.go
+++ b/src/tide.go
@@ -10,3 +10,3 @@ func height() {
 	// The harbour's datum.
-	return level("low", 1)
+	return level("high", 2)
 }
diff --git a/src/new.txt b/src/new.txt
new file mode 100644
--- /dev/null
+++ b/src/new.txt
@@ -0,0 +1 @@
+left` + "\u202e" + `right
\ No newline at end of file
diff --git a/old.txt b/old.txt
deleted file mode 100644
--- a/old.txt
+++ /dev/null
@@ -1 +0,0 @@
-gone
diff --git a/run b/bin/run
old mode 100644
new mode 100755
similarity index 100%
rename from run
rename to bin/run
diff --git a/logo.png b/logo.png
index 1111111..2222222 100644
Binary files a/logo.png and b/logo.png differ
diff --git a/package-lock.json b/package-lock.json
--- a/package-lock.json
+++ b/package-lock.json
@@ -1 +1 @@
-{}
+[]
`

const seriousFindings = `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
	.filter(({impact}) => impact === "serious" || impact === "critical")
	.flatMap(({id, nodes}) => nodes.slice(0, 3).map(({target, failureSummary}) => id + " at " + target + ": " + failureSummary)))`

func setTheme(tab *browsertest.Tab, theme string) {
	browsertest.Eval[chromedp.Void](tab, fmt.Sprintf(`document.documentElement.dataset.theme = %q;
		document.getAnimations().forEach((animation) => animation.cancel())`, theme))
}

// auditor returns a tab, and a function that runs axe-core on what it shows, in both themes.
func auditor(t *testing.T) (tab *browsertest.Tab, audit func(state string)) {
	t.Helper()
	axe, err := os.ReadFile("../../../node_modules/axe-core/axe.min.js")
	if err != nil && os.Getenv("QUIRE_REQUIRE_BROWSER") == "1" {
		t.Fatalf("%v: run npm ci", err)
	} else if err != nil {
		t.Skipf("%v: run npm ci", err)
	}
	tab = browsertest.New(t)
	return tab, func(state string) {
		t.Helper()
		if !browsertest.Eval[bool](tab, `"axe" in window`) {
			browsertest.Eval[chromedp.Void](tab, string(axe)+";undefined")
		}
		for _, theme := range []string{"light", "dark"} {
			setTheme(tab, theme)
			for _, finding := range browsertest.Eval[[]string](tab, seriousFindings) {
				t.Errorf("%s, %s: %s", state, theme, finding)
			}
		}
	}
}

func TestReviewPageIsAccessible(t *testing.T) {
	t.Parallel()
	tab, audit := auditor(t)
	s := servertest.Serve(t, patchtest.Pack(t, []byte(variedPatch)))
	for _, layout := range []string{"split", "unified"} {
		openReview(tab, s, "&layout="+layout)
		tab.Wait(`document.querySelector(".word .ts")`)
		audit(layout)
	}

	tab.Do(chromedp.KeyEvent("?"))
	tab.Wait(`document.querySelector("dialog[open]")`)
	audit("help")
	tab.Do(chromedp.KeyEvent(kb.Escape))
	tab.Wait(`!document.querySelector("dialog[open]")`)

	tab.Click(".options summary")
	audit("options")
	tab.Click(".options summary")

	tab.Do(chromedp.KeyEvent("/"))
	typeSearch(tab, "level")
	tab.Wait(`[...CSS.highlights.values()].some((marks) => marks.size > 0)`)
	audit("search")

	tab.Resize(390, 800)
	audit("phone")
}

func TestRoomPagesAreAccessible(t *testing.T) {
	t.Parallel()
	tab, audit := auditor(t)
	s := servertest.Start(t, servertest.Options{})
	s.PublishTurn("team/app", "bo", "Earlier")
	s.Publish(
		model.Publication{
			Room:    "team/app",
			Agent:   "ada",
			Summary: "Use the **high** tide, as [the table](/) and `level` do",
		},
		[]byte(variedPatch),
	)

	tab.Navigate(s.Origin + "/?key=" + s.Key)
	tab.Wait(says("team/app"))
	audit("inbox")
	tab.Navigate(s.Origin + "/r/team/app")
	tab.Wait(listening)
	audit("activity")
	tab.Follow(`.sections a[href$="tab=workspace"]`)
	awaitViewer(tab)
	audit("workspace")
}
