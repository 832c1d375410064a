// Package patchtest makes patches for tests: fixtures written by real git, and seeded random ones.
package patchtest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/gittest"
)

// Fixtures returns patches that git wrote with its default settings, by name.
func Fixtures(t testing.TB) map[string][]byte {
	t.Helper()
	fixtures := map[string][]byte{}
	for name, change := range changes {
		repo := gittest.New(t)
		edit := change(repo)
		repo.Commit("before")
		edit()
		repo.Git("add", "-A")
		out := repo.Path(".git/fixture.patch")
		repo.Git("diff", "--cached", "-C", "--find-copies-harder", "--output="+out)
		patch, err := os.ReadFile(out)
		repo.Must(err)
		fixtures[name] = patch
	}
	return fixtures
}

// Lines returns count numbered lines that start with word.
func Lines(word string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s %d\n", word, i+1)
	}
	return text.String()
}

// Each change writes the state before, and returns the edit.
var changes = map[string]func(*gittest.Repo) (edit func()){
	"edits": func(r *gittest.Repo) func() {
		long := Lines("line", 3000)
		r.Write("long.txt", long)
		r.Write("gone.txt", Lines("gone", 3))
		r.Write("unended.txt", "keep\nwas")
		r.Write("crlf.bat", "one\r\ntwo\r\n")
		return func() {
			r.Write("long.txt", strings.ReplaceAll(long, "7\n", "7 <b>&amp;</b>\n"))
			r.Must(os.Remove(r.Path("gone.txt")))
			r.Write("unended.txt", "keep\nnow")
			r.Write("crlf.bat", "one\r\nthree\r\n")
			r.Write("src/new.go", Lines("fresh", 1000))
			r.Write("empty", "")
		}
	},
	"renames_copies_modes_binaries": func(r *gittest.Repo) func() {
		r.Write("old/moved.txt", Lines("moved", 20))
		r.Write("old/edited.txt", Lines("edited", 20))
		r.Write("template.txt", Lines("template", 20))
		r.Write("run.sh", "echo\n")
		r.Write("logo.png", "\x89PNG\x00one")
		return func() {
			r.Must(os.Rename(r.Path("old"), r.Path("new")))
			r.Write("new/edited.txt", Lines("edited", 21))
			r.Write("copy.txt", Lines("template", 20))
			r.Must(os.Chmod(r.Path("run.sh"), 0o755))
			r.Write("logo.png", "\x89PNG\x00two")
		}
	},
	"type_change": func(r *gittest.Repo) func() {
		r.Write("config", Lines("setting", 3))
		return func() {
			r.Must(os.Remove(r.Path("config")))
			r.Must(os.Symlink("elsewhere/config", r.Path("config")))
		}
	},
	"odd_paths": func(r *gittest.Repo) func() {
		r.Write("x b/mode b/only", "same\n")
		return func() {
			r.Must(os.Chmod(r.Path("x b/mode b/only"), 0o755))
			for _, path := range []string{
				"two words.txt", "ünï/cöde.txt", "a blank and é.txt", "tab\there", `quo"te`, `back\slash`, "b/a/b",
			} {
				r.Write(path, "in "+path+"\n")
			}
		}
	},
	"content_like_headers": func(r *gittest.Repo) func() {
		r.Write("query.sql", "-- a/query.sql\n"+Lines("select", 9)+"- \n")
		return func() {
			r.Write("query.sql", "++ b/query.sql\n"+Lines("select", 9))
			r.Write("inner.patch",
				"diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n\\ No newline at end of file\n")
		}
	},
	"long_lines": func(r *gittest.Repo) func() {
		r.Write("seed", "seed\n")
		return func() {
			r.Write("pairs.txt", strings.Repeat("a", 4095)+"😀tail\n"+strings.Repeat("a", 4094)+"😀tail\n"+
				strings.Repeat("😀", 5000)+"\n")
			r.Write("minified.js", "x"+strings.Repeat("é😀abc€", 30000)+"\nshort\n"+strings.Repeat("y", 70000))
			r.Write("budget.txt", strings.Repeat("z"+strings.Repeat("😀", 1500)+"\n", 100))
			r.Write("legacy.txt", "caf\xe9 \xe2\x82 \xf0\x9f\x98 \xed\xa0\x80 \xc0\xaf end\n")
		}
	},
}
