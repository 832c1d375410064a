package browser_test

import (
	"io"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// resigned gives price another parameter. app.py has a forgotten call on line 42, far from its edit, and old.py another.
func resigned(t *testing.T) []byte {
	filler := strings.Repeat("    step()\n", 40)
	app := func(call string) string { return "def early():\n" + filler + "    price(1)\n" + filler + call }
	source, err := pack.Analyse(t.Context(), driver.New(driver.Native()), patchtest.Source(patchtest.PackChange(t,
		map[string][2]string{
			"app.py":   {app(""), app("def late():\n    price(2, EURO)\n" + filler + filler)},
			"notes.md": {"a\n", patchtest.Lines("note", 80)},
			"old.py":   {"price('<b>')\n", "price('<b>')\n"},
			"shop.py":  {"def price(total):\n    pass\n", "def price(total, currency):\n" + filler + filler},
		})), nil)
	if err != nil {
		t.Fatal(err)
	}
	packed, err := io.ReadAll(io.NewSectionReader(source.Bytes, 0, source.Size))
	if err != nil {
		t.Fatal(err)
	}
	return packed
}

func TestTheOutlineLeadsThroughAChange(t *testing.T) {
	t.Parallel()
	inEachForm(t, resigned(t), func(v *visit) {
		const current = `document.querySelector(".outline .entry[aria-current]")?.title === %q`
		v.press("o")
		v.until(overviewReady)
		v.want(
			`surface.all('[data-part="stale_uses"] .uses code').map((code) => code.textContent)`,
			"price(1),price('<b>')",
		)
		v.Click("[data-read-in-order]")
		v.until(current, "shop.py")
		for _, step := range [][2]string{{"]", "app.py"}, {"]", "notes.md"}, {"][", "app.py"}, {"[", "shop.py"}} {
			v.press(step[0])
			v.until(current+` && surface.at(%[1]q, "@@")`, step[1])
		}

		v.Click(`[data-panel-tab="outline"]`)
		v.until(`surface.text(".symbol .heads ins b") === ", currency"`)
		v.Click(`[data-symbol="0"] > a`)
		v.until(`surface.text("[data-uses]").includes("3 uses, matched by name")`)
		v.Click(`[data-uses] [data-to-line="42"]`)
		v.until(`surface.text('[data-path="app.py"] .chosen').includes("price(1)")`)
		v.until(`document.querySelector('[data-path="app.py"] h2').dataset.scope === "early"`)
		v.Click(`[data-symbol="1"] > a`)
		v.run("reader.scroller.scrollTop += 200")
		v.until(`document.querySelector('[data-path="app.py"] h2').dataset.scope === "late"`)

		v.run(`getSelection().selectAllChildren(surface.all(".heads del")[0].appendChild(
			Object.assign(document.createElement("i"), {textContent: "price"})))`)
		v.press("u")
		v.until(`document.querySelector('[data-symbol="0"] [data-uses]')`)
		v.press("t")
		v.until(`document.activeElement.placeholder === "Filter files"`)
	})
}

func TestTheOutlineIsAccessibleAndNeedsNoScripts(t *testing.T) {
	t.Parallel()
	tab, audit := auditor(t)
	s := servertest.Serve(t, resigned(t))
	openReview(tab, s, "&overview=1")
	tab.Wait(overviewReady)
	tab.Click(`[data-panel-tab="order"]`)
	tab.Wait(`document.querySelector(".outline h3")`)
	audit("order")
	tab.Click(`[data-panel-tab="outline"]`)
	openReview(tab, s, "")
	tab.Wait(`document.querySelector("[data-symbol]")`) // the choice of list outlasts the page
	tab.Click(`[data-symbol="0"] > a`)
	audit("outline")

	tab.DisableScripts()
	tab.Navigate(s.Origin + s.PagePath + "/overview")
	got := browsertest.Eval[string](tab, `[...document.querySelectorAll('[data-part="order"] > p > a, .uses code')]
		.map((each) => each.textContent).join()`)
	if want := "price(1),price('<b>'),shop.py,app.py,notes.md"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
