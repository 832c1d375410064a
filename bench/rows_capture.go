package main

import (
	"encoding/json"
	"errors"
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

func captureRows(b *bench, t *table) error {
	if err := b.usualTurnRows(t); err != nil {
		return err
	}
	return b.largeTurnRow(t)
}

// git runs commands with default settings, and discards what they print.
func (b *bench) git(dir string, env []string, commands ...string) error {
	for _, line := range commands {
		var stderr strings.Builder
		command := exec.CommandContext(b.ctx, "git", strings.Fields(line)...)
		inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
		command.Env = slices.Concat(inherited, []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}, env)
		command.Dir, command.Stderr = dir, &stderr
		if err := command.Run(); err != nil {
			return fmt.Errorf("git %s: %w: %s", line, err, strings.TrimSpace(stderr.String()))
		}
	}
	return nil
}

// commitAll refreshes the index last, so that git trusts the times of files that were only just written.
func (b *bench) commitAll(dir string) error {
	return b.git(dir, nil, "init", "add -A", "-c gc.auto=0 -c user.name=bench -c user.email=bench@example.com commit -m Start",
		"repack -ad --window=0", "status")
}

// quireTurn gives the time of publish as elapsed.
func (b *bench) quireTurn(dir, data string, files int, edit func() error) (figures, error) {
	id, begin, err := b.meteredIn(dir, b.quire, "capture", "begin", "--data", data)
	if err != nil {
		return nil, err
	}
	if err := edit(); err != nil {
		return nil, err
	}
	publish := []string{b.quire, "capture", "publish", strings.TrimSpace(string(id)), "--data", data}
	_, got, err := b.meteredIn(dir, publish...)
	if err != nil {
		return nil, err
	}
	got[turnBegin] = begin[elapsed]
	out, err := exec.CommandContext(b.ctx, publish[0], publish[1:]...).CombinedOutput() // a repeat reports the same review
	if err != nil || !strings.Contains(string(out), fmt.Sprintf(": %d files,", files)) {
		return nil, fmt.Errorf("expected a turn of %d files, got %.200q", files, out)
	}
	return got, nil
}

func (b *bench) letagentsTurn(dir, edit string) (figures, error) {
	if b.oracle == "" {
		return nil, nil
	}
	out, err := b.output("node", b.oracle, "capture", dir, edit)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Files  int
		Begin  float64 `json:"begin_ms"`
		Finish float64 `json:"finish_ms"`
	}
	if err := json.Unmarshal(out, &answer); err != nil || answer.Files != editedFiles {
		return nil, fmt.Errorf("the oracle captured no turn of %d files: %.200q", editedFiles, out)
	}
	return figures{turnBegin: answer.Begin, elapsed: answer.Finish}, nil
}

func (b *bench) usualTurnRows(t *table) error {
	dir := filepath.Join(b.scratch, "usual")
	paths, err := inputs.Sources(dir, b.scaled(checkoutFiles))
	if err != nil {
		return err
	}
	if err := b.commitAll(dir); err != nil {
		return err
	}
	var chosen []string
	for i := range editedFiles {
		chosen = append(chosen, paths[i*len(paths)/editedFiles])
	}
	turns := 0
	fromClean := func(turn func(edit string) (figures, error)) trial {
		return func() (figures, error) {
			if err := b.git(dir, nil, "reset --hard", "status"); err != nil {
				return nil, err
			}
			turns++ // no two reviews are alike, so each has to be stored
			return turn(fmt.Sprintf(`for f in '%s'; do echo "// turn %d" >> "$f"; done`, strings.Join(chosen, "' '"), turns))
		}
	}
	peer, err := repeat(b.slowRuns(), fromClean(func(edit string) (figures, error) { return b.letagentsTurn(dir, edit) }))
	if err != nil {
		return err
	}
	got, err := repeat(b.briefRuns(), fromClean(func(edit string) (figures, error) {
		return b.quireTurn(dir, filepath.Join(b.scratch, "turns"), editedFiles, func() error {
			_, err := b.outputIn(dir, "sh", "-c", edit)
			return err
		})
	}))
	if err != nil {
		return err
	}
	t.add("Begin on 4,000 files, against letagents", asTime, got.get(turnBegin), peer.get(turnBegin), faster(30))
	t.add("Publish with 20 edited, against letagents", asTime, got.get(elapsed), peer.get(elapsed), faster(15))
	return nil
}

func (b *bench) largeTurnRow(t *table) error {
	dir, other, private := filepath.Join(b.scratch, "large"), filepath.Join(b.scratch, "other"), filepath.Join(b.scratch, "private")
	files, err := inputs.Turn(dir, other, b.scaled(ingestedMiB*mib))
	if err != nil {
		return err
	}
	if err := b.commitAll(dir); err != nil {
		return err
	}
	// swap makes the whole edit, or undoes it, by putting the other side's files around the same git folder.
	swap := func() error {
		return errors.Join(os.Rename(filepath.Join(dir, ".git"), filepath.Join(other, ".git")),
			os.Rename(dir, dir+".old"), os.Rename(other, dir), os.Rename(dir+".old", other))
	}
	undone := func(got figures, err error) (figures, error) {
		return got, errors.Join(err, swap(), os.RemoveAll(private))
	}
	got, err := alternate(b.slowRuns(),
		func() (figures, error) { return undone(b.quireTurn(dir, private, files, swap)) },
		func() (figures, error) { return undone(b.gitTurn(dir, private, swap)) })
	if err != nil {
		return err
	}
	t.add("Publish of a 128 MiB patch, against git's snapshot and diff", asTime, got[0].get(elapsed), got[1].get(elapsed), within(1.5))
	t.note("The large turn changes %d files.", files)
	return nil
}

// gitTurn keeps git's new objects apart too, or later runs would find them already written.
func (b *bench) gitTurn(dir, private string, edit func() error) (figures, error) {
	index, err := os.ReadFile(filepath.Join(dir, ".git", "index"))
	if err := errors.Join(err, edit(), os.MkdirAll(private, 0o755), os.WriteFile(filepath.Join(private, "index"), index, 0o644)); err != nil {
		return nil, err
	}
	env := []string{
		"GIT_INDEX_FILE=" + filepath.Join(private, "index"), "GIT_OBJECT_DIRECTORY=" + private,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + filepath.Join(dir, ".git", "objects"),
	}
	return timed(func() error { return b.git(dir, env, "add -A", "write-tree", "diff --cached HEAD") })()
}
