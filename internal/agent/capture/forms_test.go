package capture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/shared/archive"
)

func formRepo(t *testing.T, initArgs ...string) *gittest.Repo {
	t.Helper()
	r := gittest.New(t, initArgs...)
	r.Write("a.txt", "one\n")
	r.Write("dir/b.txt", "two\n")
	r.Write("far/c.txt", "three\n")
	r.Commit("Start")
	return r
}

// harmlessTurn also checks that neither begin nor publish changes the checkout, or any other that is named.
func (r *rig) harmlessTurn(edit func(), others ...*gittest.Repo) review {
	r.t.Helper()
	harmless := func(name string, step func()) {
		state := func() (all string) {
			for _, other := range others {
				all += other.Fingerprint()
			}
			return all + r.Fingerprint()
		}
		before := state()
		if step(); state() != before {
			r.t.Errorf("%s changed the repository", name)
		}
	}
	var begun capture.Capture
	var published review
	harmless("begin", func() { begun = r.begin("ada") })
	edit()
	harmless("publish", func() { published = r.publish(begun.ID, capture.Finish{}) })
	return published
}

func (r review) shows(view string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if patch := r.patch(view); !strings.Contains(patch, part) {
			r.t.Errorf("the %s lacks %q:\n%s", view, part, patch)
		}
	}
}

func gitCommands(commands ...string) func(*rig) {
	return func(r *rig) {
		for _, command := range commands {
			r.Git(strings.Fields(command)...)
		}
	}
}

func TestFormsGiveTheSameTurn(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*rig){
		"plain":            gitCommands(),
		"detached HEAD":    gitCommands("checkout --detach"),
		"sparse checkout":  gitCommands("sparse-checkout set --cone dir"),
		"sparse index":     gitCommands("sparse-checkout set --cone --sparse-index dir"),
		"split index":      gitCommands("config core.splitIndex true", "update-index --split-index"),
		"assume unchanged": gitCommands("update-index --assume-unchanged a.txt"),
		"untracked cache":  gitCommands("config feature.manyFiles true", "update-index --index-version 4", "status"),
		"settings": gitCommands("config diff.noprefix true", "config diff.mnemonicPrefix true", "config diff.context 0",
			"config diff.external false", "config diff.orderFile missing", "config diff.relative true", "config diff.renames copies",
			"config color.ui always", "config color.diff always", "config color.status always", "config status.showUntrackedFiles no"),
		"SHA-256": func(r *rig) { r.Repo = formRepo(r.t, "--object-format=sha256") },
		"linked worktree": func(r *rig) {
			linked := filepath.Join(r.t.TempDir(), "linked")
			r.Git("worktree", "add", "-b", "side", linked)
			r.Repo = r.At(linked)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := formRepo(t)
			r := newRig(t, first)
			prepare(r)
			r.Write("a.txt", "one\ndirty\n")
			r.Write("earlier.txt", "untracked\n")
			got := r.harmlessTurn(func() {
				r.Write("a.txt", "one\ndirty\nedited\n")
				r.Write("new/é d.txt", "four\n")
				r.Must(os.Remove(r.Path("dir/b.txt")))
			}, first)
			got.expect("a.txt dir/b.txt new/é d.txt", "a.txt dir/b.txt earlier.txt new/é d.txt")
			got.shows(
				archive.Contribution,
				"--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,3 @@\n one\n dirty\n+edited\n",
				"-two\n",
				"+four\n",
			)
			got.shows(archive.Workspace, " one\n+dirty\n+edited\n")
		})
	}
}

func TestFormWithoutCommit(t *testing.T) {
	t.Parallel()
	r := newRig(t, gittest.New(t))
	r.Write("earlier.txt", "one\n")
	r.harmlessTurn(func() { r.Write("a.txt", "two\n") }).expect("a.txt", "a.txt earlier.txt")
	r.harmlessTurn(func() {
		r.Write("b.txt", "three\n")
		r.Commit("First")
	}).expect("b.txt", "a.txt b.txt earlier.txt")
}

