package inputs

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestGitAgreesWithTheGenerators(t *testing.T) {
	for _, spec := range []Spec{Review(2 << 20), LongLine(100_000), TallFile(2000), TinyFiles(300)} {
		t.Run(spec.Name, func(t *testing.T) {
			dir := t.TempDir()
			patch, err := spec.Cached(dir)
			if err != nil {
				t.Fatal(err)
			}
			git := exec.Command("git", "apply", "--numstat", patch.File)
			git.Dir = dir
			out, err := git.Output()
			if err != nil {
				t.Fatalf("git apply: %v", err)
			}
			var last string
			paths := map[string]bool{}
			for line := range strings.Lines(string(out)) {
				last = strings.Fields(line)[2]
				paths[last] = true
			}
			if len(paths) != patch.Files || last != patch.LastPath {
				t.Errorf("git sees %d paths ending with %s; the generator says %+v", len(paths), last, patch)
			}
		})
	}
}

func TestACutPatchIsWrittenAgain(t *testing.T) {
	dir := t.TempDir()
	first, err := TinyFiles(10).Cached(dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(first.File, 10); err != nil {
		t.Fatal(err)
	}
	second, err := TinyFiles(10).Cached(dir)
	if err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(second.File); second != first || int64(len(text)) != first.Bytes {
		t.Errorf("got %+v with %d bytes on disk, want %+v", second, len(text), first)
	}
}
