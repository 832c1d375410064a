package git_test

import (
	"testing"

	"github.com/quire-review/quire/internal/testkit/gittest"
)

func TestAStoppedRebaseIsStillItsBranch(t *testing.T) {
	r := gittest.New(t)
	r.Write("a", "one\n")
	r.Commit("Base")
	r.Git("switch", "-c", "work")
	r.Write("a", "two\n")
	r.Commit("Work")
	line := func() string {
		repo := open(t, r)
		change, err := repo.WorkingTreeSince(t.Context(), "main")
		r.Must(err)
		return repo.LineOfWork(t.Context(), change, "")
	}
	want := line()
	r.Git("-c", "sequence.editor=echo break >>", "rebase", "--interactive", "main")
	if got := line(); got != want {
		t.Errorf("in the rebase: got %q, want %q", got, want)
	}
	r.Git("rebase", "--quit")
	if got := line(); got == want {
		t.Errorf("on no branch: got %q", got)
	}
}
