package mentions

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyCodeMentionsAName(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.go", "f(1, g(2, 3)) // f\n/* f\n*/ x := `f\n` + \"f {\" + y.f()\nff, f_", "1/2 4/0"},
		{"a.py", "'''f\n'''\n# f\nx = F\"{f(a, b,)}\" + 'f'\nf(*all)", "4/2 5/-1"},
		{"a.js", "\uFEFF// x\r\n`https://${f('a,b')}`\r\n'${f}'\r\nf(/* a, */ b)", "2/1 4/1"},
		{"a.rs", "fn g<'a>(x: f, y: &'a u8) {}", "1/-1"},
		{"a.rb", "f?\n\"#{f}\" # f", "2/-1"},
	} {
		var got []string
		Find(c.path, []byte(c.text), map[string]bool{"f": true}, func(m Mention) {
			got = append(got, fmt.Sprintf("%d/%d", m.Line, m.Arguments))
		})
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got lines and arguments %q, want %q", c.path, got, c.want)
		}
	}
}

// Each text has OLD in the bodies of the names that are wanted.
func TestTheNamesAroundAnEditAreGuessed(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.go", "func (s *S) a() {\n\tcall(1)\nloop:\n\tlocal := OLD\n}\nfunc b() {}\nconst (\n\tc = OLD\n\td\n)\n", "a c"},
		{"a.py", "class A:\n  def b(\n    self,\n  ):\n    x = '''\ntext\n'''\n    OLD\n  def c(): pass\n@OLD\ndef d(): pass\n", "A b d"},
		{"a.ts", "export default class A<\n  T\n> {\n  private async get (x) {\n    OLD\n  }\n}\nexports.b = () => OLD\n", "A b get"},
		{"a.rs", "impl A {\n    pub(crate) fn b() {\n        OLD\n    }\n}\n", "A b"},
		{"A.java", "class A {\n  static List<B> c(int d) {\n    OLD\n  }\n  static final int E = OLD;\n}\n", "A E c"},
		{"a.c", "struct a *b(void)\n{\n#if X\n\tOLD\n#endif\n}\n#define C OLD\n", "C b"},
		{"a.py", "\uFEFFdef a():\r\n  OLD\r\ndef record():\r\n  OLD\r\ndef type():\r\n  OLD\r\n", "a record type"},
		{"a.js", "class A {\n  use(b) {\n    OLD\n  }\n  static from(c) {\n    OLD\n  }\n}\ntest('d', OLD)\n", "A from use"},
		{"A.java", "class A {\n  @Override public int b() {\n    OLD\n  }\n}\n", "A b"},
		{"a.cs", "class A {\n  static (int, int) B() => OLD;\n  static new int C() => OLD;\n}\n", "A B C"},
		{"a.h", "typedef unsigned char a; // OLD\n", "a"},
		{"a.rb", "module A\n  def self.b?\n    OLD\n  end\nend\n", "A b?"},
	} {
		family := FamilyOf(c.path)
		names := changedNames(
			family.sums([]byte(c.text)),
			family.sums([]byte(strings.ReplaceAll(c.text, "OLD", "NEW"))),
		)
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}
