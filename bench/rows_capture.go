package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quire-review/quire/bench/inputs"
)

const (
	checkoutFiles = 4000
	editedFiles   = 20
)

func captureRows(b *bench, t *table) {
	b.usualTurnRows(t)
	b.largeTurnRow(t)
}

// git runs commands with default settings, and discards what they print.
func (b *bench) git(dir string, env []string, commands ...string) {
	for _, line := range commands {
		var stderr strings.Builder
		command := exec.CommandContext(b.ctx, "git", strings.Fields(line)...)
		inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
		defaults := []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
		command.Env = slices.Concat(inherited, defaults, env)
		command.Dir, command.Stderr = dir, &stderr
		if err := command.Run(); err != nil {
			failf("git %s: %w: %s", line, err, strings.TrimSpace(stderr.String()))
		}
	}
}

// commitAll refreshes the index last, so that git trusts the times of files that were only just written.
func (b *bench) commitAll(dir string) {
	const commit = "-c gc.auto=0 -c user.name=bench -c user.email=bench@example.com commit -m Start"
	b.git(dir, nil, "init", "add -A", commit, "repack -ad --window=0", "status")
}

// quireTurn gives the time of publish as elapsed.
func (b *bench) quireTurn(dir, data string, files int, edit func()) figures {
	id, begin := b.meteredIn(dir, b.quire, "capture", "begin", "--data", data)
	edit()
	publish := []string{b.quire, "capture", "publish", strings.TrimSpace(string(id)), "--data", data}
	_, got := b.meteredIn(dir, publish...)
	got[turnBegin] = begin[elapsed]
	// A repeat reports the same review.
	out, err := exec.CommandContext(b.ctx, publish[0], publish[1:]...).CombinedOutput()
	if err != nil || !strings.Contains(string(out), fmt.Sprintf(": %d file", files)) {
		failf("expected a turn of %d files, got %.200q", files, out)
	}
	return got
}

func (b *bench) letagentsTurn(dir, edit string) figures {
	if b.oracle == "" {
		return nil
	}
	out := b.output("node", b.oracle, "capture", dir, edit)
	answer := parseJSON[struct {
		Files  int
		Begin  float64 `json:"begin_ms"`
		Finish float64 `json:"finish_ms"`
	}](out)
	if answer.Files != editedFiles {
		failf("the oracle captured no turn of %d files: %.200q", editedFiles, out)
	}
	return figures{turnBegin: answer.Begin, elapsed: answer.Finish}
}

func (b *bench) usualTurnRows(t *table) {
	dir := b.path("usual")
	paths := must(inputs.Sources(dir, b.scaled(checkoutFiles)))
	b.commitAll(dir)
	var chosen []string
	for i := range editedFiles {
		chosen = append(chosen, paths[i*len(paths)/editedFiles])
	}
	turns := 0
	// nextEdit undoes the last turn, and returns the script of another.
	nextEdit := func(line string) string {
		b.git(dir, nil, "reset --hard", "status")
		turns++ // no two reviews are alike, so each has to be stored
		return fmt.Sprintf(
			`for f in '%s'; do echo "%s // turn %d" >> "$f"; done`,
			strings.Join(chosen, "' '"),
			line,
			turns,
		)
	}
	turnThatAdds := func(line string) trial {
		return func() figures {
			edit := nextEdit(line)
			return b.quireTurn(dir, b.path("turns"), editedFiles, func() { b.outputIn(dir, "sh", "-c", edit) })
		}
	}
	peer := repeat(b.slowRuns(), func() figures { return b.letagentsTurn(dir, nextEdit("")) })
	got := alternate(b.briefRuns(), turnThatAdds(""), turnThatAdds("func Open() {}"))
	t.compare("Begin on 4,000 files, against letagents", turnBegin, got[0], peer, faster(30))
	t.compare("Publish with 20 edited, against letagents", elapsed, got[0], peer, faster(15))
	t.compare(
		"The same with a new name to seek in the other files, against none",
		elapsed,
		got[1],
		got[0],
		within(1.25),
	)
}

// A largeCheckout is a repository with an edit of 128 MiB at hand.
type largeCheckout struct {
	dir, other string
	files      int
}

func (b *bench) largeCheckout(name string) largeCheckout {
	c := largeCheckout{dir: b.path(name), other: b.path(name + "-other")}
	c.files = must(inputs.Turn(c.dir, c.other, b.scaled(usualMiB*mib)))
	b.commitAll(c.dir)
	return c
}

// swap makes the whole edit, or undoes it, by putting the other side's files around the same git folder.
func (c largeCheckout) swap() {
	check(os.Rename(filepath.Join(c.dir, ".git"), filepath.Join(c.other, ".git")))
	check(os.Rename(c.dir, c.dir+".old"))
	check(os.Rename(c.other, c.dir))
	check(os.Rename(c.dir+".old", c.other))
}

func (b *bench) largeTurnRow(t *table) {
	checkout, private := b.largeCheckout("large"), b.path("private")
	dir, files, swap := checkout.dir, checkout.files, checkout.swap
	undone := func(got figures) figures {
		swap()
		check(os.RemoveAll(private))
		return got
	}
	got := alternate(b.slowRuns(),
		func() figures { return undone(b.quireTurn(dir, private, files, swap)) },
		func() figures { return undone(b.gitTurn(dir, private, swap)) })
	t.compare("Publish of a 128 MiB patch, against git's snapshot and diff", elapsed, got[0], got[1], within(1.5))
	t.note("The large turn changes %d files.", files)
}

// gitTurn keeps git's new objects apart too, or later runs would find them already written.
func (b *bench) gitTurn(dir, private string, edit func()) figures {
	index := must(os.ReadFile(filepath.Join(dir, ".git", "index")))
	edit()
	check(os.MkdirAll(private, 0o755))
	check(os.WriteFile(filepath.Join(private, "index"), index, 0o644))
	env := []string{
		"GIT_INDEX_FILE=" + filepath.Join(private, "index"), "GIT_OBJECT_DIRECTORY=" + private,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + filepath.Join(dir, ".git", "objects"),
	}
	return timed(func() { b.git(dir, env, "add -A", "write-tree", "diff --cached HEAD") })()
}
