package input

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/diff"
)

// pathsOf lists the files of an input, with stdin piped to it.
func pathsOf(t *testing.T, request Request, stdin []byte) (paths string, err error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	go func() {
		_, _ = writer.Write(stdin)
		_ = writer.Close()
	}()
	request.Stdin, request.Warn = reader, t.Errorf
	in, err := Open(t.Context(), request)
	if err != nil {
		return "", err
	}
	defer in.Close()
	native := driver.New(driver.Native())
	source, err := in.Source(t.Context(), native, Options{})
	if err != nil {
		return "", err
	}
	opened, err := Describe(t.Context(), native, source, "")
	if err != nil {
		return "", err
	}
	err = opened.EachFile(t.Context(), func(file diff.File) error {
		paths += file.Path + ";"
		return nil
	})
	return paths, err
}

func TestWhatANameLeadsTo(t *testing.T) {
	repo := gittest.New(t)
	patch := []byte(patchtest.AddedLines("patched", "a line"))
	repo.Write(".gitignore", "saved*\n")
	repo.Write("docs/first", "1\n")
	repo.Write("src/first", "1\n")
	repo.Commit("First")
	repo.Write("committed", "2\n")
	repo.Commit("Second")
	repo.Git("branch", "docs")
	repo.Write("staged", "3\n")
	repo.Git("add", "staged")
	repo.Write("untracked", "4\n")
	repo.Write("saved.patch", string(patch))
	repo.Write("saved-without-ending", string(patchtest.Pack(t, patch)))
	for name, c := range map[string]struct {
		request Request
		stdin   []byte
		want    string
	}{
		"nothing":                      {want: "staged;untracked;"},
		"the index":                    {request: Request{Staged: true}, want: "staged;"},
		"a commit":                     {request: Request{Name: "HEAD"}, want: "committed;"},
		"a branch named like a folder": {request: Request{Name: "docs"}, want: "committed;"},
		"a patch":                      {request: Request{Name: "saved.patch"}, want: "patched;"},
		"an archive, by its content":   {request: Request{Name: "saved-without-ending"}, want: "patched;"},
		"a piped patch":                {stdin: patch, want: "patched;"},
		"a piped archive":              {request: Request{Name: "-"}, stdin: patchtest.Pack(t, patch), want: "patched;"},
		"a folder":                     {request: Request{Name: "src"}, want: "error: src is a folder"},
		"a typo":                       {request: Request{Name: "nope"}, want: "error: nope: no such file or revision"},
	} {
		c.request.Dir = repo.Dir
		got, err := pathsOf(t, c.request, c.stdin)
		if err != nil {
			got, _, _ = strings.Cut(fmt.Sprint("error: ", err), ";")
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
