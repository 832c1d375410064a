package syntax

import "testing"

func TestJava(t *testing.T) {
	pairs{
		same: [][2]string{
			{"a();; b();", "a();\nb();"},
			{"int[] x = {1, 2};", "int[] x = {\n1,\n2,\n};"},
			{"return (a * b) + c;", "return (\na * b + c);"},
			{"f(a -> b);", "f((a) -> b);"},
			{"if ((a)) b();", "if (a)\nb();"},
			{"s = \"\"\"\n  a\n    b\n  \"\"\";", "s =\n\"\"\"\n      a\n        b\n      \"\"\";"},
		},
		different: [][2]string{
			{"if (a); b();", "if (a) b();"},
			{"for (a(); ; ) {}", "for (; ; a()) {}"},
			{"x = (int) (a + b);", "x = (int) a + b;"},
			{"x = ((A) b).c;", "x = (A) b.c;"},
			{`x = "" + (a + b);`, `x = "" + a + b;`},
			{"x = (new int[1])[0];", "x = new int[1][0];"},
			{"x = 'a';", `x = "a";`},
			{"s = \"\"\"\n  a\n  \"\"\";", "s = \"\"\"\n  a\n\"\"\";"},
			{"s = \"\"\"\n  a\n  \"\"\";", "s = \"\"\"\n  a\"\"\";"},
		},
	}.check(t, "A.java", "class A { void f() {\n%s\n} }\n")
}
