package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Snapshot is the state of a working tree at one moment, untracked files included and ignored ones not.
// It is plain data, and valid for as long as the private folder is kept.
type Snapshot struct {
	Tree    string
	Head    string // empty before the first commit
	Branch  string // empty when HEAD is detached
	Skipped []Skipped
	// Ignored has the untracked paths that are ignored. One that ends in a slash stands for all below it.
	Ignored []string
	// Nested has the submodules and other repositories within the working tree, by path.
	Nested map[string]Snapshot
}

// Snapshot records the working tree, for Between.
func (r *Repo) Snapshot(ctx context.Context) (Snapshot, error) { return r.snapshot(ctx, true) }

// snapshot leaves Ignored empty unless asked: it costs another walk, and a comparison with a commit does not need it.
func (r *Repo) snapshot(ctx context.Context, withIgnored bool) (Snapshot, error) {
	var s Snapshot
	err := r.copyIndex()
	if err != nil {
		return s, err
	}
	if s.Head, s.Branch, err = r.head(ctx); err != nil {
		return s, err
	}
	found, err := r.survey(ctx)
	if err != nil {
		return s, err
	}
	if err := r.clearAssumeUnchanged(ctx, found.assumedUnchanged); err != nil {
		return s, err
	}
	s.Skipped = r.oversized(found.untracked)
	var excluded []string
	for _, skipped := range s.Skipped {
		excluded = append(excluded, skipped.Path)
	}
	excluded = append(excluded, r.snapshotNested(ctx, &s, found.repositories, withIgnored)...)
	warnings, err := r.add(ctx, found, excluded)
	if err != nil {
		return s, err
	}
	s.Skipped = append(s.Skipped, unreadable(found.warnings+warnings, found.untracked)...)
	if withIgnored {
		if s.Ignored, err = r.ignored(ctx); err != nil {
			return s, err
		}
	}
	s.Tree, err = r.user.output(ctx, "write-tree")
	return s, err
}

// add brings the private index up to the working tree, and returns git's complaints about paths that it left out.
func (r *Repo) add(ctx context.Context, found survey, excluded []string) (string, error) {
	scope := "--all"
	if len(found.untracked)+len(found.repositories) == 0 {
		scope = "--update" // spares a second walk through the folders
	}
	args := []string{"add", scope, "--sparse", "--ignore-errors", "--no-warn-embedded-repo"}
	var pathspec strings.Builder
	for _, path := range excluded {
		pathspec.WriteString(":(exclude,literal)" + path + "\x00")
	}
	if len(excluded) > 0 {
		args = append(args, "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	_, warnings, err := r.user.run(ctx, pathspec.String(), args...)
	if exitStatus(err) == 1 && len(unreadable(warnings, nil)) > 0 { // the other paths were added
		err = nil
	}
	return warnings, err
}

// snapshotNested records the repositories at paths in s. It returns those that git cannot enter as a link to a commit.
func (r *Repo) snapshotNested(ctx context.Context, s *Snapshot, paths []string, withIgnored bool) (unlinkable []string) {
	slices.Sort(paths)
	for _, path := range paths {
		if !r.holdsRepository(path) {
			continue // a submodule that is not checked out
		}
		var inner Snapshot
		nested, err := r.openNested(ctx, path)
		if err == nil {
			inner, err = nested.snapshot(ctx, withIgnored)
		}
		if err != nil {
			s.Skipped = append(s.Skipped, Skipped{Path: path, Reason: "nested repository could not be read: " + err.Error()})
			unlinkable = append(unlinkable, path)
			continue
		}
		if s.Nested == nil {
			s.Nested = map[string]Snapshot{}
		}
		s.Nested[path] = inner
		if inner.Head == "" || nested.format != r.format {
			unlinkable = append(unlinkable, path)
		}
	}
	return unlinkable
}

func (r *Repo) holdsRepository(path string) bool {
	folder := filepath.Join(r.root, path)
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return false
	}
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}
