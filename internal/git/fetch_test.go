package git_test

import (
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/testkit/gittest"
)

func TestCommandsThatRunAtOnceFetchACommitOnce(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		remote := gittest.New(t, "--object-format="+format)
		commits := []string{remote.Commit("First"), remote.Commit("Second")}
		folder := filepath.Join(t.TempDir(), "cache.git")
		var fetches atomic.Int64
		var commands sync.WaitGroup
		for range 3 {
			commands.Go(func() {
				source := git.Source{URL: remote.Dir, Announce: func() { fetches.Add(1) }}
				if err := git.Fetch(t.Context(), folder, source, commits...); err != nil {
					t.Error(err)
				}
			})
		}
		commands.Wait()
		if got := remote.At(
			folder,
		).Git(
			"log",
			"--format=%s",
			commits[1],
		); got != "Second\nFirst\n" ||
			fetches.Load() != 1 {
			t.Errorf("%s: got %q after %d fetches", format, got, fetches.Load())
		}
	}
}
