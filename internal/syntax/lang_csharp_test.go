package syntax

import "testing"

func TestCSharp(t *testing.T) {
	pairs{
		same: [][2]string{
			{"if (a) { b();; }", "if (a)\n{\nb();\n}"},
			{"x = new A { B = 1 };", "x = new A\n{\nB = 1,\n};"},
			{"return (a * b) + c;", "return a * b + c;"},
			{"f(a => b);", "f((a) => b);"},
			{`x = $"{a+b}";`, `x = $"{a + b}";`},
		},
		different: [][2]string{
			{"if (a); b();", "if (a) b();"},
			{"x = (a?.b).c;", "x = a?.b.c;"},
			{"x = (A)(b);", "x = A(b);"},
			{"x = (int)(a + b);", "x = (int)a + b;"},
			{"x = (a ?? b) + c;", "x = a ?? b + c;"},
			{"x = (await a).b;", "x = await a.b;"},
			{"x = new A { (b = 1) };", "x = new A { b = 1 };"},
			{`x = @"\n";`, `x = "\n";`},
			{`x = $"{a: 0}";`, `x = $"{a:0}";`},
			{`x = $"{a} b";`, `x = $"{a}b";`},
			{`x = $" {a}";`, `x = $"{a}";`},
			{`x = $"{a} {b}";`, `x = $"{a}{b}";`},
			{"#if A\nb();\n#endif\nc();", "#if A\nb();\nc();\n#endif"},
		},
	}.check(t, "A.cs", "class A { void F() {\n%s\n} }\n")
}
