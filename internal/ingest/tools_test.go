//go:build unix

package ingest_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// run returns what a script prints, in a new folder and with no settings of the user's.
func run(t *testing.T, tool, script string) string {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		t.Skipf("%s is not installed", tool)
	}
	command := exec.CommandContext(t.Context(), "sh", "-c", script)
	command.Dir = t.TempDir()
	command.Env = []string{
		"PATH=" + os.Getenv(
			"PATH",
		),
		"HOME=" + command.Dir,
		"LC_ALL=C.UTF-8",
		"GIT_CONFIG_NOSYSTEM=1",
		"HGUSER=Ada <ada@example.com>",
		"GIT_AUTHOR_NAME=Zoë",
		"GIT_AUTHOR_EMAIL=zoe@example.com",
		"GIT_COMMITTER_NAME=Zoë",
		"GIT_COMMITTER_EMAIL=zoe@example.com",
	}
	var stderr strings.Builder
	command.Stderr = &stderr
	output, _ := command.Output() // diff exits with 1
	if len(output) == 0 {
		t.Fatalf("the script printed nothing: %s", stderr.String())
	}
	return string(output)
}

const (
	twoFolders = `mkdir -p old/sub new/sub; seq 9 > old/sub/kept; seq 10 > new/sub/kept; echo a > old/gone; echo b > 'new/a fresh one'
		printf '\0a' > old/bin; printf '\0b' > new/bin
		`
	twoCommits = `{ git init; seq 9 > f; git add f; git commit -m start; seq 10 > f
		git commit -am 'Añadir a line, with a subject so long that a mail has to fold it over two lines' -m 'commit 1234567abc (older)' -m 'Only in a: b' -m '- a bullet'
		echo x > g; seq 11 > f; git add g; git commit -am Second; } >/dev/null
		`
	firstOfTwo  = "[Añadir a line, with a subject so long that a mail has to fold it over two lines by Zoë <zoe@example.com>] modified f +1 -0"
	secondOfTwo = "[Second by Zoë <zoe@example.com>] modified f +1 -0\nadded g +1 -0"
	submodule   = `{ git init sub; git -C sub commit --allow-empty -m one; git init top; cd top; git -c protocol.file.allow=always submodule add ../sub 'my lib'
		git commit -m add; git -C 'my lib' commit --allow-empty -m two; echo x > 'my lib/new'; } >/dev/null 2>&1
		`
	svnCheckout = `{ svnadmin create repo; svn co "file://$PWD/repo" work; cd work; seq 9 > kept; echo a > gone; echo p > prop; svn add *; svn ci -m start
		seq 10 > kept; svn rm gone; echo b > 'new one'; printf '\0\1' > zbin; svn add 'new one' zbin; svn ps svn:executable on kept; svn ps note '+1' prop; } >/dev/null
		`
	hgCommits = `{ hg init; seq 9 > kept; echo a > gone; printf '\0a' > bin; hg ci -Am start; seq 10 > kept; rm gone; echo b > new; printf '\0b' > bin; hg ci -Am Second; } >/dev/null
		`
	hgFiles  = "modified bin +0 -0 binary\ndeleted gone +0 -1\nmodified kept +1 -0\nadded new +1 -0"
	svnFiles = "deleted gone +0 -1\nmodified kept +1 -0\nadded new one +1 -0\nmodified prop +0 -0\nmodified zbin +0 -0 binary"
)

