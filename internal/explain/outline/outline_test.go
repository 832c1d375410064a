package outline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/outline"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

// A change has each file's text before and after.
type change = map[string][2]string

func same(text string) [2]string { return [2]string{text, text} }

func outlineOf(t *testing.T, packed []byte) outline.Outline {
	t.Helper()
	analysed, err := pack.Analyse(t.Context(), driver.New(driver.Native()), patchtest.Source(packed), nil)
	if err != nil {
		t.Fatal(err)
	}
	found, err := explain.Read[outline.Outline](analysed, "", outline.Part)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func words[T any](items []T, word func(T) string) string {
	var all []string
	for _, item := range items {
		all = append(all, strings.Join(strings.Fields(word(item)), " "))
	}
	return strings.Join(all, "; ")
}

const longBody = "(rows, rate):\n    total = 0\n    for row in rows:\n        total += row.weight * rate + row.fee\n" +
	"    if total > LIMIT:\n        raise Overweight(total, rows)\n    return round(total, 2)\n"

func TestEachKindOfChangeIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		files change
		want  string
	}{
		"formatting and comments are none": {
			change{"a.py": {"def f(a,b): return 'x'\n", "# Why.\ndef f(a, b):\n    return \"x\"\n"}}, "",
		},
		"a body": {change{"a.py": {"def f(): return 1\nA = 1\n", "def f(): return 2\nA = 1\n"}}, "changed f"},
		"a member leaves its class alone": {
			change{"a.js": {"class A { f() {} }\n", "class A { f(x) {}\ng() {} }\n"}}, "signature A.f; added A.g",
		},
		"another function in the same place is no rename": {
			change{"a.py": {"def tax(total):\n    return 0\n", "def discount(total):\n    return total / 2\n"}},
			"removed tax; added discount",
		},
		"a rename with an edit": {
			change{"a.py": {"def weigh" + longBody, "def cost" + strings.Replace(longBody, "2)", "3)", 1)}},
			"renamed cost was weigh, edited",
		},
		"members follow their renamed type": {
			change{"a.go": {
				"package a\n\ntype Old int\n\nfunc (o Old) Kept() {}\n\nfunc (o Old) Edited() {}\n",
				"package a\n\ntype New int\n\nfunc (o New) Kept() {}\n\nfunc (o New) Edited() { f() }\n",
			}},
			"renamed New was Old; changed New.Edited",
		},
		"a move to another file": {
			change{"a.py": {"X = 1\ndef f" + longBody, "X = 1\n"}, "b.py": {"Y = 1\n", "Y = 1\ndef f" + longBody}},
			"moved f from a.py",
		},
		"one name for different code is no move": {
			change{"a.py": {"def f" + longBody, "pass\n"}, "b.py": {"pass\n", "def f(): pass\n"}}, "removed f; added f",
		},
		"a move within a file": {
			change{"a.py": {"def f(): pass\ndef g" + longBody + "H = 1\n", "def g" + longBody + "H = 1\ndef f(): pass\n"}},
			"moved f",
		},
		"one of several constants in a declaration": {
			change{"A.java": {"class A { static final int B = 1, C = 2; }\n", "class A { static final int B = 1, C = 3; }\n"}},
			"changed A.C",
		},
		"an overload is added": {
			change{"A.java": {"class A {\nvoid f(int a) {}\n}\n", "class A {\nvoid f() {}\nvoid f(int a) {}\n}\n"}},
			"added A.f",
		},
	} {
		found := outlineOf(t, patchtest.PackChange(t, c.files))
		got := words(
			found.Symbols,
			func(s *outline.Symbol) string { return s.Change + " " + s.Title() + " " + s.Origin },
		)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAChangeThatOnlyAddsAFileHasAnOutline(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("a.txt", "a\n")
	repo.Commit("before")
	repo.Write("a.py", "def f(): pass\n")
	if found := outlineOf(t, patchtest.PackCommit(t, repo)); len(found.Symbols) != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestUsesAreFoundAndJudged(t *testing.T) {
	price := [2]string{"def price(total):\n    pass\n", "def price(total, currency):\n    pass\n"}
	for name, c := range map[string]struct {
		files change
		want  string
	}{
		"a call in a file that did not change": {
			change{"cart.py": price, "bill.py": same("from cart import price\n# price(1)\nx = price(3)\n")},
			"stale_uses: bill.py:3 stale; bill.py:1",
		},
		"an argument added on a line of its own": {
			change{"cart.py": price, "bill.py": {"price(\n    3,\n)\n", "price(\n    3,\n    EURO,\n)\n"}},
			": bill.py:1 changed",
		},
		"a call whose result takes its name": {
			change{
				"a.rs": {"fn price(a: u8) {}\n", "fn price() {}\n"}, "b.rs": same("fn f() {\n    let price = price(1);\n}\n"),
			},
			"stale_uses: b.rs:2 stale",
		},
		"a variable of a removed struct": {
			change{"a.h": {"struct cart { int a; };\n", "\n"}, "b.c": same("struct cart *c;\n")}, "stale_uses: b.c:1 stale",
		},
		"a removed setter in Ruby": {
			change{"a.rb": {"def name=(a)\nend\n", "\n"}, "b.rb": same("a.name\na.name = 1\n")}, "stale_uses: b.rb:2 stale",
		},
		"an optional parameter": {
			change{"cart.py": {price[0], "def price(total, currency=None):\n    pass\n"}, "bill.py": same("price((1, 2))\n")},
			"untouched_uses: bill.py:1 untouched",
		},
		"a file with its own, another language, and another module": {
			change{
				"cart.py": price, "own.py": same("def price(a): pass\nprice(1)\n"), "bill.js": same("price(1)\n"),
				"other.py": same("import os\nimport shop\nshop.price(1)\n"),
			},
			":",
		},
		"a constructor is called by its class": {
			change{
				"cart.js": {"class Cart {\n  constructor(a) {}\n}\n", "class Cart {\n  constructor(a, b) {}\n}\n"},
				"bill.js": same("const text = `${new Cart(1)}`\n"),
			},
			"stale_uses: bill.js:1 stale",
		},
		"a removed function in Go": {
			change{
				"store/a.go": {"package store\n\nfunc New() {}\n", "package store\n"},
				"store/b.go": same("package store\n\nvar x = New\n"),
				"cli/c.go":   same("package cli\n\nimport (\n\t\"errors\"\n\t\"x/store\"\n)\n\nvar a = errors.New(\"New\")\nvar b = store.New()\n"),
			},
			"stale_uses: cli/c.go:9 stale; store/b.go:3 untouched",
		},
		"a method whose name another type has too": {
			change{
				"cart.py": {"class Cart:\n  def add(self): pass\n", "class Cart:\n  def add(self, item): pass\n"},
				"bill.py": same("class Bill:\n  def add(self): pass\nbill.add()\ncart.add()\n"),
			},
			"stale_uses: bill.py:4 stale; bill.py:3 untouched",
		},
		"the old name of a renamed function": {
			change{"a.py": {"def weigh" + longBody + "weigh(1, 2)\n", "def cost" + longBody + "weigh(1, 2)\n"}},
			"stale_uses: a.py:8 stale",
		},
		"new code without a test": {
			change{"a.py": {"", "def f(): pass\n"}, "b.py": {"", "f()\n"}}, "untested: b.py:1 changed",
		},
		"new code that an old test mentions": {
			change{"a.py": {"", "def f(): pass\n"}, "tests/b.py": same("f()\n")}, ": tests/b.py:1",
		},
		"new code with a test in the same file": {
			change{"a.rs": {"", "fn f() {}\n#[test]\nfn g() {\n    f();\n}\n"}}, ": a.rs:4 changed",
		},
	} {
		s := outlineOf(t, patchtest.PackChange(t, c.files)).Symbols[0]
		got := strings.TrimSpace(s.Attention + ": " + words(s.Uses, describeUse))
		if got != c.want || !s.Searched {
			t.Errorf("%s: got %q, want %q; searched: %v", name, got, c.want, s.Searched)
		}
	}
}

func describeUse(use outline.Use) string {
	place := fmt.Sprintf("%s:%d", use.Path, use.Line)
	switch {
	case use.Stale:
		return place + " stale"
	case use.Untouched:
		return place + " untouched"
	case use.Changed:
		return place + " changed"
	}
	return place
}

func TestAUseLeadsToItsRowOrToTheHunkBelowIt(t *testing.T) {
	text := func(parameters, last string) string {
		return "def f(" + parameters + "): pass\nf(1)\n" + strings.Repeat(
			"x\n",
			10,
		) + "f(2)\n" + strings.Repeat(
			"x\n",
			10,
		) +
			last + strings.Repeat(
			"x\n",
			10,
		) + "f(3)\n"
	}
	found := outlineOf(t, patchtest.PackChange(t, change{"a.py": {text("a", "y\n"), text("a, b", "z\n")}}))
	got := words(found.Symbols[0].Uses, func(use outline.Use) string { return fmt.Sprint(use.Line, *use.Row) })
	if want := "2 {0 3 false}; 13 {0 6 true}; 35 {0 14 true}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUsesPastTheLimitAreCounted(t *testing.T) {
	found := outlineOf(t, patchtest.PackChange(t, change{
		"a.py": {"", "def f(): pass\n"}, "b.py": same(strings.Repeat("f()\n", 100)), "test_z.py": same("f()\nf()\n"),
	}))
	if s := found.Symbols[0]; len(s.Uses) != 31 || s.UseCount != 102 || s.Attention != "" {
		t.Errorf("got %d of %d uses, and %q", len(s.Uses), s.UseCount, s.Attention)
	}
}

func TestFilesComeAfterWhatTheyUse(t *testing.T) {
	found := outlineOf(t, patchtest.PackChange(t, change{
		"README.md":           {"a\n", "b\n"},
		"a/app.py":            {"", "from service import serve\nserve()\n"},
		"alone.py":            {"", "X = 1\n"},
		"b/service.py":        {"", "def serve():\n    return Model()\n"},
		"c/model.py":          {"", "class Model: pass\n"},
		"poetry.lock":         {"a\n", "b\n"},
		"tests/test_flow.py":  {"", "serve()\n"},
		"tests/test_model.py": {"", "pass\n"},
		"tests/test_rest.py":  {"", "pass\n"},
	}))
	got := words(found.Order, func(group outline.Group) string {
		return "[" + group.Title + "] " + words(
			group.Files,
			func(e outline.Entry) string { return e.Path + " " + e.Reason },
		)
	})
	want := "[Around b/service.py] c/model.py; tests/test_model.py Tests model.py; b/service.py Uses Model from c/model.py; " +
		"tests/test_flow.py Tests service.py; a/app.py Uses serve from b/service.py; [Code that stands alone] alone.py; " +
		"[Other tests] tests/test_rest.py; [Other files] README.md; [Generated files] poetry.lock"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := words(found.Symbols, (*outline.Symbol).Title); got != "Model; serve; X" {
		t.Errorf("the symbols come as %q", got)
	}
}

func TestWhatIsSkippedIsSaid(t *testing.T) {
	broken := outlineOf(t, patchtest.PackChange(t, change{"a.py": {"def f(): pass\n", "def f(:\n"}}))
	patch := outlineOf(t, patchtest.Pack(t, []byte(patchtest.AddedLines("a.py", "def f(): pass"))))
	for want, found := range map[string]outline.Outline{
		"No outline of 1 file: syntax that the grammar does not accept (a.py).": broken,
		"No outline of 1 file: the review holds only the patch.":                patch,
	} {
		if len(found.Symbols) > 0 || strings.Join(found.Notes, " ") != want {
			t.Errorf("got %d symbols and %q, want %q", len(found.Symbols), found.Notes, want)
		}
	}
}
