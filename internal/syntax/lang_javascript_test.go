package syntax

import "testing"

func TestJavaScript(t *testing.T) {
	p := pairs{
		same: [][2]string{
			{"a = 1; b()", "a = 1\nb();"},
			{"function f() {};;", "function f() {}"},
			{"f(a, [b, c], {d})", "f(\n  a,\n  [b, c,],\n  {d,},\n)"},
			{`x = 'it\'s "so"'`, `x = "it's \"so\""`},
			{"x = a && b || c % d * e", "x = (a && b) || ((c % d) * e)"},
			{"x = ((a + b)) * c", "x = (a + b) * c"},
			{"function f() { return a + b }", "function f() { return (\n a +\n b\n) }"},
			{"x = a && (b && c)", "x = a && b && c"},
			{"(function () {})()", "(function () {}())"},
			{"f(x => x)", "f((x) => x)"},
			{"f(async x => a = x)", "f(async (x,) => (a = x))"},
			{"x = new A", "x = new A()"},
			{"x = {a: 1, 2: b}", `x = {'a': 1, "2": b}`},
			{"x = [0XAB, 1.50, .5, 5., 1E+05, 1.0]", "x = [0xab, 1.5, 0.5, 5, 1e5, 1]"},
			{"x = /a/gi", "x = /a/ig"},
			{"x = `a${ b+c }`", "x = `a${b + c}`"},
			{"class A { a = 1; b() {}; }", "class A {\n a = 1\n b() {}\n}"},
			{"x = a ?? b ? c : d", "x = (a ?? b) ? c : d"},
			{"x = a ? b ? c : d : e = f", "x = a ? (b ? c : d) : (e = f)"},
			{"f(a); // why\ng()", "f(a) // why\ng()"},
		},
		different: [][2]string{
			{"function f() { return x }", "function f() { return\nx }"},
			{"function f() { return -x }", "function f() { return\n-x }"},
			{"function f() { return `x` }", "function f() { return\n`x` }"},
			{"function f() { return x }", "function f() { return /*\n*/ x }"},
			{"function* f() { yield +x }", "function* f() { yield\n+x }"},
			{"a++\nb", "a\n++b"},
			{"a;\n[b].c()", "a\n[b].c()"},
			{"a;\n(b)", "a\n(b)"},
			{"x = a && (b || c)", "x = a && b || c"},
			{"x = a - (b - c)", "x = a - b - c"},
			{"x = (a ?? b) || c", "x = a ?? (b || c)"},
			{"x = (await a).b", "x = await a.b"},
			{"x = (a?.b).c", "x = a?.b.c"},
			{"x = (a?.b.c)()", "x = a?.b.c()"},
			{"x = new (f())()", "x = new f()()"},
			{"x = new (a.b().c)", "x = new a.b().c"},
			{"x = new A().b", "x = new A.b"},
			{"f((a, b))", "f(a, b)"},
			{"f(() => ({a: 1}))", "f(() => {a: 1})"},
			{"f(() => ({}))", "f(() => {})"},
			{"(function f() {})", "function f() {}"},
			{`("use strict")`, `"use strict"`},
			{"x = [a,,]", "x = [a,]"},
			{"x = [,]", "x = []"},
			{"if (x); y()", "if (x) y()"},
			{"for (a;;) {}", "for (;a;) {}"},
			{"for (let a;;b) {}", "for (let a;b;) {}"},
			{"x = `a  b`", "x = `a b`"},
			{"x = `a\n  b`", "x = `a\nb`"},
			{"x = 'a'", "x = `a`"},
			{`x = '\\'`, `x = '\''`},
			{"x = {'01': a}", "x = {1: a}"},
			{"x = {a: 'b'}", "x = {a: b}"},
			{"x = 10", "x = 1"},
			{"x = 0x1e0", "x = 0x1"},
			{"class A { get; a() {} }", "class A { get\n a() {} }"},
			{"class A { static; a() {} }", "class A { static\n a() {} }"},
			{"a() // b()", "a() //\nb()"},
		},
		refused: [][2]string{
			{"x = (-a) ** b", "x = -a ** b"},
			{"x = (a && b) ?? c", "x = a && b ?? c"},
			{"f(a => b)", "f(a\n=> b)"},
			{"throw -x", "throw\n-x"},
		},
	}
	for _, path := range []string{"a.mjs", "a.ts", "a.tsx"} {
		p.check(t, path, "%s\n")
	}
}

