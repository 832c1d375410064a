package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	gitlinkMode = "160000"
	linkMode    = "120000"
	treeMode    = "040000"
)

func (r *Repo) privateIndex() string { return filepath.Join(r.options.Private, "index") }

// copyIndex starts the private index afresh from the user's.
func (r *Repo) copyIndex(ctx context.Context) error {
	if r.bare {
		return errBare
	}
	if r.jj != nil { // it has none, and tracks the files of its commit
		_, err := r.plain.output(ctx, "read-tree", r.jj.current.id)
		return err
	}
	if err := copyWithTime(r.index, r.privateIndex()); err != nil {
		return fmt.Errorf("copy the git index: %w", err)
	}
	return nil
}

// copyWithTime keeps the modification time, by which git knows that it cannot trust the size and time of a file
// that was written in the same instant as the index.
func copyWithTime(from, to string) error {
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) { // nothing was ever staged
		return os.RemoveAll(to)
	}
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err := errors.Join(err, target.Close()); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// entry is one line of the index.
type entry struct{ mode, id, stage, path string }

// parseEntry reads "MODE ID STAGE\tPATH", as ls-files --stage writes it.
func parseEntry(record string) entry {
	var e entry
	record, e.path, _ = strings.Cut(record, "\t")
	e.mode, record, _ = strings.Cut(record, " ")
	e.id, e.stage, _ = strings.Cut(record, " ")
	return e
}

func (r *Repo) updateIndex(ctx context.Context, paths []string, flags ...string) error {
	if len(paths) == 0 {
		return nil
	}
	args := slices.Concat([]string{"update-index"}, flags, []string{"-z", "--stdin"})
	_, warnings, err := r.user.run(ctx, joinRecords(paths), args...)
	if err == nil && strings.Contains(warnings, "Ignoring path ") { // a name that git forbids
		return errors.New("git update-index: a path was refused")
	}
	return err
}

// setConflictsAside puts our side of each unmerged path in the private index, since a tree cannot hold a conflict.
func (r *Repo) setConflictsAside(ctx context.Context) ([]Skipped, error) {
	listing, err := r.user.output(ctx, "ls-files", "-z", "--unmerged")
	if err != nil || listing == "" {
		return nil, err
	}
	var skipped []Skipped
	var updates strings.Builder
	for _, record := range records(listing) {
		e := parseEntry(record)
		if len(skipped) == 0 || skipped[len(skipped)-1].Path != e.path {
			skipped = append(skipped, Skipped{Path: e.path, Reason: "has merge conflicts, so nothing is staged for it"})
			updates.WriteString("0 " + e.id + "\t" + e.path + "\x00") // mode 0 removes every stage
		}
		if e.stage == "2" {
			updates.WriteString(e.mode + " " + e.id + "\t" + e.path + "\x00")
		}
	}
	_, _, err = r.user.run(ctx, updates.String(), "update-index", "-z", "--index-info")
	return skipped, err
}

// editedTree lays trees over each other, and replaces some entries. updates is input for --index-info.
func (r *Repo) editedTree(ctx context.Context, updates string, trees ...string) (string, error) {
	if _, err := r.plain.output(ctx, append([]string{"read-tree"}, trees...)...); err != nil {
		return "", err
	}
	if _, _, err := r.plain.run(ctx, updates, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return r.plain.output(ctx, "write-tree", "--missing-ok")
}