func TestPatchesOfRealTools(t *testing.T) {
	const allFolders = "added a fresh one +1 -0\nmodified bin +0 -0 binary\ndeleted gone +0 -1\nmodified sub/kept +1 -0"
	for name, c := range map[string]struct{ tool, script, want, row string }{
		"diff -u":                  {"diff", "seq 3 > x.orig; seq 4 > x; diff -u x.orig x", "modified x +1 -0", "+4 4"},
		"diff -ruN, west":          {"diff", twoFolders + "TZ=AAA+9:30 diff -ruN old new", allFolders, ""},
		"diff -ruN, east":          {"diff", twoFolders + `TZ=AAA-13 diff -ruN "$PWD/old/" ./new`, allFolders, ""},
		"diff -ruN, tabs expanded": {"diff", twoFolders + "diff -ruN old new | expand", allFolders, ""},
		"files of the epoch":       {"diff", "seq 3 > a; seq 4 > b; TZ=UTC touch -t 197001010000 a b; diff -u a b", "modified b +1 -0", ""},
		"diff -ru":                 {"diff", twoFolders + "diff -ru old new", "added a fresh one +0 -0 ?\nmodified bin +0 -0 binary\ndeleted gone +0 -0 ?\nmodified sub/kept +1 -0", ""},
		"diff -u of folders":       {"diff", twoFolders + "rm old/gone new/a*; diff -u old new", "modified bin +0 -0 binary\nmodified sub +0 -0 ?", ""},

		"git log -p":           {"git", twoCommits + "git log -p -2 --stat --decorate", secondOfTwo + "\n" + firstOfTwo, ""},
		"git log in colour":    {"git", twoCommits + "git log -p -2 --color --format=fuller", secondOfTwo + "\n" + firstOfTwo, ""},
		"git log --oneline":    {"git", twoCommits + "git log -p -1 --oneline", "[Second by ] modified f +1 -0\nadded g +1 -0", ""},
		"git log, no messages": {"git", twoCommits + "git log -p -2 --stat --format=", "modified f +1 -0\nadded g +1 -0\nmodified f +1 -0", ""},
		"git format-patch":     {"git", twoCommits + "git format-patch -2 --stdout --cover-letter --base=HEAD~2", firstOfTwo + "\n" + secondOfTwo, ""},
		"as attachments":       {"git", twoCommits + "git format-patch -2 --stdout --attach", firstOfTwo + "\n" + secondOfTwo, ""},
		"git diff -D":          {"git", twoCommits + "rm f; git diff -D", "deleted f +0 -0 ?", ""},
		"submodule, short":     {"git", submodule + "git diff", "modified my lib +1 -1", ""},
		"submodule, log":       {"git", submodule + "git diff --submodule=log --ignore-submodules=none", "modified my lib +0 -0", `\   > two`},
		"new submodule, log":   {"git", submodule + "git show --format= --submodule=log -- 'my lib'", "added my lib +0 -0", ""},
		"a merge": {"git", `{ git init -b main; seq 5 > f; git add f; git commit -m start; git switch -c side; sed -i.bak s/3/side/ f; git commit -am side
			git switch main; sed -i.bak s/3/main/ f; git commit -am main; git merge side; printf '1\n2\nboth\n4\n5\n' > f; git commit -am Merge; } >/dev/null 2>&1
			git show`, "[Merge by Zoë <zoe@example.com>] modified f +1 -1", "-3 main"},

		"svn diff":       {"svn", svnCheckout + "svn diff", svnFiles, `\ Added: svn:executable`},
		"svn diff --git": {"svn", svnCheckout + "svn diff --git", strings.Replace(svnFiles, "modified zbin", "added zbin", 1), `\ ++1`},
		"hg diff":        {"hg", hgCommits + "hg diff -c .", hgFiles, ""},
		"hg export":      {"hg", hgCommits + "hg export --git", "[Second by Ada <ada@example.com>] " + hgFiles, ""},
		"hg log -p":      {"hg", hgCommits + "hg log -p -l1", "[Second by Ada <ada@example.com>] " + hgFiles, ""},
		"quilt": {"quilt", `{ mkdir -p proj/src; cd proj; seq 9 > src/kept; echo a > src/gone; quilt new p; quilt add src/fresh src/gone src/kept
			seq 10 > src/kept; rm src/gone; echo b > src/fresh; quilt --quiltrc=- refresh; } >/dev/null; cat patches/p`,
			"added src/fresh +1 -0\ndeleted src/gone +0 -1\nmodified src/kept +1 -0", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := readInput(t, run(t, c.tool, c.script))
			got.expectClean(t, c.want)
			if c.row != "" && !slices.Contains(slices.Concat(got.rows...), c.row) {
				t.Errorf("no row %q in %q", c.row, got.rows)
			}
		})
	}
}

func TestOtherFormsAreNamed(t *testing.T) {
	const edited = `{ git init; printf 'one two\n  three four\n- five\n' > f; git add f; git commit -m start; sed -i.bak 's/four/4/' f; } >/dev/null
		`
	for script, want := range map[string]string{
		twoFolders + "diff -rc old new":                   "context diff",
		twoFolders + "diff -r old new":                    "normal, ed or RCS",
		twoFolders + "diff -e old/sub/kept new/sub/kept":  "normal, ed or RCS",
		edited + "git diff --word-diff":                   "word diff",
		edited + "git diff --word-diff=porcelain":         "word diff",
		edited + "git diff --color-words":                 "word diff",
		edited + "git diff --stat":                        "add -p",
		edited + "git diff --numstat":                     "add -p",
		edited + "git diff --name-status":                 "add -p",
		edited + "git show --stat":                        "add -p",
		edited + "git log":                                "holds no diff",
		twoCommits + "git log -p --graph":                 "without --graph",
		edited + "git diff | gzip | head -c 60":           "gzip data is cut short",
		`printf 'a list:\n\n- milk\n+ tea\n---\n@@ me\n'`: "no file header",
	} {
		if _, err := tryRead(t, []byte(run(t, "diff", script))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", script[strings.LastIndex(script, "\t")+1:], err, want)
		}
	}
}
