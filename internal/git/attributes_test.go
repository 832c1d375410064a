package git_test

import (
	"io"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/shared/traits"
)

func wantAttributes(t *testing.T, r *gittest.Repo, change *git.Change, want map[string]string) {
	t.Helper()
	patch := change.Patch(t.Context())
	defer patch.Close()
	_, err := io.Copy(io.Discard, patch)
	r.Must(err)
	got, err := patch.Attributes()
	r.Must(err)
	maps.DeleteFunc(got, func(_, value string) bool { return value == "" })
	if !maps.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", change.Title, got, want)
	}
}

func TestAChangeCannotFoldItsOwnEdits(t *testing.T) {
	const earlier = "old.go linguist-generated\nthird/** linguist-vendored\n"
	r := gittest.New(t)
	edited := []string{"old.go", "generated.go", "vendored.go", "nodiff.go", "binary.go", "sub/deep.go", "go.sum"}
	for _, name := range append(edited, "deleted.go") {
		r.Write(name, name+"\n")
	}
	r.Write(".gitattributes", earlier+"go.sum -linguist-generated\n")
	r.Commit("First")

	for _, name := range edited {
		r.Write(name, name+"\nedited\n")
	}
	r.Must(os.Remove(r.Path("deleted.go")))
	r.Write("new.go", "new\n")
	r.Write("sub/.gitattributes", "*.go linguist-generated\n")
	r.Write(".gitattributes", earlier+"generated.go linguist-generated=true\nvendored.go linguist-vendored\n"+
		"nodiff.go -diff\nbinary.go binary\ndeleted.go -diff\nnew.go linguist-generated\n")
	want := map[string]string{"old.go": traits.Generated, "new.go": traits.Generated, "go.sum": traits.NotFolded}

	untouched := r.Fingerprint()
	change, err := open(t, r).WorkingTree(t.Context())
	r.Must(err)
	wantAttributes(t, r, change, want)
	if r.Fingerprint() != untouched {
		t.Error("the repository was written to")
	}
	r.Commit("Second")
	change, err = open(t, r).Revisions(t.Context(), "HEAD")
	r.Must(err)
	wantAttributes(t, r, change, want)

	r.Write("generated.go", "a later change\n")
	change, err = open(t, r).WorkingTree(t.Context())
	r.Must(err)
	wantAttributes(t, r, change, map[string]string{"generated.go": traits.Generated})
}

func TestARenameDoesNotFoldAFile(t *testing.T) {
	r := gittest.New(t)
	r.Write(".gitattributes", "third/** linguist-vendored\n")
	r.Write("gate.go", strings.Repeat("gate\n", 20))
	r.Write("third/a.go", strings.Repeat("library\n", 20))
	r.Commit("First")
	r.Git("mv", "gate.go", "third/gate.go")
	r.Git("mv", "third/a.go", "third/b.go")
	r.Write("third/gate.go", strings.Repeat("gate\n", 20)+"edited\n")
	change, err := open(t, r).WorkingTree(t.Context())
	r.Must(err)
	wantAttributes(t, r, change, map[string]string{"third/b.go": traits.Vendored})
}

func TestANestedRepositoryCannotFoldItsOwnEdits(t *testing.T) {
	r := seeded(t)
	inner := r.Init("inner")
	inner.Write(".gitattributes", "old.go linguist-generated\n")
	inner.Write("old.go", "old\n")
	inner.Write("gate.go", "gate\n")
	inner.Commit("First")
	r.Commit("Link")
	inner.Write(".gitattributes", "*.go linguist-generated\n")
	inner.Write("old.go", "edited\n")
	inner.Write("gate.go", "open\n")
	change, err := open(t, r).WorkingTree(t.Context())
	r.Must(err)
	wantAttributes(t, r, change, map[string]string{"inner/old.go": traits.Generated})
}
