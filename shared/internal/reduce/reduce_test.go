package reduce_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/patchtest"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
	"github.com/quire-review/quire/shared/internal/reduce"
)

func walk(t testing.TB, patch *diff.Patch, v edits.Visitor) {
	t.Helper()
	var walker edits.Walker
	for done := false; !done; {
		var err error
		if done, err = walker.Step(patch, v); err != nil {
			t.Fatal(err)
		}
	}
}

func group(t testing.TB, patch *diff.Patch) *reduce.Result {
	t.Helper()
	var grouper reduce.Grouper
	walk(t, patch, edits.Visitor{Edit: grouper.Add, Context: grouper.Context})
	return grouper.Finish()
}

// file is a patch of one hunk, with one edit among its rows.
func file(path string, rows ...string) string {
	var before, after int
	for _, row := range rows {
		if row[0] == ' ' || row[0] == '-' {
			before++
		}
		if row[0] == ' ' || row[0] == '+' {
			after++
		}
	}
	return fmt.Sprintf("diff --git a/%s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1,%d +1,%d @@\n%s\n", path, before, after, strings.Join(rows, "\n"))
}

func code(rows ...string) string { return file("a.go", rows...) }

func groupFiles(t *testing.T, files ...string) (*reduce.Result, []reduce.Grouped) {
	t.Helper()
	patch, _ := patchtest.Open(t, []byte(strings.Join(files, "")))
	result := group(t, patch)
	all := slices.Collect(result.All())
	if len(all) != len(files) {
		t.Fatalf("%d edits in %d files", len(all), len(files))
	}
	return result, all
}