func TestFormFromSubfolder(t *testing.T) {
	t.Parallel()
	top := formRepo(t)
	top.Git("config", "diff.relative", "true")
	newRig(t, top.At("dir")).harmlessTurn(func() {
		top.Write("a.txt", "uno\n")
		top.Write("dir/b.txt", "dos\n")
	}, top).expect("a.txt dir/b.txt", "a.txt dir/b.txt")
}

func TestFormMergeInProgress(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	r.Git("checkout", "-b", "side")
	r.Write("a.txt", "theirs\n")
	r.Write("dir/b.txt", "theirs\n")
	r.Write("merged.txt", "clean\n")
	r.Commit("Theirs")
	r.Git("checkout", "main")
	r.Write("a.txt", "ours\n")
	r.Git("rm", "dir/b.txt")
	r.Commit("Ours")
	if _, err := r.Try("merge", "side"); err == nil {
		t.Fatal("the merge did not conflict")
	}
	got := r.harmlessTurn(func() {
		r.Write("a.txt", "both\n")
		r.Must(os.Remove(r.Path("dir/b.txt")))
	})
	got.expect("a.txt dir/b.txt", "a.txt merged.txt")
	got.shows(archive.Contribution, "-<<<<<<< HEAD\n", "+both\n")
	got.shows(archive.Workspace, "-ours\n+both\n")
}

func TestFormLineEndingsAndCleanFilters(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	gitCommands("config core.autocrlf true", "config core.safecrlf true")(r)
	r.Git("config", "filter.upper.clean", "tr a-z A-Z")
	r.Write(".git/info/attributes", "*.up filter=upper\n")
	got := r.harmlessTurn(func() {
		r.Write("a.txt", "one\r\nmixed\n")
		r.Write("dir/b.txt", "two\r\n")
		r.Write("x.up", "quiet\n")
	})
	got.expect("a.txt x.up", "a.txt x.up")
	got.shows(archive.Contribution, " one\n+mixed\n", "+QUIET\n")
}

func TestFormFilesAndFoldersTradePlaces(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	r.harmlessTurn(func() {
		r.Must(os.Remove(r.Path("a.txt")))
		r.Write("a.txt/inner", "now a folder\n")
		r.Must(os.RemoveAll(r.Path("dir")))
		r.Write("dir", "now a file\n")
	}).expect("a.txt a.txt/inner dir dir/b.txt", "a.txt a.txt/inner dir dir/b.txt")
}

func TestFormNameThatGitForbids(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	r.harmlessTurn(func() {
		r.Write("git~1", "short for .git on Windows\n")
		r.Write("a.txt", "uno\n")
	}).expect("a.txt ?git~1", "a.txt ?git~1")
}

func TestFormHugeUntrackedFiles(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	resize := func(path string, size int64) {
		r.Write(path, "")
		r.Must(os.Truncate(r.Path(path), size))
	}
	for _, path := range []string{"idle", "removed", "rewritten", "shrunk"} {
		resize(path, 65<<20)
	}
	begun := r.begin("ada")
	resize("created", 1<<30)
	resize("rewritten", 65<<20+1)
	r.Write("shrunk", "small\n")
	r.Must(os.Remove(r.Path("removed")))
	published := r.publish(begun.ID, capture.Finish{})
	published.expect("?created ?rewritten ?shrunk ?removed", "shrunk ?created ?idle ?rewritten")
}

func TestFormHundredThousandFiles(t *testing.T) {
	t.Parallel()
	if os.Getenv("QUIRE_SLOW_TESTS") != "1" {
		t.Skip("set QUIRE_SLOW_TESTS=1 to run it")
	}
	r := newRig(t, gittest.New(t))
	for i := range 100_000 {
		r.Write(fmt.Sprintf("%d/%d", i/200, i), fmt.Sprintln(i%200))
	}
	r.Commit("Start")
	r.Write("0/0", "dirty\n")
	r.turn(func() {
		r.Write("250/new", "added\n")
		r.Write("499/99999", "edited\n")
	}).expect("250/new 499/99999", "0/0 250/new 499/99999")
}
