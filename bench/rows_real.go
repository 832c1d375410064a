package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// everydayLines is the size of an everyday change: about 5,000 changed lines.
const everydayLines = 6000

var everydayTime = target{"within 10× or 2 s, whichever is more", func(pack float64) float64 { return max(10*pack, 2000) }}

func realRows(b *bench, t *table) error {
	tool := filepath.Join(os.Getenv("QUIRE_REFERENCE"), "tools", "make-real-changes")
	if _, err := os.Stat(tool); err != nil || os.Getenv("QUIRE_REFERENCE") == "" {
		t.add("`quire patterns HEAD` on an everyday change", asTime, math.NaN(), math.NaN(), everydayTime)
		t.note("LEFT OUT: the real changes. Set QUIRE_REFERENCE to a folder that holds tools/make-real-changes.")
		return nil
	}
	list, err := b.output("python3", tool, "--list")
	if err != nil {
		return err
	}
	cases := slices.Collect(strings.Lines(string(list)))
	if b.quick {
		cases = cases[:min(len(cases), 2)]
	}
	for _, line := range cases {
		name, _, _ := strings.Cut(line, " ")
		repo, err := b.realChange(tool, name)
		if err != nil {
			return err
		}
		if err := b.realChangeRows(t, name, repo); err != nil {
			return err
		}
	}
	return nil
}

// realChange returns the repository of a case. It is built aside, so that the cache never holds half of one.
func (b *bench) realChange(tool, name string) (string, error) {
	repo := filepath.Join(cacheDir, "real", name)
	if _, err := os.Stat(repo); err == nil {
		return repo, nil
	}
	if _, err := b.output("python3", tool, b.scratch, name); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(repo), 0o755); err != nil {
		return "", err
	}
	return repo, os.Rename(filepath.Join(b.scratch, name), repo)
}

func (b *bench) realChangeRows(t *table, name, repo string) error {
	out, err := b.outputIn(repo, b.quire, "patterns", "HEAD", "--json")
	if err != nil {
		return err
	}
	var answer struct {
		Totals struct{ Left, Folded, Unchanged int }
	}
	if err := json.Unmarshal(out, &answer); err != nil {
		return err
	}
	changed := answer.Totals.Left + answer.Totals.Folded - answer.Totals.Unchanged
	leftByGit, err := b.linesLeftByGit(repo)
	if err != nil {
		return err
	}
	t.add(fmt.Sprintf("%s: lines left of %d, against git", name, changed), asCount, float64(answer.Totals.Left), float64(leftByGit), noTarget)

	archive := filepath.Join(b.scratch, "real.quire")
	got, err := alternate(b.slowRuns(), b.quireIn(repo, "patterns", "HEAD"), b.quireIn(repo, "pack", "HEAD", "-o", archive))
	if err != nil {
		return err
	}
	goal := noTarget
	if changed <= everydayLines {
		goal = everydayTime
	}
	t.add(name+": `quire patterns`, against `quire pack`", asTime, got[0].get(elapsed), got[1].get(elapsed), goal)
	return nil
}

// quireIn is a trial of a command in a folder.
func (b *bench) quireIn(dir string, args ...string) trial {
	return func() (figures, error) {
		_, got, err := b.meteredIn(dir, append([]string{b.quire}, args...)...)
		return got, err
	}
}

// linesLeftByGit counts the lines that git diff -w colours as deleted or added, and not as moved.
func (b *bench) linesLeftByGit(repo string) (left int, err error) {
	out, err := b.outputIn(repo, "env", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"git", "diff", "-w", "--color=always", "--color-moved", "--color-moved-ws=ignore-all-space", "HEAD~", "HEAD")
	for line := range bytes.Lines(out) {
		if bytes.HasPrefix(line, []byte("\x1b[31m-")) || bytes.HasPrefix(line, []byte("\x1b[32m+")) {
			left++
		}
	}
	return left, err
}
