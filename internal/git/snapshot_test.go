package git_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/testkit/gittest"
)

func open(t *testing.T, r *gittest.Repo) *git.Repo {
	t.Helper()
	repo, err := git.Open(t.Context(), r.Dir, git.Options{Private: t.TempDir(), MaxUntracked: 1000})
	r.Must(err)
	return repo
}

func read(t *testing.T, change *git.Change, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	patch := change.Patch(t.Context())
	defer patch.Close()
	text, err := io.ReadAll(patch)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// workingTree also checks that the capture changes nothing.
func workingTree(t *testing.T, r *gittest.Repo) (*git.Change, string) {
	t.Helper()
	before := r.Fingerprint()
	change, err := open(t, r).WorkingTree(t.Context())
	patch := read(t, change, err)
	if after := r.Fingerprint(); after != before {
		t.Errorf("the repository changed from\n%s\nto\n%s", before, after)
	}
	return change, patch
}

func expect(t *testing.T, patch string, files int, parts ...string) {
	t.Helper()
	if got := strings.Count(patch, "diff --git "); got != files {
		t.Errorf("got %d files, want %d:\n%s", got, files, patch)
	}
	for _, part := range parts {
		if !strings.Contains(patch, part) {
			t.Errorf("patch lacks %q:\n%s", part, patch)
		}
	}
}

func seeded(t *testing.T, initArgs ...string) *gittest.Repo {
	t.Helper()
	r := gittest.New(t, initArgs...)
	r.Write("a.txt", "one\n")
	r.Write("dir/b.txt", "two\n")
	r.Write(".gitignore", "*.secret\n")
	r.Commit("Start")
	return r
}

func TestEveryFormOfRepositoryGivesTheSamePatch(t *testing.T) {
	run := func(commands ...string) func(*gittest.Repo) {
		return func(r *gittest.Repo) {
			for _, command := range commands {
				r.Git(strings.Fields(command)...)
			}
		}
	}
	for name, prepare := range map[string]func(*gittest.Repo){
		"plain":            run(),
		"detached HEAD":    run("checkout --detach"),
		"split index":      run("config core.splitIndex true", "update-index --split-index"),
		"sparse checkout":  run("sparse-checkout set --cone other"),
		"sparse index":     run("sparse-checkout set --cone --sparse-index other"),
		"assume unchanged": run("update-index --assume-unchanged a.txt", "config core.ignoreStat true"),
		"safecrlf":         run("config core.autocrlf true", "config core.safecrlf true"),
		"diff settings": run("config diff.noprefix true", "config diff.context 0", "config color.ui always",
			"config diff.external false", "config diff.orderFile missing", "config diff.suppressBlankEmpty true"),
		"attributes that hide text": func(r *gittest.Repo) { r.Write(".git/info/attributes", "* -diff\n") },
		"hooks": func(r *gittest.Repo) {
			r.Write(".git/hooks/post-index-change", "#!/bin/sh\necho ran > hook-ran\n")
			r.Must(os.Chmod(r.Path(".git/hooks/post-index-change"), 0o755))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := seeded(t)
			prepare(r)
			r.Write("a.txt", "uno\n")
			r.Write("new/c.txt", "three\n")
			r.Write("key.secret", "hidden\n")
			_, patch := workingTree(t, r)
			expect(
				t,
				patch,
				2,
				"--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+uno\n",
				"+++ b/new/c.txt\n@@ -0,0 +1 @@\n+three\n",
			)
		})
	}
}

func TestWorkingTreeEqualsGitsOwnDiff(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		r := seeded(t, "--object-format="+format)
		r.Must(os.Rename(r.Path("dir/b.txt"), r.Path("dir/é moved.txt")))
		r.Write("image.bin", "\x00\x01")
		r.Write("HEAD", "a file named like a revision\n")
		r.Must(os.Symlink("key.secret", r.Path("link")))
		r.Write("key.secret", "hidden\n")
		change, got := workingTree(t, r.At("dir"))
		r.Git("add", "--all")
		if want := r.Git("diff", "--staged"); got != want || change.Branch != "main" {
			t.Errorf("%s: on branch %q got\n%s\nwant\n%s", format, change.Branch, got, want)
		}
	}
}

func TestAFileOutsideTheSparseConeShowsOnceItIsThere(t *testing.T) {
	for _, index := range []string{"--sparse-index", "--no-sparse-index"} {
		r := seeded(t)
		r.Write("dir/absent.txt", "absent\n")
		r.Commit("More")
		r.Git("sparse-checkout", "init", "--cone", index)
		r.Write("dir/b.txt", "dos\n")
		r.Write("dir/new.txt", "new\n")
		_, patch := workingTree(t, r)
		expect(t, patch, 2, "-two\n+dos\n", "+new\n")
	}
}