// In each case the edits in same are one pattern. Each in near is unique and names it; each in other is unique.
var cases = []struct {
	label             string
	kind              reduce.Kind
	same, near, other []string
}{{
	label: "log.Printf → slog.Info",
	same: []string{
		code("-log.Printf(a)", "+slog.Info(a)"),
		code("-\tdefer log.Printf(\"log %s\", slog.Info)\r", "+\tdefer slog.Info(\"log %s\", slog.Info)\r"),
		code("-log.Printf(a); log.Printf(b)", "+slog.Info(a); slog.Info(b)"),
		code("-log.Printf(a)", "-log.Printf(b, c)", "+slog.Info(a)", "+slog.Info(b, c)"),
		code("-log.Printf(a) // x", "-f()           // y", "+slog.Info(a) // x", "+f()          // y"),
		code("-"+strings.Repeat("log.Printf(a, b, c);", 5000), "+"+strings.Repeat("slog.Info(a, b, c);", 5000)),
		code(slices.Concat(slices.Repeat([]string{"-log.Printf(a)"}, 5000), slices.Repeat([]string{"+slog.Info(a)"}, 5000))...),
		file("a.py", "-    log.Printf(a)", "+    slog.Info(a)"),
	},
	near: []string{
		code("-log.Printf(a, b)", "+slog.Info(a)"),
		code("-log.Printf(a, b)", "+slog.Info(b, a)"),
		code("-log.Printf(1)", "+slog.Info(2)"),
		code("-log.Printf(a < b)", "+slog.Info(a <= b)"),
		code("-log.Printf(a)", "+!slog.Info(a)"),
		code("-log.Printf(a)", "+slog.Warn(a)"),
		code(`-log.Printf("a\" b")`, `+slog.Info("a\"  b")`),
		code("-log.Printf(a)", "+slog.Info(a)", "+os.Exit(1)"),
		code("-log.Printf(a)", "-log.Printf(b)", "+slog.Printf(a)", "+log.Info(b)"),
		code("-log.Printf(a)", "+slog.Info(a)\r"),
		code("-log.Printf(a)", "+slog.Info(a)", `\ No newline at end of file`),
		file("a.py", "-    log.Printf(a)", "+slog.Info(a)"),
		file("a.sh", "-log.Printf /tmp/a", "+slog.Info / tmp/a"),
	},
	other: []string{code("-slog.Info(a)", "+log.Printf(a)")},
}, {
	label: "interface{} → any",
	same: []string{
		code("-var a interface{}", "+var a any"),
		code("-a := []interface{}{}", "+a := []any{}"),
		code("-map[interface{}]interface{}{any: {}}", "+map[any]any{any: {}}"),
		code("-func(interface{}) {} // interface{}", "+func(any) {} // any"),
	},
}, {
	label: "Foo → Bar",
	same:  []string{code("-Foo", "+Bar"), code("-// Foo Bar Foo", "+// Bar Bar Bar"), code("-Foo.Foo(Bar, Foo)", "+Bar.Bar(Bar, Bar)")},
	near:  []string{code("-Foo, Bar", "+Bar, Foo")},
}, {
	label: "+ p.Must( · + )",
	same:  []string{code("-a = b", "+a = p.Must(b)"), code("-f(p.g(a))", "+f(p.Must(p.g(a)))")},
}, {
	label: "+ /v2",
	same:  []string{code(`-"x.org/a"`, `+"x.org/a/v2"`), code(`-"x.org/a/b"`, `+"x.org/a/v2/b"`)},
}, {
	label: "+ , ctx",
	same:  []string{code("-f(a)", "+f(a, ctx)"), code("-f(a, ctx)", "+f(a, ctx, ctx)")},
	near:  []string{code("-f(a)", "+f(ctx, a)")},
}, {
	label: "f → g · 0 → 1",
	same:  []string{code("-f(a, 0)", "+g(a, 1)"), code("-f(0); f(b, 0)", "+g(1); g(b, 1)")},
	near:  []string{code("-f(a, 0)", "-limit = 0", "+g(a, 1)", "+limit = 1")},
}, {
	label: "+ // Licence A↵// Terms · blank lines added",
	same:  []string{code("+// Licence A", "+// Terms", "+", " package a"), code("+// Licence A\r", "+// Terms\r", "+\r", " package a\r")},
	near:  []string{code("+// Licence B", "+// Terms", "+"), code("+// Terms", "+// Licence A", "+")},
	other: []string{code("-// Licence A", "-// Terms", "-")},
}, {
	label: "− debug()",
	same:  []string{code("-debug()"), code("-\tdebug()", "-\tdebug()")},
	near:  []string{code("-debug()", "-check()")},
}, {
	label: "line endings CRLF → LF", kind: reduce.Whitespace,
	same:  []string{code("-a\r", "+a"), code("-b\r", "-\r", "+b", "+"), file("a.py", "-  c\r", "+  c")},
	other: []string{code("-a", "+a\r"), code("-a \r", "+a"), code("-a\r", "+b")},
}, {
	label: "trailing blanks removed", kind: reduce.Whitespace,
	same:  []string{code("-a ", "+a"), code("-\t", "+"), file("a.py", "-  b\t", "+  b")},
	other: []string{code("-a", "+a "), file("Makefile", "-A = b ", "+A = b"), file("a.c", "-a \\  ", "+a \\")},
}, {
	label: "blank lines added", kind: reduce.Whitespace,
	same:  []string{code("+"), code("+", "+")},
	other: []string{code("-"), code(" a := `x", "+", " y`")},
}, {
	label: "spacing", kind: reduce.Whitespace,
	same: []string{code("-a  int", "+a int"), code("-f(a,b) // don't  do", "+f(a, b) // don't do"), code(" a := `x", " y`", "-b  = 1", "+b = 1")},
	other: []string{
		code(`-"a  b"`, `+"a b"`), code("-'a   b'", "+'a b'"), code("-a b", "+ab"), code("-// a", "-f()", "+// a f()"),
		file("a.py", ` a = """x`, "-b    c", "+b c"),
	},
}, {
	label: "indentation", kind: reduce.Whitespace,
	same: []string{code("-a", "+\ta"), file("a.js", "-    b", "-  c", "+\t\tb", "+\tc")},
	other: []string{
		file("a.py", "-    a", "+  a"), file("a.yml", "-a: 1", "+  a: 1"), file("sub/Makefile", "-\ta", "+    a"),
		code(" a := `", "-   b", "+ b"),
	},
}, {
	label: "indent of 8 spaces → indent of 4 spaces", kind: reduce.SignificantWhitespace,
	same:  []string{file("a.py", "-        a", "+    a"), file("b.yaml", "-        b", "+    b")},
	other: []string{file("a.py", "-    a", "+a"), file("a.py", "-    a", "+        a"), code("-        a", "+    a")},
}}

