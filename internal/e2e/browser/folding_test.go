package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// numberedLines repeats a line, with the numbers from 1 in the place of each #.
func numberedLines(line string, count int) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		text.WriteString(strings.ReplaceAll(line, "#", fmt.Sprint(i)) + "\n")
	}
	return text.String()
}

func openArchive(t *testing.T, packed []byte) filesPage {
	s := servertest.Serve(t, packed)
	p := filesPage{browsertest.New(t), t}
	p.visit(s.ReviewLink(s.ID))
	return p
}

func (p filesPage) setLayout(layout string) {
	p.t.Helper()
	p.Click(`[data-set-layout="` + layout + `"]`)
	p.Wait(fmt.Sprintf(`!!document.querySelector(".pair") === %t`, layout == "split"))
}

func TestFoldsAroundOneRealLineInAReformattedEdit(t *testing.T) {
	t.Parallel()
	after := strings.Replace(numberedLines("const limit# = weigh(cargo, #);", 500), "cargo, 250", "cargo, 999", 1)
	p := openArchive(
		t,
		patchtest.PackChange(
			t,
			map[string][2]string{"a.js": {numberedLines("const limit#=weigh(cargo,#);", 500), after}},
		),
	)
	p.press("r")
	p.wantEach("[data-passed] .note", "e.firstChild.data",
		"Folded: 249 lines of formatting.", "Folded: 499 lines of formatting.", "Folded: 250 lines of formatting.")
	p.wantEach(
		"[data-open] code",
		"e.textContent",
		"const limit250=weigh(cargo,250);",
		"const limit250 = weigh(cargo, 999);",
	)

	p.setLayout("split")
	p.Press(browsertest.Home)
	p.wantEach(
		"[data-passed] .note",
		"e.firstChild.data",
		"Folded: 246 rows of this edit (formatting).",
		"Folded: 247 rows of this edit (formatting).",
	)
	p.wantEach(`.pair > [data-kind="added"]`, "e.dataset.after", "247", "248", "249", "250", "251", "252", "253")
	p.wantEach(`[data-note="reason"]`, "e.textContent", "A real edit among mechanical ones")
	p.wantEach("[data-legend] li:not([hidden])", "e.dataset.mark", "rule", "open")
	p.Click("[data-passed] button")
	p.wantOnScreen("code", "const limit2 = weigh(cargo, 2);")
}

func TestKeepsAnUnchangedRowWhoseMeaningChanged(t *testing.T) {
	t.Parallel()
	// The call keeps its indentation while all around it doubles, and so leaves its block.
	before := numberedLines("def fee#():\n  return #", 9) +
		"def close(order):\n  if order.paid:\n" + numberedLines("    log(#)", 60) + "    ship(order)\n"
	after := numberedLines("def fee#():\n    return #", 9) +
		"def close(order):\n    if order.paid:\n" + numberedLines("        log(#)", 60) + "    ship(order)\n"
	p := openArchive(
		t,
		patchtest.PackChange(
			t,
			map[string][2]string{"a.py": {before, after}, "b.txt": {"old\n", numberedLines("new #", 80)}},
		),
	)
	p.press("o")
	p.wantEach(
		".unchanged :is(b, .block:last-of-type code)",
		"e.textContent.trim()",
		"Unchanged, but now in another block",
		"ship(order)",
	)
	p.wantEach(
		"[data-unparsed]",
		"e.textContent",
		"Judged without a syntax tree, so less may fold: 1 file (no grammar for the language).",
	)
	p.Click(".overview-bar button")
	p.Wait(`document.querySelector("[data-passed]")`)
	for _, layout := range []string{"split", "unified"} {
		p.setLayout(layout)
		p.Click(`.entry[title="b.txt"]`)
		p.wantCurrent("b.txt")
		p.wantOnScreen("code", "old")
		p.press("k")
		p.wantOnScreen(`[data-kind="context"][data-open="other_block"]`, "ship(order)")
		p.wantOnScreen(`[data-note="reason"]`, "Unchanged, but now in another block")
	}
}

// twoRenames has lines with one rename, with another, and at the end with both.
func twoRenames(t *testing.T) []byte {
	var patch strings.Builder
	patch.WriteString("diff --git a/a.go b/a.go\n--- a/a.go\n+++ b/a.go\n")
	lines := numberedLines("load(cargo, #)", 7) + numberedLines("weigh(cargo, #)", 5) +
		numberedLines("dock(harbour, #)", 5) + "sail(cargo, harbour)"
	rename := strings.NewReplacer("cargo", "freight", "harbour", "port")
	for i, line := range strings.Split(lines, "\n") {
		fmt.Fprintf(&patch, "@@ -%d +%[1]d @@\n-%s\n+%s\n", 10*i+1, line, rename.Replace(line))
	}
	return patchtest.Pack(t, []byte(patch.String()))
}

func TestTicksARowOnlyWithAllItsRules(t *testing.T) {
	t.Parallel()
	p := openArchive(t, twoRenames(t))
	const both = `[data-kind="added"][data-patterns="0 1"]`
	p.wantEach(both, `"ticked" in e.dataset`, "false")
	p.press("o")
	p.wantEach(
		".pattern summary > :is(b, code)",
		"e.textContent",
		"Rename",
		"cargo → freight",
		"Rename",
		"harbour → port",
	)
	p.Click(`[data-pattern="1"] [data-tick]`)
	p.Wait(`document.querySelector('[data-patterns="1"][data-ticked]')`)
	p.wantEach(both, `"ticked" in e.dataset`, "false")
	p.Click(`[data-pattern="0"] [data-tick]`)
	p.wantEach(both, `"ticked" in e.dataset`, "true")
}

func TestGroupsThePlacesOfARule(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, twoRenames(t))
	expect(t, s.Get(s.APIPath+"/patterns"), "200") // waits for the analysis
	const added = `[data-kind="added"] code`
	firsts := []string{"load(freight, 1)", "weigh(freight, 1)", "sail(freight, port)"}

	p := filesPage{browsertest.New(t), t}
	p.visit(s.Origin + s.PagePath + "?overview=pattern-0&key=" + s.Key)
	p.wantEach(".places h3", "e.textContent", "13 places, in 3 groups by what stands beside the change")
	p.wantEach(".places "+added, "e.textContent", firsts...)
	p.Click(".places li > details summary")
	p.wantEach(".places li > details "+added, "e.textContent.at(-2)", "2", "3", "4", "5", "6", "7")

	p.DisableScripts()
	p.Navigate(s.Origin + s.PagePath + "/overview")
	p.Click(`[data-pattern="0"] summary`)
	p.Follow(".rule-body > a")
	p.wantEach(".places "+added, "e.textContent", firsts...)
	p.Follow(".others a")
	p.wantEach(".places "+added, "e.textContent.at(-2)", "1", "2", "3", "4", "5", "6", "7")
}

func TestShowsMoreOfALongFinding(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.Pack(t, []byte(newFiles("line", 70, "a.txt"))))
	expect(t, s.Get(s.APIPath+"/patterns"), "200") // waits for the analysis
	p := filesPage{browsertest.New(t), t}
	const shown = `[...e.querySelectorAll("[data-kind]")].filter((row) => row.checkVisibility()).length`
	for _, page := range []string{"?overview=1&key=" + s.Key, "/overview"} {
		p.Navigate(s.Origin + s.PagePath + page)
		p.wantEach("[data-finding]", shown, "4")
		p.Click(".more summary")
		p.wantEach("[data-finding]", shown, "60")
		p.wantEach(".more > *", "e.textContent", "Show more (66 lines)", "Read 10 more lines in the changes")
	}
}
