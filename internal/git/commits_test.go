package git_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/testkit/gittest"
)

func TestARangeListsItsLastCommitsAndTheirChanges(t *testing.T) {
	r := gittest.New(t)
	r.Write("a", "one\n")
	base := r.Commit("Base")
	r.Git("switch", "--orphan", "other")
	r.Write("b", "root\n")
	root := r.Commit("Root")
	r.Git("switch", "main")
	r.Git("merge", "--allow-unrelated-histories", "-m", "Merge", "other")
	r.Write(".git/message", "Caf\xe9\n\nWhy.\n")
	r.Git("-c", "i18n.commitEncoding=ISO-8859-1", "commit", "--allow-empty", "-F", ".git/message")
	repo := open(t, r)

	commits, total, err := repo.Commits(t.Context(), base, "HEAD", 10)
	r.Must(err)
	var messages []string
	for _, commit := range commits {
		messages = append(messages, commit.Message)
	}
	if want := []string{"Root", "Merge", "Café\n\nWhy."}; !slices.Equal(messages, want) || total != 3 {
		t.Fatalf("got %q of %d, want %q", messages, total, want)
	}
	if commits[0].ID != root || commits[0].Author == "" || commits[0].Date.Unix() == 0 {
		t.Errorf("got %+v for %s", commits[0], root)
	}
	for i, files := range []int{1, 1, 0} {
		change, err := repo.ChangeOf(t.Context(), commits[i].ID, commits[i].Parents)
		expect(t, read(t, change, err), files)
		if isMerge := i == 1; isMerge != (len(change.Notes) == 1) {
			t.Errorf("commit %d has the notes %q", i, change.Notes)
		}
	}

	last, total, err := repo.Commits(t.Context(), base, "HEAD", 2)
	if err != nil || total != 3 || len(last) != 2 || last[0].ID != commits[1].ID {
		t.Errorf("with a limit: got %+v of %d, %v", last, total, err)
	}
}

func TestTheFirstCommitOfAShallowCloneIsNotShownAsAddingEverything(t *testing.T) {
	origin := history(t)
	clone := origin.At(filepath.Join(t.TempDir(), "clone"))
	origin.Git("clone", "--depth=1", "--no-single-branch", "file://"+filepath.ToSlash(origin.Dir), clone.Dir)
	repo := open(t, clone)
	commits, _, err := repo.Commits(t.Context(), "origin/side", "HEAD", 10)
	clone.Must(err)
	if _, err := repo.ChangeOf(t.Context(), commits[0].ID, commits[0].Parents); !errors.Is(err, git.ErrShallow) {
		t.Errorf("got %v", err)
	}
}
