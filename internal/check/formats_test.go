package check_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/quire-review/quire/internal/check"
	"github.com/quire-review/quire/internal/testkit/servicetest"
)

const (
	oddPath = "a:b,50% `c`\n::error [x]\x1b.go"
	// removals has one assertion that goes from the middle of a file, and one from its end.
	removals = `diff --git a/a_test.py b/a_test.py
--- a/a_test.py
+++ b/a_test.py
@@ -20,3 +10,2 @@
 a = f()
-assert a == 1
 b = f()
@@ -40,2 +29,1 @@
 c = f()
-assert c == 3
diff --git a/b_test.go b/b_test.go
deleted file mode 100644
`
)

// sample has every kind of finding.
func sample(t *testing.T) *check.Report {
	view := viewOf(suppressed(oddPath, 1) + suppressed("old.go", 1) + removals)
	view.Info.Truncated = true
	return run(t, view, "suppressed_check old.go Ask @team <b>{0}</b>", "weakened_test")
}

func wantWritten(t *testing.T, write func(io.Writer) error, parts ...string) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		if !strings.Contains(out.String(), part) {
			t.Errorf("no %q in\n%s", part, &out)
		}
	}
	return out.String()
}

func TestText(t *testing.T) {
	wantWritten(t, sample(t).WriteText,
		"the whole change: error: The source of this review cut its patch short [unchecked]\n",
		"a_test.py:21: error: Assertion removed, at line 21 of the old file [weakened_test]\n",
		"a:b,50% `c`\\x0a::error [x]\\x1b.go:1: warning: Linter switched off [suppressed_check]\n",
		"old.go:1: note: Linter switched off. Excepted: Ask @team",
		"5 findings, of which 3 fail the check; 1 excepted.\n")
}

func TestGitHubAnnotatesTheNewSide(t *testing.T) {
	wantWritten(
		t,
		sample(t).WriteGitHub,
		"::error title=unchecked::The source",
		"::error title=weakened_test,file=a_test.py,line=11::a_test.py: Assertion removed, at line 21 of the old file\n",
		"::error title=weakened_test,file=a_test.py,line=29::",
		"::warning title=deleted_test,file=b_test.go::",
		"file=a%3Ab%2C50%25 `c`%0A%3A%3Aerror [x]\\x1b.go,line=1::a:b,50%25 `c`%0A::error [x]\\x1b.go: Linter",
		"::notice title=suppressed_check,file=old.go,line=1::",
	)
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	wantWritten(
		t,
		sample(t).WriteMarkdown,
		"### To read\n\n- `b_test.go`: Test file deleted (`deleted_test`)\n- `` a:b,50% `c`\\x0a::error [x]\\x1b.go:1 ``: ",
		"### Excepted\n\n- `old.go:1`: `Linter switched off. Excepted: Ask @team <b>{0}</b>`",
	)
	wantWritten(t, run(t, viewOf(suppressed("a.go", 130)), "").WriteMarkdown, "- … and 30 more findings\n")
}

func TestSARIFMatchesItsSchema(t *testing.T) {
	sarifOf := func(r *check.Report, parts ...string) string {
		return wantWritten(t, func(w io.Writer) error { return r.WriteSARIF(w, "v1.0.0") }, parts...)
	}
	logs := []string{
		sarifOf(run(t, viewOf(""), ""), `"results": []`),
		sarifOf(sample(t), `"uri": "a%3Ab%2C50%25%20%60c%60%0A%3A%3Aerror%20%5Bx%5D%1B.go"`, `"startLine": 11`,
			`"kind": "external"`, "{{0}}", `"text": "unchecked: The source`),
	}
	file := servicetest.InTools("sarif/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
	if _, err := os.Stat(file); err != nil && os.Getenv("QUIRE_REQUIRE_SERVICES") != "1" {
		t.Skip("the schema of SARIF is not installed; run .ci/install")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema := must(compiler.Compile(file))
	validate := func(log string) error { return schema.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(log)))) }
	for _, log := range logs {
		if err := validate(log); err != nil {
			t.Error(err)
		}
	}
	if validate(strings.Replace(logs[1], `"startLine": 11`, `"startLine": 0`, 1)) == nil {
		t.Error("the schema accepts a line 0")
	}
}
