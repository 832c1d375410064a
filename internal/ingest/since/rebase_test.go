package since

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
)

// revision packs an input as the commands do.
func revision(t *testing.T, r *gittest.Repo, request input.Request, options input.Options) turn {
	request.Dir = r.Dir
	in, err := input.Open(t.Context(), request)
	must(t, err)
	defer in.Close()
	var out bytes.Buffer
	_, err = in.Pack(t.Context(), driver.New(driver.Native()), &out, options)
	must(t, err)
	opened, err := archive.Open(bytes.NewReader(out.Bytes()), int64(out.Len()))
	must(t, err)
	return turn{archive: opened}
}

var wholeBranch = input.Request{Name: "main...work"}

func treeOf(r *gittest.Repo) string { return strings.TrimSpace(r.Git("rev-parse", "HEAD^{tree}")) }

// editLines changes lines of some files, and now and then a mode or a name.
func editLines(r *gittest.Repo, random *rand.Rand, who string, files int) {
	for range files {
		paths := strings.Fields(r.Git("ls-files"))
		path := paths[random.IntN(len(paths))]
		text, err := os.ReadFile(r.Path(path))
		r.Must(err)
		lines := slices.Collect(strings.Lines(string(text)))
		for range 1 + random.IntN(2) {
			at := random.IntN(len(lines))
			added := []string{fmt.Sprintln(who, random.Uint32()), fmt.Sprintln(who, random.Uint32())}[:random.IntN(3)]
			lines = slices.Replace(lines, at, min(at+random.IntN(3), len(lines)), added...)
		}
		r.Write(path, strings.Join(lines, ""))
		switch random.IntN(10) {
		case 0:
			r.Must(os.Chmod(r.Path(path), 0o755))
		case 1:
			r.Git("mv", path, path+"-"+who)
		case 2:
			r.Write(fmt.Sprint(who, random.Uint32()), patchtest.Lines(fmt.Sprint(who, random.Uint32()), 20))
		}
	}
	r.Commit(who)
}

func TestAfterARebaseOnlyTheFixShows(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, r := rand.New(rand.NewPCG(seed, 18)), gittest.New(t, "--initial-branch=main")
			for _, path := range []string{"a", "b", "d/c"} {
				r.Write(path, patchtest.Lines(path, 80))
			}
			r.Commit("base")
			r.Git("switch", "--create", "work")
			editLines(r, random, "mine", 3)
			seen := revision(t, r, wholeBranch, input.Options{})
			r.Git("switch", "main")
			editLines(r, random, "theirs", 2)
			editLines(r, random, "more", 2)
			r.Git("switch", "work")
			_, conflict := r.Try([]string{"rebase", "merge"}[seed%2], "main")
			if conflict != nil {
				r.Git("reset", "--hard")
				_, _ = r.Try("rebase", "--abort")
				r.Git("reset", "--hard", "main")
			}
			seen.tree = treeOf(r)
			editLines(r, random, "fix", 2)
			latest := revision(t, r, wholeBranch, input.Options{})
			latest.tree = treeOf(r)
			patch, caveats := compare(t, seen, latest)
			if !strings.HasPrefix(caveats[0], "Rebased over 2 commits.") {
				t.Errorf("got the notes %q", caveats)
			}
			if conflict == nil {
				checkAgainstGit(t, r, seen, latest, patch)
				return
			}
			for line := range strings.Lines(r.Git("diff", "main", "work")) {
				if strings.HasPrefix(line, "+fix") && !strings.Contains(patch, line) {
					t.Errorf("after a conflict, %q is not in\n%s", line, patch)
				}
			}
		})
	}
}

// changedLines shortens a patch to its rows that differ, and what its headers say of a file.
func changedLines(patch string) string {
	var kept []string
	for line := range strings.Lines(patch) {
		isRow := strings.ContainsAny(line[:1], "+-") && !strings.HasPrefix(line, "+++") &&
			!strings.HasPrefix(line, "---")
		if isRow || strings.HasPrefix(line, "new mode") || strings.HasPrefix(line, "Binary") {
			kept = append(kept, strings.TrimSpace(line))
		}
	}
	return strings.Join(kept, ", ")
}

// A state has files as words, one a line. A path that ends in * is executable. Any that it lacks are as in the one before.
type state map[string]string

func (s state) write(r *gittest.Repo) {
	for name, words := range s {
		path, executable := strings.CutSuffix(name, "*")
		_ = os.Remove(r.Path(path))
		if words != "" {
			r.Write(path, strings.ReplaceAll(words, " ", "\n")+"\n")
		}
		if executable {
			r.Must(os.Chmod(r.Path(path), 0o755))
		}
	}
}

