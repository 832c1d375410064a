package git_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/testkit/gittest"
)

func history(t *testing.T) *gittest.Repo {
	t.Helper()
	r := seeded(t)
	r.Git("tag", "-a", "-m", "First", "v1")
	r.Git("checkout", "-b", "side")
	r.Write("side.txt", "side\n")
	r.Commit("Side")
	r.Git("checkout", "main")
	r.Write("a.txt", "uno\n")
	r.Commit("Translate")
	r.Git("merge", "side")
	return r
}

func TestRevisionsEqualGitsOwnDiff(t *testing.T) {
	r := history(t)
	for spec, command := range map[string]string{
		"v1":            "show --format= v1^{commit}",
		"HEAD":          "diff HEAD^1 HEAD",
		"side^!":        "diff side^ side",
		":/Translate":   "diff v1 HEAD^1",
		"v1..":          "diff v1 HEAD",
		"..v1":          "diff HEAD v1",
		"HEAD^..side":   "diff HEAD^..side",
		"HEAD^...side":  "diff HEAD^...side",
		"HEAD..HEAD^{}": "diff HEAD HEAD",
	} {
		change, err := open(t, r).Revisions(t.Context(), spec)
		if got, want := read(t, change, err), r.Git(strings.Fields(command)...); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", spec, got, want)
		}
	}
}

func TestBareAndPartialClones(t *testing.T) {
	r := history(t)
	r.Git("config", "uploadpack.allowFilter", "true")
	clone := r.At(filepath.Join(t.TempDir(), "clone.git"))
	r.Git("clone", "--bare", "--filter=blob:none", "file://"+filepath.ToSlash(r.Dir), clone.Dir)
	before := clone.Fingerprint()
	change, err := open(t, clone).Revisions(t.Context(), "v1..main")
	expect(t, read(t, change, err), 2, "-one\n+uno\n")
	if clone.Fingerprint() != before {
		t.Error("the clone changed")
	}
	_, err = open(t, clone).WorkingTree(t.Context())
	if err == nil || !strings.Contains(err.Error(), "no working tree") {
		t.Errorf("got %v, want an error about the working tree", err)
	}
}

func TestUnknownRevisionsAndOptions(t *testing.T) {
	r := seeded(t)
	for _, spec := range []string{"nope", "HEAD~9..", "HEAD...nope", "--all", "HEAD..--output=x", "^HEAD", "HEAD:a.txt", "a\nb", "@{9}"} {
		if _, err := open(t, r).Revisions(t.Context(), spec); !errors.Is(err, git.ErrUnknownRevision) {
			t.Errorf("%q: got %v, want an unknown revision", spec, err)
		}
	}
	options := git.Options{Private: t.TempDir()}
	if _, err := git.Open(t.Context(), t.TempDir(), options); !errors.Is(err, git.ErrNotRepository) {
		t.Errorf("outside a repository: got %v", err)
	}
}

func TestMissingObjectFailsThePatch(t *testing.T) {
	r := seeded(t)
	id := strings.TrimSpace(r.Git("rev-parse", "HEAD:dir/b.txt"))
	r.Must(os.Remove(r.Path(".git/objects/" + id[:2] + "/" + id[2:])))
	change, err := open(t, r).Revisions(t.Context(), "HEAD")
	r.Must(err)
	patch := change.Patch(t.Context())
	defer patch.Close()
	if _, err := io.ReadAll(patch); err == nil || !strings.Contains(err.Error(), id) {
		t.Errorf("got %v, want an error that names %s", err, id)
	}
}

func TestContent(t *testing.T) {
	r := seeded(t)
	r.Git("mv", "dir/b.txt", "moved.txt")
	r.Write("a.txt", "uno\n")
	r.Write("medium", strings.Repeat("\x00", 200))
	r.Write("large", strings.Repeat("\x00", 5<<20))
	r.Git("add", "--all")
	change, err := open(t, r).StagedSince(t.Context(), "")
	r.Must(err)
	patch := change.Patch(t.Context())
	defer patch.Close()
	_, err = io.Copy(io.Discard, patch)
	r.Must(err)
	for _, c := range []struct {
		path   string
		before bool
		want   string
	}{
		{"medium", false, ""}, {"a.txt", true, "one\n"}, {"large", false, ""}, {"a.txt", false, "uno\n"},
		{"moved.txt", true, "two\n"}, {"medium", true, ""}, {".gitignore", false, ""},
	} {
		got, ok, err := patch.Content(c.path, c.before, 100)
		if err != nil || string(got) != c.want || ok != (c.want != "") {
			t.Errorf("%+v: got %q, %v, %v", c, got, ok, err)
		}
	}
}
