package syntax

import "testing"

func TestGo(t *testing.T) {
	pairs{
		same: [][2]string{
			{"a(); b();;", "a()\nb()"},
			{"f(a, T{b})", "f(\na,\nT{\nb,\n},\n)"},
			{"if (a) { b = (c*d)+e }", "if a {\nb = c*d + e\n}"},
			{"x = 0XAB + 1E5", "x = 0xAB + 1e5"},
			{"var f func() (int)", "var f func() int"},
			{"type T struct { a int; b int }", "type T struct {\na int\nb int\n}"},
			{"const (a = 1; b = 2;)", "const (\na = 1\nb = 2\n)"},
			{"switch a { case b: c(); d(); default: }", "switch a {\ncase b:\nc()\nd()\ndefault:\n}"},
			{"x = a.b().c()", "x = a.\nb().\nc()"},
		},
		different: [][2]string{
			{"return f()", "return\nf()"},
			{"return -a", "return\n-a"},
			{"x = (a + b) * c", "x = a + b*c"},
			{"x = (*T)(a)", "x = *T(a)"},
			{"x = (<-a).b", "x = <-a.b"},
			{"x = a & ^b", "x = a &^ b"},
			{"var c chan (<-chan int)", "var c chan<- chan int"},
			{"for a(); ; {}", "for ; ; a() {}"},
			{"switch a(); {}", "switch a() {}"},
			{"x = `a\n b`", "x = `a\nb`"},
			{"x = `\\n`", `x = "\n"`},
			{"x = 'a'", `x = "a"`},
			{"x = 1.0", "x = 1"},
			{"type T struct { a; b }", "type T struct { a b }"},
		},
		refused: [][2]string{
			{"f(\na,\n)", "f(\na\n)"},
			{"if a {}", "if a\n{}"},
			{"if a == (T{}) {}", "if a == T{} {}"},
		},
	}.check(t, "a.go", "package a\nfunc f() {\n%s\n}\n")
}
