// Package rangetest makes a branch of several commits, and archives of it.
package rangetest

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/gittest"
)

// Branch is a repository whose branch work is three commits past main.
type Branch struct {
	*gittest.Repo
	t testing.TB
	// Commits are oldest first. The first changes line 20 of a.txt and adds gone.txt, the second is empty, and the
	// third removes gone.txt and adds two lines at the top of a.txt.
	Commits []string
}

// New makes a Branch.
func New(t testing.TB) *Branch {
	t.Helper()
	b := &Branch{Repo: gittest.New(t), t: t}
	var text strings.Builder
	for line := 1; line <= 30; line++ {
		fmt.Fprintf(&text, "line %d\n", line)
	}
	b.Write("a.txt", text.String())
	b.Commit("Start")
	b.Git("switch", "-c", "work")
	edited := strings.Replace(text.String(), "line 20", "twenty", 1)
	b.Write("a.txt", edited)
	b.Write("gone.txt", "for a while\n")
	b.Commits = append(b.Commits, b.Commit("Spell <b>it</b> out\n\nThe reason.\n\nAnd its end."))
	b.Commits = append(b.Commits, b.Commit("Nothing"))
	b.Git("rm", "gone.txt")
	b.Write("a.txt", "first\nsecond\n"+edited)
	b.Commits = append(b.Commits, b.Commit("Add a heading"))
	return b
}

// Open returns main...work as an input, until the test ends.
func (b *Branch) Open() *input.Input {
	b.t.Helper()
	in, err := input.Open(b.t.Context(), input.Request{Dir: b.Dir, Name: "main...work"})
	b.Must(err)
	b.t.Cleanup(in.Close)
	return in
}

// Pack returns main...work as quire pack writes it.
func (b *Branch) Pack() []byte {
	b.t.Helper()
	var packed bytes.Buffer
	options := input.Options{Commits: input.WholeCommits}
	_, err := b.Open().Pack(b.t.Context(), driver.New(driver.Native()), &packed, options)
	b.Must(err)
	return packed.Bytes()
}
