package hints_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
	"github.com/quire-review/quire/shared/internal/hints"
)

// random stands in for a key. The tests join it to a prefix, so that this file holds nothing that looks like one.
const random = "q7Zr2LmX9vKd4TfB8nWc1HyJ6sPe3GuA5oRi"

func find(t *testing.T, text string) *hints.Finder {
	t.Helper()
	patch, _ := patchtest.Open(t, []byte(text))
	var walker edits.Walker
	var finder hints.Finder
	visitor := edits.Visitor{
		File:    finder.File,
		Edit:    finder.Edit,
		Context: func(_ int64, row *diff.Row) { finder.Context(row) },
	}
	for done := false; !done; {
		var err error
		if done, err = walker.Step(patch, visitor); err != nil {
			t.Fatal(err)
		}
	}
	finder.End()
	return &finder
}

func header(path, lines string) string {
	return fmt.Sprintf("diff --git a/%s b/%[1]s\n%s\n", path, lines)
}

func renamed(from, to string) string {
	return fmt.Sprintf("diff --git a/%s b/%s\nsimilarity index 100%%\nrename from %[1]s\nrename to %[2]s\n", from, to)
}

func changed(path string, rows ...string) string {
	text := "\n" + strings.Join(rows, "\n")
	before, after := len(rows)-strings.Count(text, "\n+"), len(rows)-strings.Count(text, "\n-")
	return header(path, fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -1,%d +1,%d @@%s", path, before, after, text))
}

func TestRules(t *testing.T) {
	const heading = "-----BEGIN RSA PRIVATE" + " KEY-----"
	for _, c := range []struct{ patch, want string }{
		{changed("a.min.js", " a", `+t="ghp_`+random+`"`), "0:2 Text that looks like a GitHub token"},
		{changed("a.js", "+"+strings.Repeat("; ", 32<<10-5)+"ghp_"+random), "0:1 Text that looks like a GitHub token"},
		{changed("a.js", "-ghp_"+random, "+ghp_"+strings.Repeat("x", 36), "+AKIAIOSFODNN7"+"EXAMPLE", "+"+random), ""},
		{changed("id", "+"+heading, "+"+random+random), "0:1 Text that looks like a private key"},
		{changed("key.json", `+"`+heading+`\n`+random+random), "0:1 Text that looks like a private key"},
		{changed("pem.go", `+if line == "`+heading+`" {`, "+}"), ""},

		{changed("a.go", "+a", "+// \u202E }", "+b\u200B"), "0:2 Bidirectional control character U+202E (first of 2 in this edit)"},
		{changed("a.go", "+is\u200DAdmin"), "0:1 Invisible character U+200D"},
		{changed("a.go", "+run()\r// nothing"), "0:1 Control character U+000D"},
		{changed("a.md", "+😀\U000E0100\U000E0101"), "0:1 Invisible character U+E0101"},
		{changed("a.md", "+hello\U000E0041"), "0:1 Invisible character U+E0041"},
		{changed("a.md", "-\u202E", "+\uFEFFcafé\r", "+❤\uFE0F\u200D🔥 1\uFE0F\u20E3 می\u200Cروم", "+🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"), ""},

		{header("a_test.go", "deleted file mode 100644"), "0:-1 Test file deleted"},
		{header("a.go", "deleted file mode 100755"), ""},
		{renamed("a_test.go", "a_test.go.off"), "0:-1 Test file renamed so that it may not run"},
		{renamed("a_test.go", "b_test.go"), ""},
		{changed("a_test.go", " ", "-func TestA(t *testing.T) {", "-}"), "0:2 Test deleted"},
		{changed("a_test.go", "-func TestA(t *testing.T) {", "+func TestB(t *testing.T) {"), ""},
		{changed("a_test.go", "-func TestA(t *testing.T) {") + changed("b_test.go", "+func TestA(t *testing.T) {"), ""},
		{changed("src/lib.rs", "-#[test]", "-fn a() {}") + changed("src/b.rs", "+#[test]", "+fn b() {}"), "0:1 Test deleted"},
		{changed("tests/a.py", "-    def test_a(self):"), "0:1 Test deleted"},
		{changed("a_test.go", " func TestA(t *testing.T) {", "+\tt.Skip()"), "0:2 Test skipped"},
		{changed("a_test.go", "-\tt.Skip(a)", "+\tt.Skip(b)"), ""},
		{changed("a.test.ts", "-it('a', f)", "+it.skip('a', f)"), "0:2 Test skipped"},
		{changed("a.test.ts", "-it('a', f)", "+it.only('a', f)"), "0:2 Test focused, so that others do not run"},
		{changed("a.cc", "-TEST(A, B) {", "+TEST(A, DISABLED_B) {"), "0:2 Test skipped"},
		{changed("FooTest.java", "+  @Disabled"), "0:1 Test skipped"},
		{changed("scan.go", "+\tt.Skip(2)"), ""},

		{changed(".github/workflows/ci.yml", "+a"), "0:-1 CI configuration changed"},
		{renamed(".github/workflows/ci.yml", "old/ci.yml"), "0:-1 CI configuration renamed"},
		{changed("web/.husky/pre-commit", "+a"), "0:-1 Hook configuration changed"},
		{changed("node_modules/a/.travis.yml", "+a"), ""},
		{header("run", "new file mode 100755"), "0:-1 Executable file added"},
		{header("run", "old mode 100644\nnew mode 100755"), "0:-1 File made executable"},
		{header("run", "index 1111111..2222222 100755\n--- a/run\n+++ b/run\n@@ -1 +1 @@\n-a\n+b"), ""},
		{changed("go.mod", "+a") + changed("go.sum", "+a"), "0:-1 Dependency manifest changed; 1:-1 Lockfile changed"},
		{changed("requirements-dev.txt", "+a"), "0:-1 Dependency manifest changed"},
		{header("node_modules/a/package.json", "new file mode 100644"), ""},
	} {
		var got []string
		for _, hint := range find(t, c.patch).Result().Hints {
			got = append(got, fmt.Sprintf("%d:%d %s", hint.File, hint.Offset, hint.Reason))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("got %q, want %q for\n%.300s", got, c.want, c.patch)
		}
	}
}

func TestARuleIsCappedWithItsTrueCount(t *testing.T) {
	var patch strings.Builder
	for i := range hints.MaxListed + 50 {
		patch.WriteString(changed(fmt.Sprint(i, "/go.mod"), "+a"))
	}
	finder := find(t, patch.String()+header("run", "new file mode 100755"))
	places, result := finder.SoFar(0).Places, finder.Result()
	if len(result.Hints) != hints.MaxListed+1 || len(places) != hints.MaxListed+51 ||
		!strings.Contains(fmt.Sprint(result.Limits), "5000 of 5050") {
		t.Errorf("got %d hints, %d places, and limits %q", len(result.Hints), len(places), result.Limits)
	}
}
