package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// branchSession is on a branch with a commit and uncommitted work, and main has gone on without it.
func branchSession(t *testing.T) session {
	s := newSession(t)
	s.Write(".gitignore", "*saved*\n")
	s.Write("api/cart.go", "one\n")
	s.Write("web/page.js", "one\n")
	s.Write("web/old.js", "moves\n")
	s.Commit("Folders")
	s.Git("branch", "-M", "main")
	s.Git("branch", "work")
	s.Write("theirs", "1\n")
	s.Commit("Theirs")
	s.Git("switch", "work")
	s.Write("api/committed.go", "two\n")
	s.Commit("Mine")
	s.Git("mv", "web/old.js", "web/new.js")
	s.Write("api/cart.go", "two\n")
	s.Write("web/page.js", "two\n")
	s.Write("api/untracked", "two\n")
	s.Write("-saved", s.Git("show", "main")+"\n")
	return s
}

// listed returns the last word of each file's line, or of each match, and the note or error.
func (s session) listed(line string) string {
	_, stdout, stderr := s.run(line)
	var words []string
	for line := range strings.Lines(stdout) {
		if fields := strings.Fields(line); !strings.Contains(line, ", +") {
			words = append(words, fields[len(fields)-1])
		}
	}
	return strings.TrimSpace(strings.Join(words, " ") + " " + stderr)
}

func TestInputsAsPeopleTypeThem(t *testing.T) {
	s := branchSession(t)
	before := s.Fingerprint()
	for line, want := range map[string]string{
		"files --base main":                     "api/cart.go api/committed.go api/untracked web/new.js web/page.js",
		"files --base main --staged":            "api/committed.go web/new.js",
		"files main work":                       "api/committed.go theirs",
		"files --path api":                      "api/cart.go api/untracked … Limited to api, which leaves out 2 changed files.",
		"files --path *.go --path web/page.js":  "api/cart.go web/page.js … leaves out 2 changed files.",
		"files -- api web":                      "api/cart.go api/untracked web/new.js web/page.js",
		"files -- api/cart.go":                  "api/cart.go … leaves out 3 changed files.",
		"files -- web/old.js":                   "web/old.js … leaves out 4 changed files.",
		"files -- :!api":                        "web/new.js web/page.js … leaves out 2 changed files.",
		"files -- typo":                         "… Limited to typo, which leaves out 4 changed files.",
		"files main work -- api":                "api/committed.go … leaves out 1 changed file.",
		"files --staged -- api":                 "… leaves out 1 changed file.",
		"files -- -saved":                       "Theirs theirs",
		"files -- main":                         "theirs",
		"files -- typo.patch":                   "… no such file or revision",
		"search two -- web":                     "web/page.js:1:+two … leaves out 2 changed files.",
		"search main...work two -- api":         "api/committed.go:1:+two",
		"search HEAD -- two":                    "api/committed.go:1:+two",
		"search -- -saved 1":                    "theirs:1:+1",
		"page HEAD -- api/committed.go":         "@@ +two",
		"page HEAD ignored --file 0":            "@@ +two",
		"page api/cart.go web/page.js --file 0": "… not a patch…",
		"files ./-saved --path api":             "… cannot be limited to paths…",
		"files --path ../elsewhere":             "… outside repository…",
		"files --base nowhere":                  `… unknown revision "nowhere"`,
		"files --base main work":                "… type main...work…",
		"files -- api --json":                   "… put flags before --…",
		"files --base=":                         "… --base is empty…",
		"files main api":                        "… put -- before it…",
		"files a b c":                           `… unexpected argument "c"…`,
		"--demo --path api":                     "… takes no other input…",
		"fils HEAD":                             `… did you mean "files"?…`,
		"-w":                                    "… git diff -w | quire -…",
		"HEAD -U5":                              "… git diff -U5 | quire -…",
		"pack --stat":                           "… use quire files…",
		"list --stat":                           "… unknown flag: --stat (…",
	} {
		if got := s.listed(line); !fits(got, want) {
			t.Errorf("quire %s: got %q, want %q", line, got, want)
		}
	}
	if s.Fingerprint() != before {
		t.Error("the repository was written to")
	}
	s.Repo = s.At("web")
	if got := s.listed("files -- page.js ../api/cart.go"); !fits(got, "api/cart.go web/page.js … 2 changed files.") {
		t.Errorf("in a folder: got %q", got)
	}
}

// fits reports whether a text is the pattern, in which … stands for anything. What follows "… " is on standard error.
func fits(text, pattern string) bool {
	pattern = strings.ReplaceAll(regexp.QuoteMeta(pattern), "… ", "quire:.* ")
	return regexp.MustCompile("^" + strings.ReplaceAll(pattern, "…", ".*") + "$").MatchString(text)
}

func TestALimitReachesNestedRepositoriesAndFilesThatAreOnlyListed(t *testing.T) {
	s := newSession(t)
	inner := s.Init("inner")
	inner.Write("kept", "1\n")
	inner.Write("other", "1\n")
	s.Write("big/kept", strings.Repeat("x", 2<<20))
	s.Write("big/other", strings.Repeat("x", 2<<20))
	got := s.output("files --json --max-untracked 1 --path */kept")
	if strings.Count(got, `/kept"`) != 2 || strings.Contains(got, "other") || !strings.Contains(got, "out 3 changed") {
		t.Errorf("got %s", got)
	}
}

func TestTwoFilesOrFoldersCompareAsGitDoes(t *testing.T) {
	s := newSession(t)
	s.Must(os.RemoveAll(s.Path(".git")))
	long := strings.Repeat("a line\n", 20)
	for path, content := range map[string]string{
		"old/same": "1\n", "new/same": "1\n", "old/edited": long + "1\n", "new/edited": long + "2\n", "old/gone": "gone\n",
		"new/deep/a \"b\"": "come\n", "old/moved": "moves\n", "new/there": "moves\n", "new/.git/HEAD": "ref\n",
		"old/kind": "file\n", "new/kind/file": "folder\n", "new/.gitignore": "*\n",
	} {
		s.Write(path, content)
	}
	for line, want := range map[string]string{
		"files old new":               `.gitignore "b" edited gone kind kind/file there compared) … leaves out 1 changed file…`,
		"files old/ new/ -- edited":   "edited … leaves out 7 changed files.",
		"files old old":               "",
		"files old/edited new/edited": "new/edited",
		"files old/gone /dev/null":    "old/gone",
		"search old/gone new/there e": "new/there:1:-gone new/there:1:+moves",
		"files old new/same":          "… two files, two folders or two revisions…",
	} {
		if got := s.listed(line); !fits(got, want) {
			t.Errorf("quire %s: got %q, want %q", line, got, want)
		}
	}
}

func TestOnlyTheLinksOfDifftoolAreFollowed(t *testing.T) {
	s := newSession(t)
	for parent, want := range map[string]string{"git-difftool.abc123": "+new", "plain": "+" + s.Path("a.txt")} {
		s.Write(parent+"/left/a.txt", "kept\nold\n")
		s.Must(os.Mkdir(s.Path(parent+"/right"), 0o700))
		if err := os.Symlink(s.Path("a.txt"), s.Path(parent+"/right/a.txt")); err != nil {
			t.Skip("this system makes no links: ", err)
		}
		if got := s.output(
			"export " + parent + "/left/ " + parent + "/right/",
		); !strings.Contains(
			got,
			"\n"+want+"\n",
		) {
			t.Errorf("%s: got %s", parent, got)
		}
	}
}
