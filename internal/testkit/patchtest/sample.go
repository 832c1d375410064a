package patchtest

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/shared/archive"
)

// ScriptedSVG is an image with a script, which must never run.
const ScriptedSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><script>top.ran = true</script></svg>`

// PNG returns a black image.
func PNG(width, height int) string {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))) // writing to a buffer cannot fail
	return encoded.String()
}

// Counted returns lines that say their numbers. Those named end in a word.
func Counted(lines int, word string, named ...int) string {
	text := make([]string, lines)
	for i := range text {
		text[i] = fmt.Sprint("line ", i+1)
	}
	for _, number := range named {
		text[number-1] += " is " + word
	}
	return strings.Join(text, "\n") + "\n"
}

// Sample returns the archive of a real working tree with one change of each kind.
func Sample(t testing.TB) []byte {
	t.Helper()
	var many []int
	for number := 1; number <= 600; number += 2 {
		many = append(many, number)
	}
	return PackChange(t, map[string][2]string{
		"a.txt":      {Counted(200, "old", 50, 150), Counted(200, "new", 50, 150)},
		"b.lock":     {"locked 1\n", "locked 2\n"},
		"c.txt":      {"if x {\ny\n}\n", "if x {\n\ty\n}\n"},
		"d.txt":      {"short\n", strings.Repeat("long ", 1000) + "end\n"},
		"e.png":      {PNG(7, 5), PNG(9, 5)},
		"f.svg":      {"<svg xmlns=\"http://www.w3.org/2000/svg\"/>", ScriptedSVG},
		"g.bin":      {"\x00a", "\x00abc"},
		"h.txt":      {"a\r\n", "a\n"},
		"i.html":     {"a\n", "a\u202e\n"},
		"z-many.txt": {Counted(700, "old", many...), Counted(700, "new", many...)},
	})
}

// PackChange returns the archive of a commit that takes each file from one text to another.
func PackChange(t testing.TB, files map[string][2]string) []byte {
	t.Helper()
	repo := gittest.New(t)
	for name, sides := range files {
		repo.Write(name, sides[0])
	}
	repo.Commit("before")
	for name, sides := range files {
		repo.Write(name, sides[1])
	}
	return PackCommit(t, repo)
}

// PackCommit commits what was written, and returns the archive of that commit, with the contents of its files.
func PackCommit(t testing.TB, repo *gittest.Repo) []byte {
	t.Helper()
	repo.Commit("after")
	opened, err := git.Open(t.Context(), repo.Dir, git.Options{Private: t.TempDir()})
	repo.Must(err)
	change, err := opened.Revisions(t.Context(), "HEAD")
	repo.Must(err)
	patch := change.Patch(t.Context())
	defer patch.Close()
	return PackSpec(t, pack.Spec{
		Manifest: archive.Manifest{Title: change.Title, Summary: change.Message, Repository: opened.Name()},
		Views: []pack.ViewSpec{{
			Info:       archive.View{Name: archive.Contribution, State: archive.StateReady, BaseRevision: change.Base},
			Patch:      patch,
			Contents:   patch,
			Repository: patch,
			Attributes: patch.Attributes,
		}},
	})
}