func TestBeforeTheFirstCommit(t *testing.T) {
	r := gittest.New(t)
	_, patch := workingTree(t, r)
	expect(t, patch, 0)
	r.Write("a.txt", "one\n")
	change, patch := workingTree(t, r)
	expect(t, patch, 1, "+one\n")
	if change.Branch != "main" || change.Base != "" {
		t.Errorf("got branch %q and base %q", change.Branch, change.Base)
	}
}

func TestLinkedWorktreeIgnoresInheritedVariables(t *testing.T) {
	r := seeded(t)
	linked := r.At(filepath.Join(t.TempDir(), "linked"))
	r.Git("worktree", "add", "-b", "side", linked.Dir)
	linked.Write("a.txt", "uno\n")
	t.Setenv("GIT_DIR", r.Path(".git"))
	t.Setenv("GIT_DIFF_OPTS", "--unified=0")
	before := r.Fingerprint()
	change, patch := workingTree(t, linked)
	expect(t, patch, 1, "+uno\n")
	if change.Branch != "side" || r.Fingerprint() != before {
		t.Errorf("got branch %q, or the main repository changed", change.Branch)
	}
}

func TestFiltersAndLineEndingsApply(t *testing.T) {
	r := seeded(t)
	r.Git("config", "core.autocrlf", "true")
	r.Git("config", "filter.upper.clean", "tr a-z A-Z")
	r.Write(".git/info/attributes", "*.up filter=upper\n")
	r.Write("a.txt", "one\r\n")
	r.Write("x.up", "quiet\n")
	_, patch := workingTree(t, r)
	expect(t, patch, 1, "+QUIET\n")
}

func TestEditInTheSameInstantAsTheIndex(t *testing.T) {
	r := seeded(t)
	r.Git("config", "core.trustctime", "false")
	instant := time.Now().Add(-time.Hour)
	r.Must(os.Chtimes(r.Path("a.txt"), instant, instant))
	r.Git("update-index", "--refresh")
	r.Write("a.txt", "uno\n")
	r.Must(os.Chtimes(r.Path("a.txt"), instant, instant))
	r.Must(os.Chtimes(r.Path(".git/index"), instant, instant))
	_, patch := workingTree(t, r)
	expect(t, patch, 1, "+uno\n")
}

func TestMergeInProgress(t *testing.T) {
	r := seeded(t)
	r.Git("checkout", "-b", "side")
	r.Write("a.txt", "theirs\n")
	r.Write("clean.txt", "merged\n")
	r.Commit("Theirs")
	r.Git("checkout", "main")
	r.Write("a.txt", "ours\n")
	r.Commit("Ours")
	if _, err := r.Try("merge", "side"); err == nil {
		t.Fatal("the merge did not conflict")
	}
	_, patch := workingTree(t, r)
	expect(t, patch, 2, "+<<<<<<< HEAD\n", "+merged\n")

	staged, err := open(t, r).StagedSince(t.Context(), "")
	expect(t, read(t, staged, err), 1, "+merged\n")
	if len(staged.Skipped) != 1 || staged.Skipped[0].Path != "a.txt" {
		t.Errorf("got skipped %+v, want a.txt", staged.Skipped)
	}
}

func TestHugeUntrackedFileIsListed(t *testing.T) {
	r := seeded(t)
	r.Write("dump*.sql", strings.Repeat("x", 1001))
	r.Write("dump2.sql", "small\n")
	r.Write("a.txt", strings.Repeat("tracked files have no limit\n", 100))
	change, patch := workingTree(t, r)
	expect(t, patch, 2, "+small\n", "+tracked files")
	want := git.Skipped{
		Path:      "dump*.sql",
		Reason:    "untracked file of 1001 bytes, over the limit of 1000 bytes",
		Untracked: true,
		Size:      1001,
	}
	info, err := os.Stat(r.Path(want.Path))
	r.Must(err)
	want.Modified = info.ModTime().UnixNano()
	if len(change.Skipped) != 1 || change.Skipped[0] != want {
		t.Errorf("got %+v, want %+v", change.Skipped, want)
	}
}

func TestEditsInNestedRepositories(t *testing.T) {
	r := seeded(t)
	r.Git("submodule", "add", seeded(t).Dir, "deps/lib")
	r.Git("submodule", "add", seeded(t).Dir, "deps/idle")
	r.Commit("Add submodules")
	lib := r.At("deps/lib")
	lib.Git("mv", "dir/b.txt", "moved.txt")
	lib.Commit("Move")
	lib.Write("a.txt", "edited in the submodule\n")
	lib.Write("huge", strings.Repeat("x", 1001))
	r.Init("fresh", "--object-format=sha256").Write("x.txt", "no commit yet\n")
	change, patch := workingTree(t, r)
	expect(t, patch, 4, "+Subproject commit ", "rename from deps/lib/dir/b.txt\nrename to deps/lib/moved.txt\n",
		"+++ b/deps/lib/a.txt\n", "+++ b/fresh/x.txt\n")
	if len(change.Skipped) != 1 || change.Skipped[0].Path != "deps/lib/huge" {
		t.Errorf("got skipped %+v, want deps/lib/huge", change.Skipped)
	}
}
