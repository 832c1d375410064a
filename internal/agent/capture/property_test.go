package capture_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/shared/archive"
)

var randomPaths = []string{"a.txt", "b c.txt", "é.go", "src/one", "src/two", "src/deep/three", "docs/x", "docs/y.md"}

// disturb makes a few random edits, as files and through git. Git may refuse one, which is no matter.
func disturb(r *gittest.Repo, random *rand.Rand) {
	pick := func() string { return randomPaths[random.IntN(len(randomPaths))] }
	for range 3 + random.IntN(8) {
		switch path := pick(); random.IntN(10) {
		case 0:
			_ = os.Remove(r.Path(path))
		case 1:
			_ = os.Rename(r.Path(path), r.Path(pick()))
		case 2:
			_ = os.Chmod(r.Path(path), 0o755)
		case 3:
			_, _ = r.Try("add", "--", path)
		case 4:
			_, _ = r.Try("rm", "-q", "--cached", "--", path)
		case 5:
			_, _ = r.Try([][]string{{"commit", "-qm", "meanwhile"}, {"stash", "-q"}}[random.IntN(2)]...)
		default:
			old, _ := os.ReadFile(r.Path(path))
			lines := strings.SplitAfter(string(old), "\n")
			for range 1 + random.IntN(12) {
				at := random.IntN(len(lines))
				lines = slices.Replace(
					lines,
					at,
					at+random.IntN(2),
					fmt.Sprint("line ", random.IntN(99), []string{"\n", "\n", "\r\n", ""}[random.IntN(4)]),
				)
			}
			r.Write(path, strings.Join(lines, ""))
		}
	}
}

type fileState struct {
	content    string
	executable bool
}

func filesOf(t *testing.T, dir string) map[string]fileState {
	t.Helper()
	files := map[string]fileState{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".git" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		info, _ := entry.Info()
		files[path] = fileState{string(content), info.Mode()&0o100 != 0}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestContributionTurnsTheStartIntoTheEnd(t *testing.T) {
	t.Parallel()
	for seed := range uint64(25) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 5))
			r, replay := newRig(t, gittest.New(t)), gittest.New(t)
			disturb(r.Repo, random)
			r.Write("first", "commit\n")
			r.Commit("start")
			disturb(r.Repo, random)
			for path, file := range filesOf(t, r.Dir) {
				if replay.Write(path, file.content); file.executable {
					r.Must(os.Chmod(replay.Path(path), 0o755))
				}
			}

			before := r.Fingerprint()
			begun := r.begin("ada")
			if r.Fingerprint() != before {
				t.Error("begin changed the repository")
			}
			disturb(r.Repo, random)
			r.Write("first", "changed\n")
			before = r.Fingerprint()
			patch := r.publish(begun.ID, capture.Finish{}).patch(archive.Contribution)
			if r.Fingerprint() != before {
				t.Error("publish changed the repository")
			}

			replay.Write(".git/turn.patch", patch)
			replay.Git("apply", "--whitespace=nowarn", ".git/turn.patch")
			if got, want := filesOf(t, replay.Dir), filesOf(t, r.Dir); !maps.Equal(got, want) {
				t.Errorf("got %v\nwant %v\nfrom %s", got, want, patch)
			}
		})
	}
}

func TestATurnOfManyFilesEqualsGitsOwnDiff(t *testing.T) {
	t.Parallel()
	r := newRig(t, gittest.New(t))
	name := func(i int) string { return fmt.Sprintf("d%d/f%d", i%7, i) }
	for i := range 600 {
		r.Write(name(i), fmt.Sprintln("before", i))
	}
	r.Commit("start")
	got := r.turn(func() {
		for i := range 700 {
			_ = os.Remove(r.Path(name(i)))
			switch i % 5 {
			case 1:
				r.Write(name(i)+"/now a folder", fmt.Sprintln("inside", i))
			case 2:
				r.Must(os.Symlink(fmt.Sprint("target", i), r.Path(name(i))))
			case 3, 4:
				r.Write(name(i), fmt.Sprintln("after", i))
			}
		}
	}).patch(archive.Contribution)
	r.Git("add", "-A")
	if want := r.Git("diff", "--cached"); strings.TrimSpace(got) != strings.TrimSpace(want) {
		t.Errorf("got a patch of %d bytes, want git's of %d", len(got), len(want))
	}
}
