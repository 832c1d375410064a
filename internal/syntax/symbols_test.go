package syntax

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachLanguageListsItsSymbols(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.go", "package a\nconst (\n\tA, _ = 1, 2\n\tB\n)\nvar c = 1\ntype D[T any] struct{ e int }\ntype F = int\n" +
			"func (d *D[T]) G() { const local = 1 }\nfunc H() {}\n",
			"constant A 3, constant B 4, variable c 6, type D 7, type F 8, method D.G 9, function H 10"},
		{"a.py", "A = 1\nb = 2\n@wraps\nasync def c():\n    def local(): pass\nclass D(E):\n    F: int = 3\n" +
			"    @property\n    def g(self): pass\nif x:\n    def h(): pass\n",
			"constant A 1, function c 4, type D 6, constant D.F 7, method D.g 9, function h 11"},
		{"a.js", "const fs = require('fs'), a = 1\nlet b\nexport const c = async x => x\nclass D { #e = () => 1; f = 2; static g() {} }\n" +
			"D.prototype.h = function () { function local() {} }\nmodule.exports = { i() {}, j: () => 1, k: 1 }\n" +
			";(function () { function l() {} })()\ntest('x', () => { function local() {} })\nexport default function () {}\n" +
			"const m = { n() {} }\nmodule.exports = class O { p() {} }\n",
			"constant a 1, variable b 2, function c 3, type D 4, method D.#e 4, method D.g 4, method D.h 5, function i 6, " +
				"function j 6, function l 7, function default 9, constant m 10, method m.n 10, type O 11, method O.p 11"},
		{"a.ts", "export interface A { b(): void }\ntype C = A\nenum D { E }\nnamespace N { export function f(): void {} }\n" +
			"abstract class G {\n@log\nh(): void {}\nabstract i(): void }\ndeclare function j(a: string): void\n",
			"type A 1, type C 2, type D 3, function f 4, type G 5, method G.h 7, method G.i 8, function j 9"},
		{"a.rs", "pub struct A<T>(T);\nimpl<T> fmt::Debug for A<T> where T: X { fn b(&self) {} }\ntrait C { fn d(); }\n" +
			"const E: u8 = 1;\nmacro_rules! f { () => {} }\n#[cfg(test)]\nmod tests { fn g() {} }\n",
			"type A 1, method A.b 2, type C 3, method C.d 3, constant E 4, function f 5, test function g 7"},
		{"A.java", "class A {\nstatic final int B = 1;\nint c;\nA() {}\n@Override\npublic Foo d() { return null; }\n" +
			"enum E { F; void g() {} }\n}\n",
			"type A 1, constant A.B 2, method A.A 4, method A.d 6, type A.E 7, method E.g 7"},
		{"a.cs", "namespace N {\nclass A : B {\nconst int C = 1;\nFoo D<T>(int x) => x;\nFoo E { get; } = other;\nA() : base() {}\n}\n" +
			"enum F { G }\n}\n",
			"type A 2, constant A.C 3, method A.D 4, method A.E 5, method A.A 6, type F 8"},
		{"a.c", "#ifndef GUARD\n#define GUARD\n#define A 1\n#define B(x) x\nstruct c { int (*field)(void); };\n" +
			"typedef struct { int x; } d;\nstatic const char *e = \"\";\nchar *f(int);\nstruct c *g(void) { return 0; }\n#endif\n",
			"constant A 3, function B 4, type c 5, type d 6, constant e 7, function f 8, function g 9"},
		{"a.cpp", "namespace n {\ntemplate <class T> class A {\n~A();\nT &b() const { return t; }\n};\n" +
			"template <class T> void A<T>::c() {}\nusing D = int;\n}\n",
			"type A 2, method A.~A 3, method A.b 4, method A.c 6, type D 7"},
		{"a.rb", "module A\nclass B::C < D\nE = 1\ndef self.f(x) = x\nprivate def g?; end\nend\nend\ndef h\n1\nend\n",
			"type A 1, type A.C 2, constant C.E 3, method C.f 4, method C.g? 5, function h 8"},
		{"a.json", `{"a": 1}`, ""},
	} {
		var got []string
		for _, s := range read(t, c.path, "", c.source).SymbolsAfter {
			text := fmt.Sprintf("%s %s %d", s.Kind, strings.TrimPrefix(s.Parent+"."+s.Name, "."), s.Line)
			if s.Test {
				text = "test " + text
			}
			got = append(got, text)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.path, strings.Join(got, ", "), c.want)
		}
	}
}

