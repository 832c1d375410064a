package capture_test

import (
	"os"
	"testing"

	"github.com/quire-review/quire/shared/archive"
)

func TestFormSubmodule(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	r.Git("submodule", "add", formRepo(t).Dir, "lib")
	r.Git("config", "submodule.lib.ignore", "all")
	r.Commit("Add a submodule")
	r.Write("lib/dir/b.txt", "dirty\n")
	got := r.harmlessTurn(func() { r.Write("lib/a.txt", "uno\n") })
	got.expect("lib/a.txt", "lib/a.txt lib/dir/b.txt")
	got.shows(archive.Contribution, "-one\n+uno\n")

	r.harmlessTurn(func() {
		r.Write("lib/new.txt", "committed\n")
		r.At("lib").Commit("Work")
	}).expect("lib lib/new.txt", "lib lib/a.txt lib/dir/b.txt lib/new.txt")

	r.harmlessTurn(func() { r.Must(os.RemoveAll(r.Path("lib"))) }).
		expect("lib ?lib/a.txt ?lib/dir/b.txt ?lib/far/c.txt ?lib/new.txt", "lib")
}

func TestFormNestedRepositoryComesAndGoes(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	const all = "inner inner/a.txt inner/dir/b.txt inner/far/c.txt"
	r.harmlessTurn(func() { r.Git("clone", formRepo(t).Dir, "inner") }).expect(all, all)
	r.harmlessTurn(func() { r.Write("inner/a.txt", "uno\n") }).expect("inner/a.txt", "inner inner/a.txt")
	r.harmlessTurn(func() { r.Must(os.RemoveAll(r.Path("inner"))) }).
		expect("inner ?inner/a.txt ?inner/dir/b.txt ?inner/far/c.txt", "")
}

func TestFormNestedRepositoryWithoutCommit(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	create := func() { r.Init("inner", "--object-format=sha256").Write("x", "one\n") }
	r.harmlessTurn(create).expect("inner/x", "inner/x")
	r.harmlessTurn(func() { r.Must(os.RemoveAll(r.Path("inner"))) }).expect("?inner/x", "")
}

func TestFormFolderBecomesRepository(t *testing.T) {
	t.Parallel()
	r := newRig(t, formRepo(t))
	r.Write("app/idle", "same\n")
	r.Write("app/main", "one\n")
	got := r.harmlessTurn(func() {
		r.Write("app/main", "uno\n")
		r.Init("app").Commit("Start")
	})
	got.expect("app/main", "app app/idle app/main")
	got.shows(archive.Contribution, "-one\n+uno\n")
}
