package binary_test

import (
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

func TestAfterARebaseTheFixShowsWithItsThread(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	rest := patchtest.Lines("rest", 40)
	s.Write("a.txt", "kept\nold\n"+rest)
	s.Commit("Longer")
	s.Git("branch", "base")
	s.Git("switch", "-c", "work")
	s.Write("a.txt", "kept\nnew\n"+rest+"more\n")
	s.Commit("Work")
	first := s.view(s.command("base...work", "--json", "--no-open"))
	s.get(first.URL, "")
	first.reviewer(t).send(model.SendNow, "Why new?")
	first.kill()

	s.Git("switch", "base")
	s.Git("mv", "a.txt", "moved.txt")
	s.Commit("Rename")
	s.Git("rebase", "base", "work")
	s.Write("moved.txt", "kept\nfixed\n"+rest+"more\n")
	second := s.view(s.command("--base", "base", "--json", "--no-open"))
	address := "/reviews/" + second.Review + "?view=since"
	page := second.reviewer(t).Get(address, "Referer", second.Origin+"/comments").Body // so that it waits for threads
	contains(t, page, "Rebased over 1 commit.", "Why new?")
	if added := strings.Count(page, `<div data-kind="added" data-row`); added != 1 {
		t.Errorf("%d added rows show", added)
	}
}

func TestPushedCommitsAreNoRebase(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Git("switch", "-c", "work")
	s.Git("update-ref", "refs/remotes/origin/work", "HEAD")
	s.Write("a.txt", "kept\nseen\n")
	first := s.view(s.command("--base", "origin/work", "--json", "--no-open"))
	s.get(first.URL, "")
	first.kill()

	s.Write("unseen.txt", "new\n")
	s.Commit("Pushed")
	s.Git("update-ref", "refs/remotes/origin/work", "HEAD")
	s.Write("later.txt", "new\n")
	second := s.view(s.command("--base", "origin/work", "--json", "--no-open"))
	page := second.reviewer(t).Get("/reviews/" + second.Review + "?view=since").Body
	contains(t, page, "That work may be missing here. To see it, run: quire ")
}
