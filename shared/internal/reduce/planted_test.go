package reduce_test

import (
	"go/build"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/gittest"
	"github.com/quire-review/quire/internal/patchtest"
	"github.com/quire-review/quire/shared/internal/reduce"
)

// codemods are commands, to which the files are appended.
var codemods = map[string][][]string{
	"gofmt -r":    {{"gofmt", "-w", "-r", "fmt.Errorf -> fault.New"}, {"gofmt", "-w", "-r", "len(a) == 0 -> isEmpty(a)"}},
	"sed":         {{"sed", "-i", "-E", `s/\berr\b/failure/g`}, {"gofmt", "-w"}},
	"import path": {{"sed", "-i", "-E", `s,^(import |\t)"(strings|io|fmt)"$,\1"text.example/std/\2",`}, {"gofmt", "-w"}},
	"header":      {{"sed", "-i", `1i // SPDX-License-Identifier: BSD-3-Clause\n// See the NOTICE file.\n`}},
}

// plants are unrelated edits. Each is made twice, differently: on a line that a codemod changed, and on another.
var plants = []struct{ find, beside, alone string }{
	{` != `, ` == `, ` > `},
	{`\b0\b`, `17`, `18`},
	{`\((\w+), (\w+)\)`, `($2, $1)`, `($2, $1, $1)`},
	{`, \w+\)`, `)`, `...)`},
	{`"(\w+):? `, `"$1   `, `"$1    `},
	{`\breturn `, `_ = `, `go `},
	{`\bif `, `if !`, `if false && `},
	{`"$`, `/evil"`, `/worse"`},
	{`BSD-3`, `BSD-4`, `BSD-5`},
}

func sourceTree(t *testing.T) (repo *gittest.Repo, paths []string) {
	t.Helper()
	repo, root := gittest.New(t), filepath.Join(build.Default.GOROOT, "src")
	for _, folder := range []string{"archive/*", "compress/*", "database/sql", "encoding/*", "go/parser", "io", "mime", "text/*"} {
		found, err := filepath.Glob(filepath.Join(root, folder, "*.go"))
		repo.Must(err)
		for _, source := range found {
			text, err := os.ReadFile(source)
			repo.Must(err)
			path := filepath.ToSlash(source[len(root)+1:])
			repo.Write(path, string(text))
			paths = append(paths, path)
		}
	}
	repo.Commit("Sources")
	return repo, paths
}

func apply(t *testing.T, repo *gittest.Repo, paths []string, commands [][]string) {
	t.Helper()
	for _, command := range commands {
		program := command[0]
		if program == "gofmt" {
			program = filepath.Join(build.Default.GOROOT, "bin", program)
		} else if exec.CommandContext(t.Context(), program, "--version").Run() != nil {
			t.Skip("needs GNU sed")
		}
		cmd := exec.CommandContext(t.Context(), program, slices.Concat(command[1:], paths)...)
		cmd.Dir = repo.Dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v: %s", command, err, output)
		}
	}
}

type planted struct{ path, line string }

// plant changes one line in a file that has no plant yet, if it finds one that fits.
func plant(repo *gittest.Repo, paths *[]string, changed map[planted]bool, beside bool, find, replace string) (planted, bool) {
	pattern := regexp.MustCompile(find)
	for i, path := range *paths {
		text, err := os.ReadFile(repo.Path(path))
		repo.Must(err)
		lines := strings.Split(string(text), "\n")
		for n, line := range lines {
			if changed[planted{path, line}] != beside {
				continue
			}
			if at := pattern.FindStringSubmatchIndex(line); at != nil {
				lines[n] = string(pattern.ExpandString([]byte(line[:at[0]]), replace, line, at)) + line[at[1]:]
			}
			if lines[n] != line { // swapping equal arguments is no edit
				repo.Write(path, strings.Join(lines, "\n"))
				*paths = slices.Delete(*paths, i, i+1)
				return planted{path, lines[n]}, true
			}
		}
	}
	return planted{}, false
}

func plantAll(t *testing.T, repo *gittest.Repo, paths []string) (all []planted) {
	t.Helper()
	changed := map[planted]bool{}
	for _, edit := range plainEdits(repo.Git("diff")) {
		for _, line := range edit.added {
			changed[planted{edit.path, line}] = true
		}
	}
	paths = slices.Clone(paths)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	for _, p := range plants {
		if made, ok := plant(repo, &paths, changed, true, p.find, p.beside); ok {
			all = append(all, made)
		}
	}
	beside := len(all)
	for _, p := range plants {
		if made, ok := plant(repo, &paths, changed, false, p.find, p.alone); ok {
			all = append(all, made)
		}
	}
	if beside == 0 || len(all)-beside < 5 {
		t.Fatalf("planted %d edits, %d beside a codemod", len(all), beside)
	}
	return all
}

func TestPlantedEditsStandOutAmongCodemods(t *testing.T) {
	repo, paths := sourceTree(t)
	for _, names := range [][]string{{"gofmt -r"}, {"sed"}, {"import path"}, {"header"}, {"gofmt -r", "sed", "import path", "header"}} {
		t.Run(strings.Join(names, ", "), func(t *testing.T) {
			repo.Git("checkout", "--", ".")
			for _, name := range names {
				apply(t, repo, paths, codemods[name])
			}
			hidden, text := plantAll(t, repo, paths), repo.Git("diff")
			patch, _ := patchtest.Open(t, []byte(text))
			plain, all, result := checkProperty(t, text, patch)
			found, left := 0, 0
			for i, edit := range plain {
				isPlanted := slices.ContainsFunc(hidden, func(p planted) bool { return p.path == edit.path && slices.Contains(edit.added, p.line) })
				switch unique := all[i].Pattern == reduce.None; {
				case isPlanted && unique:
					found++
				case isPlanted:
					t.Errorf("%q hides %v", result.Patterns[all[i].Pattern].Label, edit)
				case unique:
					left++
					t.Logf("left: %v", edit)
				}
			}
			t.Logf("%d edits, %d patterns, %d planted, %d others unique", len(all), len(result.Patterns), found, left)
			if rest := len(all) - found; found != len(hidden) || rest < 100 || 100*left > rest {
				t.Errorf("found %d of %d planted edits, and %d of the other %d are unique", found, len(hidden), left, rest)
			}
		})
	}
}