func TestPatterns(t *testing.T) {
	for _, c := range cases {
		t.Run(c.label, func(t *testing.T) {
			files := slices.Concat(c.same, c.near, c.other)
			result, all := groupFiles(t, files...)
			if len(result.Patterns) != 1 || result.Patterns[0].Label != c.label || result.Patterns[0].Kind != c.kind {
				t.Errorf("patterns: %+v", result.Patterns)
			}
			for i, edit := range all {
				same, near := i < len(c.same), i >= len(c.same) && i < len(c.same)+len(c.near)
				if same != (edit.Pattern == 0) || near && edit.Near != 0 {
					t.Errorf("pattern %d, near %d:\n%.300s", edit.Pattern, edit.Near, files[i])
				}
			}
		})
	}
}

func TestUnrelatedEditIsNearNoPattern(t *testing.T) {
	usual := code("-log.Printf(a)", "+slog.Info(a)")
	if _, all := groupFiles(t, usual, usual, code("-a.b = 1", "+c.d = 2")); all[2].Near != reduce.None {
		t.Errorf("%+v", all[2])
	}
}

func TestCommonEditsMeetInAnyNumbers(t *testing.T) {
	one := code("-a", "+b")
	_, all := groupFiles(t, one, one, code("-a + c", "+b + d"), code("-a + c + a", "+b + d + b"))
	if all[2].Pattern == reduce.None || all[2].Pattern != all[3].Pattern || all[2].Pattern == all[0].Pattern {
		t.Errorf("%+v", all)
	}
}

func TestExampleIsShortAndShowsRealignment(t *testing.T) {
	long, short, realigned := code("-a", "-a", "+b", "+b"), code("-a", "+b"), code("-a int", "-c int", "+b  int", "+c  int")
	plain, _ := groupFiles(t, long, short, short)
	mixed, _ := groupFiles(t, short, realigned, short)
	want := reduce.Pattern{
		ID: mixed.Patterns[0].ID, Label: "a → b", Count: 3, Files: 3, Deletions: 4, Additions: 4,
		Example: reduce.Place{File: 1, Offset: 1, Rows: 2, Deletions: 1, Additions: 1},
	}
	if plain.Patterns[0] != want || mixed.Patterns[0].Example.File != 1 {
		t.Errorf("%+v\n%+v", plain.Patterns, mixed.Patterns)
	}
}

func TestEditsTooLargeToCompareAreUnique(t *testing.T) {
	huge := code("+" + strings.Repeat("x", 3<<20))
	if result, all := groupFiles(t, huge, huge); result.Uncompared != 2 || all[0].Pattern != reduce.None || all[1].Pattern != reduce.None {
		t.Errorf("%d uncompared: %+v", result.Uncompared, all)
	}
}

func TestEditsPastTheCapOnReductionsAreUnique(t *testing.T) {
	const distinct, past = 1<<20 - 1, 3
	var grouper reduce.Grouper
	add := func(text string) {
		line := edits.Line{Text: []byte(text), Size: int64(len(text))}
		grouper.Add(&edits.Edit{File: &diff.File{Path: "a.go"}, Rows: 1, Additions: 1, Added: []edits.Line{line}, First: true, Last: true})
	}
	add("early")
	for i := range distinct {
		add(strconv.Itoa(i))
	}
	for range past {
		add("late")
	}
	add("early")
	if r := grouper.Finish(); r.Edits != distinct+past+2 || r.Uncompared != past || len(r.Patterns) != 1 || r.Patterns[0].Label != "+ early" {
		t.Errorf("%d edits, %d uncompared, %d patterns", r.Edits, r.Uncompared, len(r.Patterns))
	}
}

func TestLabelIsOneVisibleLine(t *testing.T) {
	edit := code("-a", "+\x1b\u202e\xff"+strings.Repeat("é", 100))
	result, _ := groupFiles(t, edit, edit)
	if want := `a → \x1b\u202e` + "\ufffd" + strings.Repeat("é", 29) + "…"; result.Patterns[0].Label != want {
		t.Errorf("%q", result.Patterns[0].Label)
	}
}

// BenchmarkGroup groups the patch that QUIRE_PATCH names.
func BenchmarkGroup(b *testing.B) {
	text, err := os.ReadFile(os.Getenv("QUIRE_PATCH"))
	if err != nil {
		b.Skip("set QUIRE_PATCH to a patch: ", err)
	}
	patch, _ := patchtest.Open(b, text)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	var result *reduce.Result
	for b.Loop() {
		result = group(b, patch)
	}
	b.ReportMetric(float64(result.Edits), "edits")
	b.ReportMetric(float64(len(result.Patterns)), "patterns")
	b.ReportMetric(float64(result.Uncompared), "uncompared")
}
