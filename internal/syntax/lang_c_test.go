package syntax

import "testing"

func TestCAndCPlusPlus(t *testing.T) {
	p := pairs{
		same: [][2]string{
			{"int* f(int a){return a;;}", "int *f(int a)\n{\n  return a;\n}"},
			{"int a[] = {1, 2}; enum e {B};", "int a[] = {1, 2,}; enum e {B,};"},
			{`char *s = "ab";`, "char *s = \"a\"\n \"b\";"},
			{"#if A\n#define B(c) c + 1\n#endif", "#if A\n#  define B(c) \\\n  c + 1\n#endif"},
			{"#define A b;\\\n c;", "#define A   b;   \\\n     c;"},
			{"int a = b + \\\n c;", "int a = b + c;"},
		},
		different: [][2]string{
			{"int a = (B) * c;", "int a = B * c;"},
			{"void f() { if (a); b(); }", "void f() { if (a) b(); }"},
			{"void f() { for (a;;) {} }", "void f() { for (;a;) {} }"},
			{"int a = b - -c;", "int a = b-- - c;"},
			{"#define A(b) c", "#define A (b) c"},
			{"#define A \\\nint b;", "#define A\nint b;"},
			{"#define A b \\\nint c;", "#define A b\nint c;"},
			{"#define A b\\\nc", "#define A b \\\nc"},
			{"#define A \"b \\\n c\"", "#define A \"b \\\nc\""},
			{"#if A\nint b;\n#endif\nint c;", "#if A\nint b;\nint c;\n#endif"},
			{`char *s = "\x1" "2";`, `char *s = "\x12";`},
			{`char *s = L"a";`, `char *s = "a";`},
			{"// a \\\nint b;", "// a\nint b;"},
		},
		refused: [][2]string{{"#define A int b;", "#define A \nint b;"}},
	}
	p.check(t, "a.c", "%s\n")
	p.check(t, "a.cc", "%s\n")

	pairs{
		same: [][2]string{
			{"A<B<c> > d;", "A<B<c>> d;"},
			{"class A { public: int b; };", "class A {\n public:\n  int b;\n};"},
		},
		different: [][2]string{
			{"auto s = R\"(a\n b)\";", "auto s = R\"(a\nb)\";"},
			{"decltype((a)) b;", "decltype(a) b;"},
		},
	}.check(t, "a.cc", "%s\n")
}
