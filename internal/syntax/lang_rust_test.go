package syntax

import "testing"

func TestRust(t *testing.T) {
	pairs{
		same: [][2]string{
			{"f(a, [b], S { c }, (d, e));", "f(\na,\n[b,],\nS { c, },\n(d, e,),\n);"},
			{"match a { B => c(), | D | E => f }", "match a { B => { c() } D | E => f, }"},
			{"match a { B => if c { d } else { e }, }", "match a { B => { if c { d } else { e } } }"},
			{"match a { B => m!(c), }", "match a { B => { m!(c) } }"},
			{"f(|a| a + 1);", "f(|a| { a + 1 });"},
			{"m!(a, f(b), [c]);", "m!(\na,\nf(b,),\n[c,],\n);"},
			{"let x = (a * b) + ((c));", "let x = a * b + c;"},
			{"fn g<T>() where T: A {}", "fn g<T,>()\nwhere\nT: A,\n{}"},
			{"#[derive(A, B)] struct S { a: u8 }", "#[derive(A, B,)]\nstruct S { a: u8, }"},
		},
		different: [][2]string{
			{"a", "a;"},
			{"f(|| { a; });", "f(|| a);"},
			{"let x = (a,);", "let x = (a);"},
			{"let x: (A,);", "let x: (A);"},
			{"let (a,) = x;", "let (a) = x;"},
			{"m!((a,));", "m!((a));"},
			{"m!(for a in (b,) {});", "m!(for a in (b) {});"},
			{"macro_rules! m { ($a:expr,) => {} }", "macro_rules! m { ($a:expr) => {} }"},
			{`m!("a" "b");`, `m!("ab");`},
			{"(a.f)();", "a.f();"},
			{"let x = (*a).b;", "let x = *a.b;"},
			{"let x = (a + b) as u8;", "let x = a + b as u8;"},
			{"let x = -(a as i8);", "let x = -a as i8;"},
			{"let x = (a..b).c();", "let x = a..b.c();"},
			{"({ a }) - 1", "{ a } - 1"},
			{"let x = r\"\\n\";", "let x = \"\\n\";"},
			{"let x = \"a\n b\";", "let x = \"a\nb\";"},
		},
	}.check(t, "a.rs", "fn f() {\n%s\n}\n")
}
