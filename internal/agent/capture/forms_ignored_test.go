package capture_test

import (
	"strings"
	"testing"

	"github.com/quire-review/quire/shared/archive"
)

const formSecret = "PASSWORD"

// keepsSecret looks through both patches and every stored content.
func (r review) keepsSecret() review {
	r.t.Helper()
	for _, view := range []string{archive.Contribution, archive.Workspace} {
		if text := r.patch(view) + r.storedContents(view); strings.Contains(text, formSecret) {
			r.t.Errorf("the %s gives the secret away:\n%s", view, text)
		}
	}
	return r
}

func (r review) storedContents(view string) (all string) {
	r.t.Helper()
	patch, err := r.Patch(view)
	for i := 0; err == nil && i < 2*patch.Summary.Files; i++ {
		var data []byte
		data, _, err = r.Content(view, i/2, i%2 == 0)
		all += string(data)
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return all
}

func TestFormFilesBecomeIgnored(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	r.Write("config.svg", formSecret+"=1\n")
	r.Commit("Commit a secret by mistake")
	r.Write(".env", formSecret+"=2\n")
	r.harmlessTurn(func() {
		r.Write(".gitignore", ".env\nconfig.svg\nborn\n")
		r.Write("born", formSecret+"=3\n")
		r.Git("rm", "--cached", "config.svg")
	}).keepsSecret().expect(".gitignore ?.env ?config.svg", ".gitignore ?config.svg")
	r.harmlessTurn(func() { r.Write(".env", formSecret+"=4\n") }).keepsSecret().expect("", ".gitignore ?config.svg")
}

// unignore runs a turn that stops ignoring secrets, in the checkout and in a repository within it.
func unignore(t *testing.T) (*rig, review) {
	t.Helper()
	r := newRig(t, formRepo(t))
	r.Init("inner")
	r.Write(".git/info/exclude", ".env\nkeys/\n")
	r.Write("inner/.git/info/exclude", ".env\n")
	for _, path := range []string{".env", "keys/a.svg", "inner/.env"} {
		r.Write(path, formSecret+"=1\n")
	}
	return r, r.harmlessTurn(func() {
		r.Write(".git/info/exclude", "")
		r.Write("inner/.git/info/exclude", "")
		r.Write("a.txt", "uno\n")
	})
}

func TestFormFilesStopBeingIgnored(t *testing.T) {
	t.Parallel()
	_, got := unignore(t)
	got.keepsSecret().expect("a.txt ?.env ?keys/a.svg ?inner/.env", "a.txt ?.env ?keys/a.svg ?inner/.env")
	if stored := got.storedContents(archive.Contribution); stored != "uno\n" {
		t.Errorf("stored %q, want only the edited file", stored)
	}
}

func TestFormFilesOnceIgnoredStayHiddenOnLaterTurns(t *testing.T) {
	t.Parallel()
	r, _ := unignore(t)
	const workspace = "a.txt ?.env ?keys/a.svg ?inner/.env"
	r.harmlessTurn(func() { r.Write("a.txt", "eins\n") }).keepsSecret().expect("a.txt", workspace)
	r.harmlessTurn(func() { r.Write(".env", formSecret+"=2\n") }).keepsSecret().expect("?.env", workspace)
}
