package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// everydayLines is the size of an everyday change: about 5,000 changed lines.
const everydayLines = 6000

var everydayTime = target{
	text:  "within 10× or 2 s, whichever is more",
	limit: func(pack float64) float64 { return max(10*pack, 2000) },
}

const needsRealChanges = "Set QUIRE_REFERENCE to a folder that holds tools/make-real-changes."

func realChangesTool() (path string, found bool) {
	reference := os.Getenv("QUIRE_REFERENCE")
	path = filepath.Join(reference, "tools", "make-real-changes")
	return path, reference != "" && exists(path)
}

func realRows(b *bench, t *table) {
	tool, found := realChangesTool()
	if !found {
		t.compare("`quire patterns HEAD` on an everyday change", elapsed, nil, nil, everydayTime)
		t.note("LEFT OUT: the real changes. %s", needsRealChanges)
		return
	}
	cases := slices.Collect(strings.Lines(string(b.output("python3", tool, "--list"))))
	if b.quick {
		cases = cases[:min(len(cases), 2)]
	}
	for _, line := range cases {
		name, _, _ := strings.Cut(line, " ")
		b.realChangeRows(t, name, b.realChange(tool, name))
	}
}

// realChange returns the repository of a case. It is built aside, so that the cache never holds half of one.
func (b *bench) realChange(tool, name string) string {
	repo := filepath.Join(cacheDir, "real", name)
	if !exists(repo) {
		b.output("python3", tool, b.scratch, name)
		check(os.MkdirAll(filepath.Dir(repo), 0o755))
		check(os.Rename(b.path(name), repo))
	}
	return repo
}

func (b *bench) realChangeRows(t *table, name, repo string) {
	type lines struct{ Left, Folded, Unchanged int }
	totals := parseJSON[struct{ Totals lines }](b.outputIn(repo, b.quire, "patterns", "HEAD", "--json")).Totals
	changed := totals.Left + totals.Folded - totals.Unchanged
	t.add(fmt.Sprintf("%s: lines left of %d, against git", name, changed),
		asCount, float64(totals.Left), float64(b.linesLeftByGit(repo)), noTarget)

	packed := b.path("real.quire")
	pack := b.quireIn(repo, "pack", "HEAD", "-o", packed)
	got := alternate(b.slowRuns(), b.quireIn(repo, "patterns", "HEAD"), pack)
	goal, explainedGoal := noTarget, noTarget
	if changed <= everydayLines {
		goal, explainedGoal = everydayTime, within(1.5)
	}
	t.compare(name+": `quire patterns`, against `quire pack`", elapsed, got[0], got[1], goal)

	// Both read the packed change, so that packing does not water the ratio down.
	got = alternate(b.slowRuns(), b.quireIn(repo, "outline", packed), b.quireIn(repo, "patterns", packed))
	t.compare(name+": analysed and explained, against analysed", elapsed, got[0], got[1], explainedGoal)
}

// quireIn is a trial of a command in a folder.
func (b *bench) quireIn(dir string, args ...string) trial {
	return func() figures {
		_, got := b.meteredIn(dir, append([]string{b.quire}, args...)...)
		return got
	}
}

// linesLeftByGit counts the lines that git diff -w colours as deleted or added, and not as moved.
func (b *bench) linesLeftByGit(repo string) (left int) {
	out := b.gitDiff(repo, "-w", "--color=always", "--color-moved", "--color-moved-ws=ignore-all-space")
	for line := range bytes.Lines(out) {
		if bytes.HasPrefix(line, []byte("\x1b[31m-")) || bytes.HasPrefix(line, []byte("\x1b[32m+")) {
			left++
		}
	}
	return left
}

// gitDiff returns the diff of the last commit, without the user's settings.
func (b *bench) gitDiff(repo string, flags ...string) []byte {
	command := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "git", "diff", "HEAD~", "HEAD"}
	return b.outputIn(repo, "env", append(command, flags...)...)
}
