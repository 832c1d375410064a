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

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// filesPage is a review in a browser, as one who uses its list of files sees it.
type filesPage struct {
	*browsertest.Tab
	t *testing.T
}

// newFiles is a patch that adds files of that many lines, which all hold word.
func newFiles(word string, lines int, paths ...string) (patch string) {
	for _, path := range paths {
		patch += fmt.Sprintf(
			"diff --git a/%s b/%[1]s\nnew file mode 100644\n--- /dev/null\n+++ b/%[1]s\n@@ -0,0 +1,%d @@\n%s",
			path,
			lines,
			strings.Repeat("+"+word+"\n", lines),
		)
	}
	return patch
}

// savedFile writes a file for the browser to open.
func savedFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// servedAndExported runs a test on served pages and on HTML files. addressOf stores a patch as a review.
func servedAndExported(t *testing.T, test func(p filesPage, addressOf func(patch string) string)) {
	s := servertest.Serve(t, patchtest.Pack(t, []byte(newFiles("x", 1, "x"))))
	t.Run("online", func(t *testing.T) {
		test(filesPage{browsertest.New(t), t}, func(patch string) string {
			return s.ReviewLink(s.Keep(patchtest.Pack(t, []byte(patch))))
		})
	})
	t.Run("offline", func(t *testing.T) {
		test(filesPage{browsertest.New(t), t}, func(patch string) string {
			export := s.Get("/api/v1/reviews/" + s.Keep(patchtest.Pack(t, []byte(patch))) + "/html")
			return browsertest.FileURL(savedFile(t, "review.html", export.Body))
		})
	})
}

func (p filesPage) visit(address string) {
	p.t.Helper()
	p.Navigate("about:blank")
	p.Navigate(address)
	p.Wait(`document.documentElement.dataset.engine === "ready" && document.querySelector('[role="tree"]')`)
}

// drop opens a patch in the offline viewer.
func (p filesPage) drop(viewer, patch string) {
	p.t.Helper()
	p.Navigate(browsertest.FileURL(viewer))
	p.Wait(`document.documentElement.dataset.engine === "ready"`)
	p.Pick(`input[type="file"]`, savedFile(p.t, "dropped.patch", patch))
}

func (p filesPage) press(keys ...string) {
	p.t.Helper()
	p.Do(chromedp.KeyEvent(strings.Join(keys, "")))
}

func (p filesPage) findFile(query string) {
	p.t.Helper()
	p.press("t", kb.Backspace, query) // chromedp types a letter even if the page took its key
}

// wantEach waits until the elements that a selector finds, each put to an expression of e, give these texts.
func (p filesPage) wantEach(selector, expression string, want ...string) {
	p.t.Helper()
	p.Wait(
		fmt.Sprintf(
			`[...document.querySelectorAll(%q)].map((e) => %s).join("|") === %q`,
			selector,
			expression,
			strings.Join(want, "|"),
		),
	)
}

// wantTree takes names with a space before them for each folder around them.
func (p filesPage) wantTree(want ...string) {
	p.t.Helper()
	p.wantEach(`[role="treeitem"]`, `" ".repeat(e.ariaLevel - 1) + e.querySelector(".name").firstChild.data`, want...)
}

func (p filesPage) wantCurrent(path string) {
	p.t.Helper()
	p.wantEach(".entry[aria-current]", "e.title", path)
}

var shopFiles = newFiles(
	"line",
	60,
	"README.md",
	"docs/guide/cart.md",
	"src/cart/total.go",
	"src/cart.go",
	"src/main.go",
)

func TestFileTree(t *testing.T) {
	t.Parallel()
	servedAndExported(t, func(p filesPage, addressOf func(string) string) {
		p.visit(addressOf(shopFiles))
		whole := []string{"README.md", "docs/guide", " cart.md", "src", " cart", "  total.go", " cart.go", " main.go"}
		p.wantTree(whole...)
		p.wantEach(`.entry[title="src/"] .counts, [data-entry="4"] .counts`, "e.textContent", "+180", "+60")
		p.wantEach(`[data-entry="4"] .letter`, "e.ariaLabel", "added")

		p.t.Log("a closed folder stands for the current file")
		p.Click(`.entry[title="src/"]`)
		p.wantTree(whole[:4]...)
		browsertest.Eval[int](p, `document.querySelector("[data-scroller]").scrollTop = 1e6`)
		p.wantCurrent("src/")

		p.t.Log("keys in the tree")
		p.press(kb.ArrowRight)
		p.wantTree(whole...)
		p.press(kb.Home, kb.ArrowDown, kb.ArrowDown, kb.Enter)
		p.wantCurrent("docs/guide/cart.md")

		p.t.Log("the filter")
		p.Wait(`document.activeElement.matches("[data-scroller]")`)
		p.findFile("CART")
		p.wantEach(".entry", "e.title", "docs/guide/cart.md", "src/cart.go", "src/cart/total.go")
		p.press(" zz")
		p.wantEach(`.finder [role="status"]`, "e.textContent", "No match")
		p.press(kb.Escape)
		p.wantTree(whole...)
		p.press("scttl", kb.Enter)
		p.wantCurrent("src/cart/total.go")
		p.Wait(`document.querySelector('[data-file="2"] [data-row]')?.checkVisibility()`)

		p.t.Log("the drawer")
		p.Resize(390, 800)
		const drawerShows = `document.querySelector(".files").checkVisibility()`
		p.Wait("!" + drawerShows)
		p.findFile("")
		p.wantTree(whole...)
		p.Click(`[data-entry="0"]`)
		p.wantCurrent("README.md")
		p.Wait("!" + drawerShows)
		p.Click(".show-files")
		p.Wait(drawerShows)
	})
}

func TestFileTreeGroupsASeriesByCommit(t *testing.T) {
	t.Parallel()
	commit := func(digit, subject, patch string) string {
		return "From " + strings.Repeat(digit, 40) + " Mon Sep 17 00:00:00 2001\n" +
			"From: A <a@example.com>\nSubject: [PATCH] " + subject + "\n\n---\n" + patch
	}
	servedAndExported(t, func(p filesPage, addressOf func(string) string) {
		p.visit(
			addressOf(
				commit("1", "Add <b>", newFiles("one", 1, "src/a", "top")) +
					commit("2", "Again", newFiles("two", 1, "src/a")),
			),
		)
		p.wantTree("Add <b>", " src", "  a", " top", "Again", " src", "  a")
		p.findFile("src/a")
		p.wantEach(".entry small", "e.textContent", "src · Add <b>", "src · Again")
	})
}

func TestFileTreeGrowsWithADroppedPatch(t *testing.T) {
	t.Parallel()
	p := filesPage{browsertest.New(t), t}
	s := servertest.Serve(t, patchtest.Pack(t, []byte(shopFiles)))
	patch, _ := patchtest.Numbered(slices.Repeat([]patchtest.Shape{{Lines: 20}}, 100_000)...)
	p.drop(savedFile(t, "viewer.html", s.Get("/offline-viewer").Body), string(patch))
	p.Wait(`document.querySelector('[role="tree"]')`)
	p.findFile("f99999.")
	p.wantEach(".entry", "e.title", "src/f99999.txt")
	p.press(kb.Enter)
	p.Wait(`document.querySelector('[data-file="99999"]')`)
	p.findFile("")
	p.Wait(`document.querySelector('[data-entry="99998"]') && document.querySelectorAll(".entry").length < 100`)
	p.wantViewed("0 of 100,000 viewed")
}
