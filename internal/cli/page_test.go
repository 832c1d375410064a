package cli

import (
	"strings"
	"testing"
)

func TestPagePrintsAReadableFormOrElseTheRows(t *testing.T) {
	s := newSession(t)
	s.Write("wide.ini", "\xff\xfea\x00\x1b\x00")
	if got, want := s.output("page wide.ini --readable"), "  1 +a\\x1b\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
	status, stdout, stderr := s.run("page a.txt --readable")
	if status != exitDone || stdout != s.output("page a.txt") || !strings.HasPrefix(stderr, "Shown raw, since") {
		t.Errorf("got %d, %q and %q, want the rows and a reason", status, stdout, stderr)
	}
	s.output("pack --no-contents -o ../" + t.Name() + ".quire")
	if got := s.output(
		"page ../" + t.Name() + ".quire wide.ini --readable --json",
	); !strings.Contains(
		got,
		"holds no text",
	) {
		t.Errorf("without contents: got %s, want a reason", got)
	}
}
