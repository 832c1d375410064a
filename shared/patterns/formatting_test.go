package patterns_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
)

type textCase struct{ name, path, before, after string }

func (c textCase) tree() tree { return tree{}.with(c.path, c.before, c.after) }

func TestTokensProveFormatting(t *testing.T) {
	for _, c := range []textCase{
		{"spacing in Go", "a.go", "package a\nvar b,c=1,2 // one\n", "package a\n\nvar b, c = 1, 2 // one\n"},
		{"a wrapped call in Go", "a.go", "package a\nvar b = f(c, d)\n", "package a\nvar b = f(\n\tc,\n\td,\n)\n"},
		{"quotes and a chain", "a.js", "const a = b('c').d(e);\n", "const a = b(\"c\")\n  .d(e);\n"},
		{"a template's code", "a.ts", "f(`a ${b+c} d`);\n", "f(`a ${b + c} d`);\n"},
		{"a wrapped call in Python", "a.py", "a = f('b', c)\n", "a = f(\n    \"b\",\n    c,\n)\n"},
		{"a continued line", "a.py", "a = b + \\\n  c\n", "a = b + c\n"},
		{"a lifetime", "a.rs", "fn f<'a>(b:&'a str)->char{'c'}\n", "fn f<'a>(b: &'a str) -> char {\n    'c'\n}\n"},
		{"braces on their own lines", "A.java", "class A { int b() { return 1; } }\n", "class A\n{\n  int b()\n  {\n    return 1;\n  }\n}\n"},
		{"a macro", "a.c", "#define A(b) \\\n  f(b)\nint *c;\n", "#define A(b) f(b)\nint* c;\n"},
		{"a string that is cut in two", "a.cc", "auto a = \"one two\";\n", "auto a = \"one \"\n         \"two\";\n"},
		{"a verbatim string", "A.cs", "class A{string b=@\"c\\\";}\n", "class A { string b = @\"c\\\"; }\n"},
		{"JSON", "a.json", "{\"a\":[1,2]}\n", "{\n  \"a\": [1, 2]\n}\n"},
		{"Ruby's indentation", "a.rb", "def a\nb 1\nend\n", "def a\n  b 1\nend\n"},
		{"a comment wrapped anew", "a.go", "// One two three\n// four.\npackage a\n", "// One two\n// three four.\npackage a\n"},
		{"line endings", "a.js", "a();\r\nb();\r\n", "a();\nb();\n"},
		{"a byte order mark and CRLF", "a.py", "\ufeffa=1\r\nb=2\r\n", "\ufeffa = 1\r\nb = 2\r\n"},
		{"a style sheet's indentation", "a.css", "a {\ncolor: red;\n}\n", "a {\n  color: red;\n}\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			whole, plain := c.tree().analyse(t)
			c.tree().wantLeft(t, whole)
			c.tree().wantLeft(t, plain)
		})
	}
}

func TestOnlyTreesProveFormatting(t *testing.T) {
	for _, c := range []textCase{
		{"redundant brackets", "a.js", "const a = b && c || d;\n", "const a = (b && c) || d;\n"},
		{"semicolons", "a.ts", "let a = 1\nf(a)\n", "let a = 1;\nf(a);\n"},
		{"JSX", "a.tsx", "const a = <b>one two</b>;\n", "const a = (\n  <b>\n    one two\n  </b>\n);\n"},
		{"Python's indentation", "a.py", "def a():\n  if b:\n    c()\n  d()\n", "def a():\n    if b:\n        c()\n    d()\n"},
		{"Ruby's quotes", "a.rb", "a = 'b'\n", "a = \"b\"\n"},
		{"sorted imports", "a.js", "import { c, b } from 'z';\nimport a from 'a';\nf();\n", "import a from 'a';\nimport { b, c } from 'z';\nf();\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			whole, plain := c.tree().analyse(t)
			c.tree().wantLeft(t, whole)
			if len(leftOf(t, plain, false)) == 0 {
				t.Error("a plain patch folds what its tokens cannot prove")
			}
		})
	}
}