func TestWhatCannotBeReplayedIsShownOrNamed(t *testing.T) {
	const start = "a b c d e f g h"
	for name, c := range map[string]struct {
		seen, base, latest state
		options            input.Options
		want, caveat       string
	}{
		"a dropped edit": {
			seen: state{"f": "A b c d e f g H"}, base: state{"f": "a b c D e f g h"}, latest: state{"f": "A b c D e f g h"},
			want: "-H, +h",
		},
		"a conflict shows its own lines alone": {
			seen: state{"f": "A b c d e f g H"}, base: state{"f": "1 b c d e f g h"}, latest: state{"f": "A1 b c d e f g H"},
			want: "-1, +A1", caveat: `conflicts with the new base in these files, so there they show their whole change`,
		},
		"a conflict settled for the base": {
			seen: state{"f": "A b c d e f g H"}, base: state{"f": "1 b c d e f g h"}, latest: state{"f": "1 b c d e f g H"},
			want: "-A, +1", caveat: `dropped of it: "f"`,
		},
		"a conflict settled against the base": {
			seen: state{"f": "A b c d e f g h"}, base: state{"f": "1 b c d e f g h"}, latest: state{"f": "A b c d e f g h"},
			want: "-1, +A", caveat: "conflicts",
		},
		"the base's work is undone": {
			seen: state{"f": "A b c d e f g h"}, base: state{"f": "a b c d e f g 8"}, latest: state{"f": "A b c d e f g h"},
			want: "-8, +h",
		},
		"the base took a part": {
			seen: state{"f": "A b c d e f g H"}, base: state{"f": "A b c d e f g h"}, latest: state{"f": "A b c d e f g H"},
		},
		"a file is no longer changed": {
			seen: state{"f": "A b c d e f g h"}, caveat: "f: it is no longer among the changes: its change was dropped, or",
		},
		"nor is a new one": {seen: state{"new": "x"}, base: state{"new": "x"}, caveat: "new: it is no longer"},
		"both add a file": {
			seen: state{"new": "x"}, base: state{"new": "y"}, latest: state{"new": "y x"}, want: "+x", caveat: "conflicts",
		},
		"a deletion takes new lines": {
			seen: state{"g": ""}, base: state{"g": "1 2"}, latest: state{"g": ""}, want: "-1, -2", caveat: "conflicts",
		},
		"a deletion stays":     {seen: state{"g": ""}, latest: state{"g": ""}},
		"a deletion is undone": {seen: state{"g": ""}, latest: state{"g": "1 2"}, want: "+1, +2"},
		"the base deleted it": {
			seen: state{"g": "1 2"}, base: state{"g": ""}, latest: state{"g": "1 2"}, want: "+1, +2", caveat: "conflicts",
		},
		"the base's mode": {seen: state{"g": "2"}, base: state{"g*": "1"}, latest: state{"g*": "2"}},
		"a dropped mode":  {seen: state{"g*": "2"}, latest: state{"g": "2"}, want: "new mode 100644"},
		"the base renamed it": {
			seen: state{"f": "A b c d e f g h"}, base: state{"f": "", "d/moved": "a b c d e f g 8"},
			latest: state{"d/moved": "A b C d e f g 8"}, want: "-c, +C", caveat: `"f → d/moved"`,
		},
		"a binary file stays": {seen: state{"bin": "\x00b"}, latest: state{"bin": "\x00b"}},
		"a binary file changes": {
			seen: state{"bin": "\x00b"}, latest: state{"bin": "\x00c"}, want: "Binary files a/bin and b/bin differ",
		},
		"a binary file overrides the base's": {
			seen: state{"bin": "\x00b"}, base: state{"bin": "\x00c"}, latest: state{"bin": "\x00b"},
			want: "Binary files a/bin and b/bin differ", caveat: "conflicts",
		},
		"no contents": {
			seen: state{"f": "A b c d e f g h", "g": "2"}, latest: state{"f": "A B c d e f g h", "g": "2"},
			options: input.Options{NoContents: true}, want: "-a, -b, +A, +B", caveat: `since the base revision: "f".`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t, "--initial-branch=main")
			state{"f": start, "g": "1", "bin": "\x00a"}.write(r)
			r.Commit("start")
			r.Git("switch", "--create", "work")
			c.seen.write(r)
			r.Commit("seen")
			seen := revision(t, r, wholeBranch, c.options)
			r.Git("switch", "main")
			c.base.write(r)
			r.Commit("base")
			r.Git("switch", "--force-create", "work")
			c.latest.write(r)
			r.Commit("latest")
			patch, caveats := compare(t, seen, revision(t, r, wholeBranch, c.options))
			others := strings.Join(caveats[1:], "\n")
			if changedLines(patch) != c.want || !strings.Contains(others, c.caveat) || c.caveat == "" && others != "" {
				t.Errorf("got %q and %q, want %q and %q", changedLines(patch), caveats, c.want, c.caveat)
			}
		})
	}
}

func TestOneBranchThroughDifferentInputs(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, "--initial-branch=main")
	state{"f": "a b c d e f g h", "g": "1", "other": "1"}.write(r)
	r.Commit("start")
	r.Git("switch", "--create", "work")
	take := func(request input.Request) turn { return revision(t, r, request, input.Options{}) }
	check := func(name string, from, to turn, want string, wantCaveats ...string) {
		patch, caveats := compare(t, from, to)
		if changedLines(patch) != want || !slices.EqualFunc(caveats, wantCaveats, strings.Contains) {
			t.Errorf("%s: got %q and %q, want %q and %q", name, changedLines(patch), caveats, want, wantCaveats)
		}
	}
	uncommitted, sinceMain := input.Request{Base: "HEAD"}, input.Request{Base: "main"}
	state{"f": "A b c d e f g h", "g": "2"}.write(r)
	first := take(uncommitted)
	state{"f": "A b c D e f g h", "other": "2"}.write(r)
	r.Commit("more than was seen")
	committed := take(wholeBranch)
	state{"f": "A b c D e f g H"}.write(r)
	second, whole := take(uncommitted), take(sinceMain)
	check("after a commit", first, second, "-d, +D, -h, +H", "over 1 commit of this branch", "g: it is no longer")
	check("on one base", first, whole, "-d, +D, -h, +H, -1, +2")
	check("backwards", second, whole, "-a, +A, -d, +D, -1, +2, -1, +2", "moved back by 1 commit")
	check("after a range", committed, second, "-h, +H", "over 1 commit", "to 2 files is now in the base")

	sinceMain.Paths = []string{"f"}
	check("into a limit", first, take(sinceMain), "-d, +D, -h, +H", "This revision leaves out 2 changed paths")
	check("out of a limit", take(sinceMain), whole, "-1, +2, -1, +2", "The earlier revision left out 2 changed paths")
}
