package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/shared/diff"
)

var (
	treePaths = []string{
		"a/x",
		"b/x",
		"plain.txt",
		"two words",
		"x b/y",
		"dir/ünï.c",
		"tab\there",
		`q"uote`,
		"é and è/f",
		"i/w",
		"under_score",
		"deep/er/still.go",
	}
	treeLines = []string{
		"",
		"",
		"same",
		"int main() {",
		"}",
		"\tindented",
		"trailing  ",
		"-- a/x",
		"++ b/x",
		"- ",
		"-",
		"@@ -1 +1 @@",
		"diff --git a b",
		"crlf\r",
		"caf\xe9",
		"\\ back",
		"```",
	}
	// One option of each group is used, or none.
	settingGroups = [][]string{
		{
			"core.quotePath=false",
		},
		{"diff.suppressBlankEmpty=true"},
		{"diff.mnemonicPrefix=true", "diff.noprefix=true"},
		{"diff.colorMoved=zebra"},
	}
	optionGroups = [][]string{
		{"-U0", "-U1", "-U9", "-W", "--inter-hunk-context=4"},
		{
			"--no-prefix",
			"--src-prefix=left/ --dst-prefix=right/",
			"--src-prefix=old: --dst-prefix=new:",
			"--src-prefix=v/1/ --dst-prefix=v/2/",
		},
		{
			"--color",
			"--color --ws-error-highlight=all",
		},
		{"--binary", "--full-index"},
		{"--stat -p", "--raw -p", "--summary -p"},
	}
)

func writeRandomTree(r *gittest.Repo, random *rand.Rand) {
	for _, path := range treePaths {
		old, _ := os.ReadFile(r.Path(path))
		lines := strings.Split(string(old), "\n")
		for range 1 + random.IntN(30-20*min(len(old), 1)) {
			at := random.IntN(len(lines))
			lines = slices.Replace(lines, at, at+random.IntN(2), treeLines[random.IntN(len(treeLines))])
		}
		switch random.IntN(10) {
		case 0:
			_ = os.Remove(r.Path(path))
		case 1:
			_ = os.Rename(r.Path(path), r.Path(path+" moved"))
		case 2:
			_ = os.Chmod(r.Path(path), 0o755)
		case 3:
			r.Write(path, "\x00"+strings.Join(lines, "\n"))
		default:
			r.Write(path, strings.Join(lines, "\n"))
		}
	}
	r.Git("add", "-A")
}

func choose(random *rand.Rand, groups [][]string) (chosen []string) {
	for _, group := range groups {
		if i := random.IntN(len(group) + 1); i < len(group) {
			chosen = append(chosen, strings.Fields(group[i])...)
		}
	}
	return chosen
}

func TestFilesCountsAndLinesEqualGits(t *testing.T) {
	for seed := range uint64(15) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, r := rand.New(rand.NewPCG(seed, 6)), gittest.New(t)
			writeRandomTree(r, random)
			r.Commit("before")
			writeRandomTree(r, random)
			blobs := map[string][]string{}
			for range 8 {
				var args []string
				for _, setting := range choose(random, settingGroups) {
					args = append(args, "-c", setting)
				}
				args = append(
					append(args, "diff", "--cached"),
					choose(random, [][]string{{"--no-renames", "-C"}, {"--patience", "--histogram"}})...)
				options := choose(random, optionGroups)
				r.Git(slices.Concat(args, options, []string{"--output=.git/patch"})...)
				patch, err := os.ReadFile(r.Path(".git/patch"))
				r.Must(err)
				got := readInput(t, string(patch))
				// git's own counts depend a little on the amount of context.
				context := slices.DeleteFunc(
					slices.Clone(options),
					func(option string) bool { return !strings.HasPrefix(option, "-U") && option != "-W" },
				)
				want, _, _ := strings.Cut(
					r.Git(slices.Concat(args, context, []string{"--numstat", "-z"})...),
					"\x00\x00",
				)
				// A patch does not say that a file is binary when only its name or mode changes.
				want = strings.ReplaceAll(strings.TrimSuffix(want, "\x00"), "-\t-\t", "0\t0\t")
				if numstat(got.files) != want || len(got.warnings) > 0 {
					t.Fatalf(
						"git %q:\ngot  %q with warnings %q\nwant %q",
						slices.Concat(args, options),
						numstat(got.files),
						got.warnings,
						want,
					)
				}
				for i, file := range got.files {
					checkLines(t, r, blobs, file, got.rows[i])
				}
			}
		})
	}
}

func numstat(files []diff.File) string {
	var records []string
	for _, file := range files {
		counts := fmt.Sprintf("%d\t%d\t", file.Additions, file.Deletions)
		if file.PreviousPath != "" {
			counts += "\x00" + file.PreviousPath + "\x00"
		}
		records = append(records, counts+file.Path)
	}
	return strings.Join(records, "\x00")
}

// checkLines holds each row to that line of git's blobs.
func checkLines(t *testing.T, r *gittest.Repo, blobs map[string][]string, file diff.File, rows []string) {
	t.Helper()
	check := func(blob, number, text string) {
		t.Helper()
		if blobs[blob] == nil {
			r.Git("-c", "alias.save=!git cat-file blob \"$1\" > .git/blob #", "save", blob)
			content, err := os.ReadFile(r.Path(".git/blob"))
			r.Must(err)
			blobs[blob] = strings.Split(string(content), "\n")
		}
		if n, _ := strconv.Atoi(number); n < 1 || n > len(blobs[blob]) || blobs[blob][n-1] != text {
			t.Fatalf("line %s of %q is not %q", number, blob, text)
		}
	}
	before, after := "HEAD:"+file.Path, ":0:"+file.Path
	if file.PreviousPath != "" {
		before = "HEAD:" + file.PreviousPath
	}
	for _, row := range rows {
		numbers, text, _ := strings.Cut(row[1:], " ")
		old, fresh, both := strings.Cut(numbers, ",")
		switch {
		case both:
			check(before, old, text)
			check(after, fresh, text)
		case row[0] == '-':
			check(before, numbers, text)
		case row[0] == '+':
			check(after, numbers, text)
		}
	}
}