func TestWhatLooksLikeFormattingStaysOpen(t *testing.T) {
	below := strings.Repeat("line\n", 9)
	for _, c := range []textCase{
		{"precedence", "a.js", "const a = b && c || d;\n", "»const a = b && (c || d);\n"},
		{"precedence by brackets on their own lines", "a.js", "x =\n  a *\n  b +\n  c;\n", "x =\n  a *\n»  (\n  b +\n»  c\n»  );\n"},
		{"a break after return", "a.js", "function f() {\n  return a;\n}\n", "function f() {\n»  return\n»  a;\n}\n"},
		{"a break after return in Go", "a.go", "package a\nfunc f() {\n\treturn g()\n}\n", "package a\nfunc f() {\n»\treturn\n»\tg()\n}\n"},
		{"a lost semicolon", "a.js", "a = b;\n[c].d();\n", "»a = b\n[c].d();\n"},
		{"a statement that leaves its if", "a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\n»c()\n"},
		{"an unchanged line that leaves its if", "a.py", "def f():\n  if a:\n    b()\n    c()\n", "def f():\n    if a:\n        b()\n»    c()\n"},
		{"an unchanged key that leaves its parent", "a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n»    b: 1\n»  c: 2\n"},
		{"a tuple", "a.py", "a = (b)\n", "»a = (b,)\n"},
		{"a tuple of one function", "a.py", "a = (lambda b, c: d)\n", "»a = (lambda b, c: d,)\n"},
		{"a tuple as an index", "a.py", "a = b[c]\n", "»a = b[c,]\n"},
		{"a number after return", "a.js", "function f() {\n  return .5;\n}\n", "function f() {\n»  return\n»  .5;\n}\n"},
		{"a string that loses its second half", "a.py", "a = ('b'\n     'c')\n", "»a = 'b'\n»'c'\n"},
		{"a hole", "a.js", "a = [b,];\n", "»a = [b,,];\n"},
		{"two signs", "a.c", "int a = b - -c;\n", "»int a = b --c;\n"},
		{"a blank in a string", "a.go", "package a\nvar b = \"c  d\"\n", "package a\n»var b = \"c d\"\n"},
		{"a blank in a regular expression", "a.js", "a = /b  c/;\n", "»a = /b c/;\n"},
		{"a raw string that starts above the hunk", "a.go", "package a\nvar b = `\n" + below + "  c\n`\n", "package a\nvar b = `\n" + below + "»c\n`\n"},
		{"a string's indentation", "a.py", "a = '''\n" + below + "b  c\n'''\n", "a = '''\n" + below + "»b c\n'''\n"},
		{"a here-document", "a.rb", "a = <<B\n  c\nB\n", "a = <<B\n»c\nB\n"},
		{"a blank between elements", "a.jsx", "a = <p><b/> <i/></p>;\n", "»a = <p><b/><i/></p>;\n"},
		{"a macro's parameters", "a.h", "#define A(b) b\n", "»#define A (b) b\n"},
		{"code that joins a directive", "a.h", "#define A 1\nint b;\n", "»#define A 1 int b;\n"},
		{"code that joins a comment", "a.java", "// a\nclass B {}\n", "»// a class B {}\n"},
		{"a directive that becomes a comment", "a.go", "//go:build linux\n\npackage a\n", "»// go:build linux\n\npackage a\n"},
		{"a selector", "a.css", "a :hover {}\n", "»a:hover {}\n"},
		{"a command's words", "a.sh", "rm -r /tmp/a\n", "»rm -r / tmp/a\n"},
		{"a script's line endings", "a.sh", "a\n", "»a\r\n"},
		{"a recipe's tab", "Makefile", "a:\n\tb\n", "a:\n»    b\n"},
		{"includes that swap", "a.c", "#include <a.h>\n#include <b.h>\nint c;\n", "#include <b.h>\n»#include <a.h>\nint c;\n"},
		{"an import for its effect", "a.js", "import 'b';\nimport a from 'a';\nf();\n", "import a from 'a';\n»import 'b';\nf();\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			whole, plain := c.tree().analyse(t)
			c.tree().wantShown(t, whole)
			c.tree().wantShown(t, plain)
			checkAccounts(t, whole)
		})
	}
}

