package git_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/git"
)

func TestBetweenSnapshotsListsButNeverShowsIgnoredFiles(t *testing.T) {
	r := seeded(t)
	r.Write(".gitignore", "*.secret\nbuild/\n")
	r.Write("a.txt", "dirty before\n")
	r.Write(".env", "PASSWORD=1\n")
	r.Write("build/token", "PASSWORD=2\n")
	r.Write("keys/only.secret", "PASSWORD=3\n")
	r.Write("grows", "small\n")
	options := git.Options{Private: t.TempDir(), MaxUntracked: 1000}
	first, err := git.Open(t.Context(), r.Dir, options)
	r.Must(err)
	before, err := first.Snapshot(t.Context())
	r.Must(err)

	r.Write(".gitignore", "*.secret\n.env\n")
	r.Write("a.txt", "dirty before\nedited\n")
	r.Write("keys/README", "shown\n")
	r.Write("grows", strings.Repeat("x", 1001))
	fingerprint := r.Fingerprint()
	later, err := git.Open(t.Context(), r.Dir, options)
	r.Must(err)
	after, err := later.Snapshot(t.Context())
	r.Must(err)

	change, err := later.Between(t.Context(), before, after)
	expect(t, read(t, change, err), 3, " dirty before\n+edited\n", "+.env\n", "+shown\n")
	var listed []string
	for _, skipped := range change.Skipped {
		listed = append(listed, skipped.Path)
	}
	if want := []string{"grows", ".env", "build/token"}; !slices.Equal(listed, want) {
		t.Errorf("got %q listed, want %q", listed, want)
	}
	if r.Fingerprint() != fingerprint {
		t.Error("the repository changed")
	}
}
