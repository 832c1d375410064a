package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/check"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/patterns"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func run(t *testing.T, view pack.ViewSpec, exceptions string, failOn ...string) *check.Report {
	t.Helper()
	d := driver.New(driver.Native())
	analysed := must(pack.Analyse(t.Context(), d, patchtest.Source(patchtest.PackViews(t, view)), nil))
	list := must(check.ParseExceptions("list", []byte(exceptions)))
	return must(check.Run(t.Context(), d, analysed, check.Options{FailOn: failOn, Exceptions: &list}))
}

func viewOf(patch string) pack.ViewSpec { return pack.ViewSpec{Patch: strings.NewReader(patch)} }

// suppressed changes a file so that it has so many findings of suppressed_check.
func suppressed(path string, lines int) string {
	header := fmt.Sprintf("diff --git %q %q\n--- %[1]q\n+++ %[2]q\n@@ -0,0 +1,%d @@\n", "a/"+path, "b/"+path, lines)
	return strings.ReplaceAll(header, `\x1b`, `\033`) + strings.Repeat("+f() //nolint\n", lines)
}

func TestAnExceptionCoversItsRulesAndPaths(t *testing.T) {
	for exception, want := range map[string]int{
		"suppressed_check a/b/c d.go":           0,
		`suppressed_check "a/b/c d.go" why`:     1,
		"stub,suppressed_check\ta/ # why\r":     1,
		"stub a/ why":                           0,
		"suppressed_check b/ why":               0,
		"suppressed_check *.go why":             0,
		"suppressed_check **/*.go why":          1,
		"suppressed_check ./a/**/b/**/*.go why": 1,
		"suppressed_check a/*/*.py why":         0,
		"\uFEFFsuppressed_check ** why":         1,
	} {
		got := run(t, viewOf(suppressed("a/b/c d.go", 1)), exception, "suppressed_check").Totals
		if got.Excepted != want || got.Failing != 1-want {
			t.Errorf("%q: got %+v, want %d excepted", exception, got, want)
		}
	}
}

func TestABadExceptionIsNamedByItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"# a\n\nstubs a why":                 `list, line 3: "stubs" is not a rule`,
		"stub a":                             "list, line 1: write a rule, a path and a reason",
		"stub a #":                           "list, line 1: write a rule, a path and a reason",
		"stub a[ why":                        `list, line 1: "a[" is not a pattern`,
		`stub "a why`:                        "list, line 1: the path has no closing quote",
		"exceptions ** why":                  "list, line 1: a change to the exceptions cannot",
		"stub a " + strings.Repeat("y", 999): "list, line 1: the limit for a line",
		strings.Repeat("stub a why\n", 501):  "list, line 501: the limit is 500",
		strings.Repeat("#", 65<<10):          "list is larger than 64 KiB",
	} {
		if _, err := check.ParseExceptions("list", []byte(text)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

func TestExceptedFindingsCannotUseUpTheCap(t *testing.T) {
	patch := suppressed("old/a.go", patterns.MaxHints) + suppressed("new.go", 1)
	got := run(t, viewOf(patch), "suppressed_check old/ why", "suppressed_check")
	if got.Totals != (check.Totals{Findings: 1, Failing: 1, Excepted: patterns.MaxHints}) {
		t.Errorf("got %+v", got.Totals)
	}
	if got := run(t, viewOf(patch), "", "secret"); got.Totals.Failing != 0 {
		t.Errorf("the cap of another rule fails the check: %+v", got.Totals)
	}
}

func TestWhatWasNotReadFailsEveryGate(t *testing.T) {
	binary := func(path string) string {
		return fmt.Sprintf("diff --git a/%s b/%[1]s\nBinary files a/%[1]s and b/%[1]s differ\n", path)
	}
	for name, c := range map[string]struct {
		view    pack.ViewSpec
		failing int
	}{
		"omitted":       {pack.ViewSpec{Omitted: []diff.File{{Path: "a", Omitted: "too large"}}}, 1},
		"excepted":      {pack.ViewSpec{Omitted: []diff.File{{Path: "data/a", Omitted: "too large"}}}, 0},
		"truncated":     {pack.ViewSpec{Info: archive.View{Truncated: true}}, 1},
		"hidden":        {pack.ViewSpec{Info: archive.View{HiddenFiles: 2}}, 1},
		"cut short":     {viewOf(strings.TrimSuffix(suppressed("a.md", 3), "+f() //nolint\n")), 1},
		"binary source": {viewOf(binary("a.js") + binary("a.png")), 1},
	} {
		if got := run(t, c.view, "unchecked data/ why", "secret"); got.Totals.Failing != c.failing {
			t.Errorf("%s: got %+v, want %d failing", name, got.Findings, c.failing)
		}
	}
	if got := run(t, viewOf(binary("a.js")), ""); got.Totals != (check.Totals{Findings: 1}) {
		t.Errorf("without a gate: got %+v", got.Totals)
	}
}