func TestTypeScript(t *testing.T) {
	p := pairs{
		same: [][2]string{
			{"interface A { a: 1, b(): 2 }", "interface A {\n a: 1;\n 'b'(): 2;\n}"},
			{"type A = { a: 1, b: 2 }", "type A = {\n a: 1\n b: 2\n}"},
			{"type A = B | C", "type A =\n | B\n | C;"},
			{"type A = B & C | D[]", "type A = (B & C) | (D)[]"},
			{"type A = keyof B | C", "type A = (keyof B) | C"},
			{"type A = typeof b[]", "type A = (typeof b)[]"},
			{"type A = typeof b['c'][number]", "type A = (typeof b)['c'][number]"},
			{"type A = B extends C ? D extends E ? 1 : 2 : 3", "type A = B extends C ? (D extends E ? 1 : 2) : 3"},
			{"enum A { B, C = 1 }", "enum A { 'B', C = 1, }"},
			{"function f<A>(a: [A]) {}", "function f<A,>(a: [A,],) {}"},
			{"x = a as B || c", "x = (a as B) || c"},
			{"x = await a as B", "x = (await a) as B"},
			{"x = a + b as C", "x = (a + b) as C"},
			{"x = {} as A", "x = ({} as A)"},
		},
		different: [][2]string{
			{"type A = (B | C)[]", "type A = B | C[]"},
			{"type A = (() => B) | C", "type A = () => B | C"},
			{"type A = keyof (B | C)", "type A = keyof B | C"},
			{"type A = (keyof B)[]", "type A = keyof B[]"},
			{"type A = readonly (B[] | C)", "type A = readonly B[] | C"},
			{"x = a + (b as C)", "x = a + b as C"},
			{"x = (a as B) | c", "x = a as B | c"},
			{"x = (a?.b)!.c", "x = a?.b!.c"},
			{"x = (!a!).b", "x = !a!.b"},
			{"x = a as B[c]", "x = a as B\n[c]"},
			{"x = (a + b)!", "x = a + b!"},
			{"f((a?) => 1)", "f(a => 1)"},
			{"interface A { a; (b): c }", "interface A { a\n(b): c }"},
		},
	}
	p.check(t, "a.ts", "%s\n")
	p.check(t, "a.tsx", "%s\n")
}

func TestJSX(t *testing.T) {
	p := pairs{
		same: [][2]string{
			{"<a>one two three</a>", "(\n<a>\n  one two\n  three\n</a>\n)"},
			{"<a>one <b/> two</a>", "<a>\n one{' '}\n <b />{\" \"}\n two\n</a>"},
			{"<a><b/><c/></a>", "<a>\n <b/>\n\n <c/>\n</a>"},
			{"<a>x &amp; y</a>", "<a>x\n &amp;\n y</a>"},
			{`<a b='c' d='"'/>`, `<a b="c" d="&quot;" />`},
			{"a && <b/>", "a && (\n<b/>\n)"},
		},
		different: [][2]string{
			{"<a>one <b/></a>", "<a>one\n<b/></a>"},
			{"<a><b/> <c/></a>", "<a><b/>\n<c/></a>"},
			{"<a> one</a>", "<a>one</a>"},
			{"<a>one{' '}\n<b/></a>", "<a>one\n<b/></a>"},
			{"<a>onetwo</a>", "<a>one\ntwo</a>"},
			{"<a>// one</a>", "<a>// two</a>"},
			{`<a b="\'"/>`, `<a b="'"/>`},
			{"() => { return <a/> }", "() => { return\n<a/> }"},
		},
	}
	p.check(t, "a.jsx", "x = %s\n")
	p.check(t, "a.tsx", "x = %s\n")
}