func TestOneRealEditOpensOnlyItsOwnLines(t *testing.T) {
	var before, after strings.Builder
	for _, name := range strings.Fields("a b c d e f g h") {
		before.WriteString("def " + name + "(x):\n  if x:\n    return '" + name + "'\n\n")
		if name == "e" {
			after.WriteString("def e(x):\n»    if not x:\n        return \"e\"\n\n\n")
		} else {
			after.WriteString("def " + name + "(x):\n    if x:\n        return \"" + name + "\"\n\n\n")
		}
	}
	change := tree{}.
		with("a.py", before.String(), after.String()).
		with("0.py", "", "»new = 1\n").
		with("b.js", "a( 1 )\n", "a(1)\n")
	whole, _ := change.analyse(t)
	change.wantLeft(t, whole)
	if first := spansOf(t, whole)[0]; first.Path != "a.py" || first.Code != "among_folded" {
		t.Errorf("the first to read is %+v", first)
	}
	if got, want := must(
		whole.Overview(t.Context(), ""),
	).Summary, "1 file only changes formatting. 38 lines elsewhere do too. 2 edits change code."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFilesThatAreNotParsedAreCountedByReason(t *testing.T) {
	large := strings.Repeat("var a = 1;\n", 100_000)
	change := tree{}.
		with("parsed.js", "a && b || c\n", "(a && b) || c\n").
		with("broken.js", "f( a, }\n", "f(a, }\n").
		with("notes.txt", "a\n", "»b\n").
		with("large.js", large+"f( a );\n", large+"f(a);\n")
	whole, plain := change.analyse(t)
	change.wantLeft(t, whole)
	for review, want := range map[*driver.Review]string{whole: "no_grammar 1, syntax_error 1, too_large 1", plain: "no_grammar 1, no_contents 3"} {
		var got []string
		for _, unparsed := range must(review.Overview(t.Context(), "")).Unparsed {
			got = append(got, fmt.Sprint(unparsed.Code, " ", unparsed.Files))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAChangeCannotCallItsOwnFileGenerated(t *testing.T) {
	const header = "// Code generated by a tool. DO NOT EDIT.\n"
	long, far := steps("var a%d = 1", 0, 50), strings.Repeat("\n", 9)
	change := tree{}.
		with("declared.go", "package a\nvar b = f()\n", "»"+header+"package a\n»var b = true\n").
		with("rewritten.go", long, "»"+header+"»package a\n").
		with("before.go", header+far+"var b = 1\n", header+far+"var b = 2\n").
		with("new.go", "", header+"package a\n")
	whole, _ := change.analyse(t)
	change.wantLeft(t, whole)
}

func TestAReformattedTestIsNotDeleted(t *testing.T) {
	const before, after = "it('adds', () => {\n\n  run();\n});\nrest();\nit('fails', run);\n", "\nit(\n  \"adds\",\n  () => {\n    run();\n  },\n);\nrest();\n"
	whole, _ := tree{}.with("a.test.js", before, after).analyse(t)
	hints := must(whole.Hints(t.Context(), "", 0, 0)).Items
	if spans := spansOf(t, whole); len(hints) != 1 || spans[0].Reason != "Test deleted" || spans[0].Line != 6 {
		t.Errorf("got the hints %+v, and %+v", hints, spans)
	}
}

func TestFormattingIsProvenWhereGitPairsTwoCopiesOfAPassage(t *testing.T) {
	passage := func(indent string) string { return steps(indent+"total = adjust(total, rules[%d]);", 0, 30) }
	code := func(step string) string {
		return "function a() {\n" + passage(step) + step + "if (b) {\n" + passage(step+step) + step + "}\n}\n"
	}
	change := tree{}.with("a.js", code("  "), code("    "))
	whole, _ := change.analyse(t)
	change.wantLeft(t, whole)
}

func TestUnchangedLinesThatABracePassesAreLeftToRead(t *testing.T) {
	change := tree{}.with(
		"a.js",
		"if (a) {\nb();\nc(1);\nd(2);\n}\ne();\n",
		"if (a) {\nb();\n»}\n»c(1);\n»d(2);\ne();\n",
	)
	whole, _ := change.analyse(t)
	change.wantLeft(t, whole)
	if first := spansOf(t, whole)[0]; first.Code != "other_block" || first.Line != 4 || first.EndLine != 5 {
		t.Errorf("the first to read is %+v", first)
	}
}
