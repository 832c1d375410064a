package linediff_test

import (
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/linediff"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

func TestHunksAreGits(t *testing.T) {
	function := func(name string) string { return "// Note.\nfunc " + name + "() {\n\tstep()\n\treturn\n}\n\n" }
	rows := patchtest.Lines("row", 3000)
	spaced := func(word string) string { return strings.Repeat(patchtest.Lines(word, 9)+"\n", 50) }
	r := gittest.New(t)
	for name, texts := range map[string][2]string{
		"from nothing":        {"", "a\n"},
		"to nothing":          {"a\nb\n", ""},
		"a newline is lost":   {"a\nb\n", "a\nb"},
		"a line end changes":  {"a\r\nb\n", "a\nb\n"},
		"300 edits":           {rows, strings.ReplaceAll(rows, "0\n", "0 edited\n")},
		"a function between":  {function("a") + function("c"), function("a") + function("b") + function("c")},
		"a function removed":  {function("a") + function("b") + function("c"), function("a") + function("c")},
		"a rewritten passage": {spaced("old"), spaced("new")},
	} {
		r.Write("f", texts[0])
		r.Git("add", "f")
		r.Write("f", texts[1])
		_, want, _ := strings.Cut(r.Git("diff"), "+++ b/f\n")
		if got := string(linediff.Hunks([]byte(texts[0]), []byte(texts[1]))); got != want {
			t.Errorf("%s: got\n%.600s\nwant\n%.600s", name, got, want)
		}
	}
}
