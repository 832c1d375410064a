package input

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/gittest"
)

func TestAnInputSaysWhoseItIs(t *testing.T) {
	repo := gittest.New(t)
	repo.Git("config", "user.name", "Dee")
	repo.Write(".gitignore", "*.patch\n")
	first := repo.Commit("First")
	repo.Git("checkout", "-b", "topic")
	for i, author := range []string{"Ada", "Bell, Zoë", "Ada"} {
		repo.Write("file", fmt.Sprintln(i))
		repo.Git("add", "file")
		repo.Git("commit", "--message=Edit", "--author="+author+" <a@example.com>")
	}
	repo.Write("mails.patch", repo.Git("format-patch", "--stdout", "main"))
	repo.Write("plain.patch", repo.Git("diff", "main"))
	for _, c := range []struct {
		request         Request
		branch, authors string
	}{
		{Request{Staged: true}, "topic", "Dee"},
		{Request{Name: "HEAD~1"}, "topic", "Bell, Zoë"},
		{Request{Name: "main...topic"}, "topic", "Ada|Bell, Zoë"},
		{Request{Name: "topic.." + strings.TrimSpace(first)}, "", ""},
		{Request{Name: "mails.patch"}, "", "Ada|Bell, Zoë"},
		{Request{Name: "plain.patch"}, "", ""},
	} {
		c.request.Dir = repo.Dir
		in, err := Open(t.Context(), c.request)
		repo.Must(err)
		t.Cleanup(in.Close)
		native := driver.New(driver.Native())
		source, err := in.Source(t.Context(), native, Options{})
		repo.Must(err)
		opened, err := Describe(t.Context(), native, source, "")
		repo.Must(err)
		branch, authors := opened.View.Branch, strings.Join(opened.Description.Authors, "|")
		if branch != c.branch || authors != c.authors {
			t.Errorf("%q is on %q by %q, want %q and %q", c.request.Name, branch, authors, c.branch, c.authors)
		}
	}
}
