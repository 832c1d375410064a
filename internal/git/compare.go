package git

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

// A comparison fills a change with what differs between two states of one repository.
type comparison struct {
	*Repo
	change        *Change
	prefix        string // under which the repository's paths appear
	before, after Snapshot
	// witness is a snapshot from before, if there is one. It knows which nested repositories are new.
	witness *Snapshot
}

func (r *Repo) compare(ctx context.Context, c *Change, before, after Snapshot, witness *Snapshot) error {
	return comparison{Repo: r, change: c, before: before, after: after, witness: witness}.run(ctx)
}

func (c comparison) run(ctx context.Context) error {
	hidden := hiddenPaths(c.before, c.after)
	old := c.orEmptyTree(c.before.Tree)
	var inner []comparison
	for _, path := range slices.Sorted(maps.Keys(c.after.Nested)) {
		if hidden.reason(path) != "" {
			continue
		}
		next, wasFolder, err := c.enter(ctx, path)
		if err != nil {
			return fmt.Errorf("open %s: %w", c.prefix+path, err)
		}
		inner = append(inner, next)
		if wasFolder {
			hidden[path] = reasonShownWithin
		}
	}
	tree, withheld, err := c.withhold(ctx, hidden, old, c.after.Tree)
	if err != nil {
		return err
	}
	left := slices.Concat(c.after.Skipped, withheld, c.noLongerSkipped(), c.lostWithRepositories(ctx))
	for _, skipped := range uniquePaths(left) {
		skipped.Path = c.prefix + skipped.Path
		c.change.Skipped = append(c.change.Skipped, skipped)
	}
	if err := c.addPair(ctx, c.change, c.prefix, old, tree); err != nil {
		return err
	}
	for _, next := range inner {
		if err := next.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// enter prepares the comparison of the repository at path. wasFolder says that it starts from the outer one's files.
func (c comparison) enter(ctx context.Context, path string) (next comparison, wasFolder bool, err error) {
	next = comparison{change: c.change, prefix: c.prefix + path + "/", after: c.after.Nested[path]}
	if next.Repo, err = c.openNested(ctx, path); err != nil {
		return next, false, err
	}
	start, existed := next.after.Head, true
	if c.witness != nil {
		var seen Snapshot
		seen, existed = c.witness.Nested[path]
		next.witness, start = &seen, seen.Head
	}
	var kept bool
	if next.before, kept = c.before.Nested[path]; !kept {
		switch mode, id := c.entryAt(ctx, c.before.Tree, path); {
		case mode == gitlinkMode:
			next.before.Tree = next.linkedBase(ctx, id)
		case mode == treeMode && next.format == c.format:
			next.before.Tree, wasFolder = id, true
		case existed && start != "":
			next.before.Tree = start
			c.note("%s is a repository of its own, so its files are compared with its commit %s.", c.prefix+path,
				model.ShortCommit(start))
		}
	}
	next.before.Ignored = slices.Concat(next.before.Ignored, below(path, c.before.Ignored))
	return next, wasFolder, nil
}

// linkedBase returns the commit that the outer repository links to, if the submodule has it.
func (c comparison) linkedBase(ctx context.Context, linked string) string {
	if linked == c.after.Head {
		return linked
	}
	if _, err := c.resolve(ctx, linked, "tree"); err != nil {
		c.note("Submodule %s lacks commit %s, so its files are compared with its own HEAD.",
			strings.TrimSuffix(c.prefix, "/"), model.ShortCommit(linked))
		return c.after.Head
	}
	return linked
}

func (c comparison) note(format string, args ...any) {
	c.change.Notes = append(c.change.Notes, fmt.Sprintf(format, args...))
}

// noLongerSkipped lists the paths that were skipped before and have been touched since. One that was removed is in
// neither tree, so nothing else would name it.
func (c comparison) noLongerSkipped() (touched []Skipped) {
	for _, was := range c.before.Skipped {
		now, exists := c.stamp(was)
		if !exists {
			now.Reason = "removed; before that: " + was.Reason
		}
		if now != was {
			touched = append(touched, now)
		}
	}
	return touched
}

// lostWithRepositories lists the files of nested repositories that are gone. Their contents went with them.
func (c comparison) lostWithRepositories(ctx context.Context) (lost []Skipped) {
	for _, path := range slices.Sorted(maps.Keys(c.before.Nested)) {
		if _, kept := c.after.Nested[path]; kept {
			continue
		}
		listing, _ := c.plain.output(ctx, "--literal-pathspecs", "ls-tree", "-r", "-z", "--name-only", c.after.Tree,
			"--", path)
		shown := records(listing)
		slices.Sort(shown)
		for _, file := range formerFiles(ctx, c.plain, path, c.before.Nested[path]) {
			if _, ok := slices.BinarySearch(shown, file); !ok {
				reason := "was in the nested repository " + c.prefix + path + ", which is gone"
				lost = append(lost, Skipped{Path: file, Reason: reason})
			}
		}
	}
	return lost
}

// below returns the paths that lie in folder, relative to it.
func below(folder string, paths []string) (inside []string) {
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, folder+"/"); ok && rest != "" {
			inside = append(inside, rest)
		}
	}
	return inside
}
