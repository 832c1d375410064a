package binary_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestSearch(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("a.txt", "kept\nOld \x1b[1m\n")
	s.quire("pack", "-o", s.data+"/work.quire")
	search := func(args ...string) string {
		return s.quire(append([]string{"search", s.data + "/work.quire"}, args...)...)
	}

	equal(t, "text", search("old"), "a.txt:2:-old\n")
	equal(t, "a context line", search("^k.+t$", "--regexp"), "a.txt:1: kept\n")
	equal(t, "either case", search("OLD", "-i", "--count"), "2\n")
	equal(t, "only added", search("OLD", "-i", "--added", "--count"), "1\n")
	equal(t, "only deleted", search(".", "--regexp", "--deleted"), "a.txt:2:-old\n")
	equal(t, "headers", search("a.txt", "--count"), "0\n")
	equal(t, "no match", search("absent", "--json"), `{"matches":[]}`+"\n")
	equal(t, "the working tree", s.quire("search", "kept", "--count"), "1\n")
	equal(t, "a pipe", s.pipe(longPatch(5000), "search", "-", "line", "--count"), "5000\n")
	if got := search("Old"); strings.Contains(got, "\x1b") {
		t.Errorf("an escape reached the terminal: %q", got)
	}

	matches := decode[struct{ Matches []map[string]any }](t, search("ld", "--json")).Matches
	var got []string
	for _, m := range matches {
		got = append(got, fmt.Sprintln(m["path"], m["offset"], m["kind"], m["before"], m["after"], m["text"]))
	}
	equal(t, "JSON", strings.Join(got, ""), "a.txt 2 deleted 2 <nil> old\na.txt 3 added <nil> 2 Old \x1b[1m\n")

	s.refuse(2, "missing closing )", "search", "(a", "--regexp")
	s.refuse(2, "is empty", "search", "HEAD", "")
	s.refuse(2, "name the TEXT", "search")
}

func TestSearchKeepsPatchOrderAcrossCores(t *testing.T) {
	t.Parallel()
	const rows = 400_000
	var patch, want strings.Builder
	fmt.Fprintf(&patch, "--- /dev/null\n+++ b/n\n@@ -0,0 +1,%d @@\n", rows)
	for i := 1; i <= rows; i++ {
		line := fmt.Sprintf("+%050d;\n", i)
		if patch.WriteString(line); i%100 == 77 {
			fmt.Fprintf(&want, "n:%d:%s", i, line)
		}
	}
	if got := newShell(t).pipe(patch.String(), "search", "-", "77;"); got != want.String() {
		t.Errorf("got %d bytes, want %d in the order of the patch", len(got), want.Len())
	}
}
