package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
)

// packedCommits words each commit that a command packs: its subject, its files and whether it has contents.
func (s session) packedCommits(line string) string {
	s.t.Helper()
	out := filepath.Join(s.t.TempDir(), "out.quire")
	s.output(line + " -o " + out)
	s.output("verify " + out)
	packed, err := os.ReadFile(out)
	s.Must(err)
	list, err := pack.Commits(patchtest.Source(packed))
	s.Must(err)
	var words []string
	for _, commit := range list.Commits {
		words = append(words, commit.Message)
		if list.IsWhole() {
			continue
		}
		inner, err := pack.CommitArchive(patchtest.Source(packed), commit.ID)
		s.Must(err)
		opened, err := archive.Open(bytes.NewReader(inner), int64(len(inner)))
		s.Must(err)
		patch, err := opened.Patch("")
		s.Must(err)
		words = append(words, fmt.Sprint(patch.Summary.Files))
		if _, after, _ := opened.ContentInfo("", 0); after != nil && after.Stored {
			words = append(words, "contents")
		}
	}
	return strings.TrimSpace(strings.Join(words, " ") + " " + list.Note)
}

func TestARangeIsPackedWithItsCommits(t *testing.T) {
	s := newSession(t)
	s.Git("switch", "-c", "work")
	s.Write("b.txt", "1\n")
	s.Commit("Both")
	s.Write("b.txt", "2\n")
	s.Commit("Second")
	whole := filepath.Join(t.TempDir(), "whole.quire")
	s.output("pack main...work -o " + whole)
	for line, want := range map[string]string{
		"pack main...work":                         "Both 2 contents Second 1 contents",
		"pack --base main":                         "Both 2 contents Second 1 contents",
		"pack main...work --no-contents":           "Both 2 Second 1",
		"pack main...work --path a.txt":            "Both 1 contents Second 0",
		"pack main...work --no-commits":            "",
		"pack HEAD~1..HEAD":                        "Second",
		"pack HEAD":                                "",
		"pack " + whole:                            "Both 2 contents Second 1 contents",
		"pack --no-contents " + whole:              "Both 2 Second 1",
		"pack --no-contents --no-commits " + whole: "",
	} {
		if got := s.packedCommits(line); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	if status, _, stderr := s.run("pack --no-commits -o - " + whole); status == exitDone {
		t.Errorf("an archive kept its commits against --no-commits: %s", stderr)
	}

	s.Write("untracked", "1\n")
	if got := s.packedCommits(
		"pack --base HEAD~1",
	); !strings.Contains(
		got,
		"Second 1 contents “All changes” also has",
	) {
		t.Errorf("with uncommitted work: got %q", got)
	}
	s.Git("switch", "main")
	s.Commit("Theirs")
	if got := s.packedCommits("pack main..work"); !strings.Contains(got, "also undoes") {
		t.Errorf("from another branch: got %q", got)
	}
}
