package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// LeftOut is what a limit to some paths has taken out of a change.
type LeftOut struct {
	Files int
	// Paths has both names of a renamed file.
	Paths []string
}

// Limit keeps only the files that pathspecs match, as git would read them in the folder dir.
func (c *Change) Limit(ctx context.Context, dir string, pathspecs []string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	l := &limit{change: c, dir: dir, pathspecs: pathspecs}
	c.limit = l
	empty := c.top.orEmptyTree("")
	if _, err := l.matches(ctx, treePair{c.top, empty, empty}); err != nil { // also where nothing changed
		return err
	}
	var kept []treePair
	for _, pair := range c.pairs {
		if pair.after, err = l.apply(ctx, pair); err != nil {
			return err
		}
		if pair.after != pair.before {
			kept = append(kept, pair)
		}
	}
	c.pairs = kept
	return l.applyToSkipped(ctx)
}

type limit struct {
	change    *Change
	dir       string
	pathspecs []string
}

// matches lists the changed paths within the limit, as ":MODE MODE ID ID STATUS" and then the path.
func (l limit) matches(ctx context.Context, pair treePair) ([]string, error) {
	git := pair.repo.plain
	if top := l.change.top; !top.bare { // git then knows what the pathspecs are relative to
		git.dir = l.dir
		git.env = append(slices.Clip(git.env), "GIT_WORK_TREE="+top.root)
	}
	args := []string{"diff-tree", "-r", "-z", "--raw", "--no-renames", pair.before, pair.after, "--"}
	listing, err := git.output(ctx, append(args, l.pathspecs...)...)
	if failure, ok := errors.AsType[*commandError](err); ok {
		return nil, fmt.Errorf("cannot limit the change to those paths: %s", failure.message)
	}
	return records(listing), err
}

// apply returns the pair's old side with only the matching changes made to it, and counts the others.
func (l limit) apply(ctx context.Context, pair treePair) (limited string, err error) {
	matches, err := l.matches(ctx, pair)
	if err != nil {
		return "", err
	}
	var updates strings.Builder
	for match := range slices.Chunk(matches, 2) {
		fields := strings.Fields(match[0])
		updates.WriteString(fields[1] + " " + fields[3] + "\t" + match[1] + "\x00")
	}
	limited = pair.before
	if len(matches) > 0 {
		if limited, err = pair.repo.editedTree(ctx, updates.String(), pair.before); err != nil {
			return "", err
		}
	}
	// The user's git, since a partial clone may have to fetch the candidates for a rename.
	listing, err := pair.repo.user.output(ctx, "diff-tree", "-r", "-z", "--name-status", "--find-renames", "-l1000",
		"--ignore-submodules=none", limited, pair.after, "--")
	for rest := records(listing); len(rest) > 1; {
		names := 1
		if rest[0][0] == 'R' {
			names = 2
		}
		l.change.LeftOut.add(rest[1 : 1+names]...)
		rest = rest[1+names:]
	}
	return limited, err
}

func (o *LeftOut) add(names ...string) {
	o.Files++
	o.Paths = append(o.Paths, names...)
}

// applyToSkipped has git match the paths that are in neither tree, by making a tree of them.
func (l limit) applyToSkipped(ctx context.Context) error {
	c, empty := l.change, l.change.top.orEmptyTree("")
	if len(c.Skipped) == 0 {
		return nil
	}
	var entries strings.Builder
	for _, skipped := range c.Skipped {
		entries.WriteString("100644 " + empty + "\t" + skipped.Path + "\x00")
	}
	tree, err := c.top.editedTree(ctx, entries.String(), empty)
	if err != nil {
		return err
	}
	matches, err := l.matches(ctx, treePair{c.top, empty, tree})
	isKept := map[string]bool{}
	for match := range slices.Chunk(matches, 2) {
		isKept[match[1]] = true
	}
	c.Skipped = slices.DeleteFunc(c.Skipped, func(skipped Skipped) bool {
		if !isKept[skipped.Path] {
			c.LeftOut.add(skipped.Path)
		}
		return !isKept[skipped.Path]
	})
	return err
}