func TestAFingerprintTellsWhatDiffers(t *testing.T) {
	for _, c := range []struct{ name, path, before, after, want string }{
		{"formatting and comments", "a.py", "def f(a,b): return 'x'", "def f(\n  a,  # first\n  b,\n):\n  return \"x\"", ""},
		{"its own name", "a.py", "def f(a): return f(a)", "def g(a): return g(a)", ""},
		{"a member", "a.py", "class A:\n  def f(): pass", "class A:\n  def f(): return 1\n  def g(): pass", ""},
		{"a statement's block", "a.py", "def f():\n  if a:\n    b\n    c", "def f():\n  if a:\n    b\n  c", "code"},
		{"a decorator", "a.py", "@a\ndef f(): pass", "@b\ndef f(): pass", "code"},
		{"a default", "a.py", "def f(a=1): pass", "def f(a=2): pass", "code signature"},
		{"an arrow", "a.js", "var f = function (a) { return a }", "const f = a => a", "code"},
		{"an export", "a.js", "export function f() {}", "function f() {}", "code signature"},
		{"a receiver", "a.go", "package a\nfunc (a A) f() {}", "package a\nfunc (b *A) f() {}", "code"},
		{"a result", "a.go", "package a\nfunc f() {}", "package a\nfunc f() error {}", "code signature"},
		{"an attribute", "a.rs", "#[inline]\nfn f() {}", "#[cold]\nfn f() {}", "code"},
		{"a keyword", "a.rb", "def f(a = 1)\nend", "def f(a: 1)\nend", "code signature"},
		{"a returned type", "a.c", "int f(void) {}", "long f(void) {}", "code signature"},
	} {
		result := read(t, c.path, c.before, c.after)
		was, is := result.SymbolsBefore[0], result.SymbolsAfter[0]
		var got []string
		if was.Code != is.Code {
			got = append(got, "code")
		}
		if was.Signature != is.Signature {
			got = append(got, "signature")
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestALongListOfNamesIsNotReadAgainForEach(t *testing.T) {
	symbols := read(t, "a.go", "", "package a\nvar "+strings.Repeat("a, ", 100)+"z int\n").SymbolsAfter
	if last := symbols[len(symbols)-1]; last.Name != "z" || last.Tokens != 1 {
		t.Errorf("got %+v", last)
	}
}

func TestAHeadIsOneLineWithoutComments(t *testing.T) {
	source := "@cached\ndef price(\n    total,  # in cents\n    currency,\n) -> int:\n    pass\n"
	s := read(t, "a.py", "", source).SymbolsAfter[0]
	if want := "def price(total, currency) -> int"; s.Head != want || s.FirstLine != 1 || s.LastLine != 6 {
		t.Errorf("got %+v, want %q on lines 1 to 6", s, want)
	}
}

func TestArityCountsWhatACallPasses(t *testing.T) {
	for _, c := range []struct {
		path, source string
		want         Arity
	}{
		{"a.go", "package a\nfunc (r R) f(a, b int, c string) (d int) {}", Arity{3, 3}},
		{"a.go", "package a\nfunc f(a int, b ...int) {}", Arity{1, anyArity.Most}},
		{"a.py", "def f(self, a: int, *, b: int = 1, c=2): pass", Arity{1, 3}},
		{"a.py", "def f(a, **more): pass", Arity{1, anyArity.Most}},
		{"a.ts", "const f = (a: Map<A, B>, b = 1, c?: C) => a", Arity{1, 3}},
		{"a.rs", "fn f(&mut self, a: u8) {}", Arity{1, 1}},
		{"a.c", "char *f(void) {}", Arity{0, 0}},
		{"a.cs", "static void F(this A a, int b) {}", Arity{1, 2}},
		{"a.rb", "def f(a, b = 1)\nend", Arity{1, 2}},
	} {
		if got := read(t, c.path, "", c.source).SymbolsAfter[0].Arity; got != c.want {
			t.Errorf("%q: got %v, want %v", c.source, got, c.want)
		}
	}
}

func TestGoMayMakeAPointerToAValue(t *testing.T) {
	result := read(t, "a.go", "package a\nvar x = new(T)\nvar y = new([]int)\n",
		"package a\nvar x = new(f(1) + 2)\nvar y = new([]int)\n")
	was, is := result.SymbolsBefore, result.SymbolsAfter
	if len(is) != 2 || is[0].Head != "x = new(f(1) + 2)" || was[0].Code == is[0].Code || was[1].Code != is[1].Code {
		t.Errorf("got %+v and %+v", was, is)
	}
}
