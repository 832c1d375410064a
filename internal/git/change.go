package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// Change is a comparison whose two sides are fixed. Its patch can be read for as long as the private folder is kept.
type Change struct {
	Title   string // what was compared
	Message string // the body of a single commit's message
	Branch  string
	Authors []string // of the commits, if commits are compared
	Base    string   // the commit on the old side, if there is one
	Commit  string   // the commit on the new side, if that has nothing uncommitted
	// OwnBase says that Base is counted on the change's own branch, as HEAD~2 is, so that committing moves it.
	OwnBase bool
	Tip     string // the last of the commits that it includes, if it is of a range
	Notes   []string
	Skipped []Skipped
	LeftOut LeftOut

	top      *Repo // the outermost repository
	pairs    []treePair
	limit    *limit
	snapshot *Snapshot // its new side, if that is not Tip
}

// WorkingTree compares the working tree, untracked files included, with HEAD.
func (r *Repo) WorkingTree(ctx context.Context) (*Change, error) { return r.WorkingTreeSince(ctx, "") }

// WorkingTreeSince is WorkingTree from the merge base of a revision and HEAD, or from HEAD for "".
func (r *Repo) WorkingTreeSince(ctx context.Context, base string) (*Change, error) {
	if r.jj != nil && base != "" {
		return nil, askJJInstead("Quire reads one revision of jj at a time", "--from "+base)
	}
	if r.jj != nil && r.jj.current.onlyInJJ {
		return nil, r.jj.current.check()
	}
	now, err := r.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return r.uncommitted(ctx, "Working tree", base, now)
}

// uncommitted compares a snapshot with its commit, or with the merge base of that and a revision.
func (r *Repo) uncommitted(ctx context.Context, title, base string, now Snapshot) (c *Change, err error) {
	c = &Change{top: r, Title: title, Branch: now.Branch, Base: now.Head, OwnBase: true}
	if base != "" {
		if now.Head == "" {
			return nil, fmt.Errorf("this branch has no commit yet, and so no merge base with %s", base)
		}
		if c.Base, _, err = r.ends(ctx, base, "HEAD", true); err != nil {
			return nil, err
		}
		c.Title += " since " + base
		c.OwnBase = r.isCountedOn(ctx, base, "HEAD", c.Branch)
		c.Tip, c.snapshot = now.Head, &now
		c.Authors = r.authors(ctx, c.Base, now.Head)
	}
	return c, r.compare(ctx, c, Snapshot{Tree: c.Base}, now, nil)
}

// Between compares two snapshots that were taken with this private folder. A path that is ignored or skipped
// in either is listed, never shown.
func (r *Repo) Between(ctx context.Context, before, after Snapshot) (*Change, error) {
	c := &Change{top: r, Branch: after.Branch, Base: before.Head}
	return c, r.compare(ctx, c, before, after, &before)
}

// StagedSince compares the index with the merge base of a revision and HEAD, or with HEAD for "".
func (r *Repo) StagedSince(ctx context.Context, base string) (*Change, error) {
	if r.jj != nil {
		return nil, errors.New("jj has no staged changes; leave out --staged")
	}
	var staged Snapshot
	err := r.copyIndex(ctx)
	if err != nil {
		return nil, err
	}
	if staged.Head, staged.Branch, err = r.head(ctx); err != nil {
		return nil, err
	}
	if staged.Skipped, err = r.setConflictsAside(ctx); err != nil {
		return nil, err
	}
	if staged.Tree, err = r.user.output(ctx, "write-tree"); err != nil {
		return nil, err
	}
	return r.uncommitted(ctx, "Staged changes", base, staged)
}

// Revisions compares a commit with its first parent, the ends of A..B, or B with the merge base of A...B.
// A missing end means HEAD.
func (r *Repo) Revisions(ctx context.Context, spec string) (*Change, error) {
	if r.jj != nil {
		return r.jjRevision(ctx, spec)
	}
	from, to, isRange := strings.Cut(spec, "..")
	if !isRange {
		return r.commit(ctx, strings.TrimSuffix(spec, "^!"))
	}
	to, fromMergeBase := strings.CutPrefix(to, ".")
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	before, after, err := r.ends(ctx, from, to, fromMergeBase)
	if err != nil {
		return nil, err
	}
	c := &Change{top: r, Title: spec, Branch: r.branchOf(ctx, to), Authors: r.authors(ctx, before, after), Base: before}
	c.Commit, c.OwnBase = after, r.isCountedOn(ctx, from, to, c.Branch)
	c.Tip = after
	return c, r.addPair(ctx, c, "", before, after)
}

// ends returns the commits at the two ends of a range.
func (r *Repo) ends(ctx context.Context, from, to string, fromMergeBase bool) (before, after string, err error) {
	if before, err = r.resolve(ctx, from, "commit"); err != nil {
		return "", "", err
	}
	if after, err = r.resolve(ctx, to, "commit"); err != nil || !fromMergeBase {
		return before, after, err
	}
	before, err = r.user.output(ctx, "merge-base", before, after)
	if exitStatus(err) == 1 {
		err = r.orShallow(fmt.Errorf("%s and %s have no common ancestor", from, to))
	}
	return before, after, err
}

// resolve returns the id of the commit or tree that name leads to. A user's argument passes through it before it
// reaches git in any other way.
func (r *Repo) resolve(ctx context.Context, name, kind string) (string, error) {
	unknown := fmt.Errorf("%w %q", ErrUnknownRevision, name)
	if name == "" || name[0] == '-' || name[0] == '^' {
		return "", unknown
	}
	// Peeling is a second step because a suffix would become part of the text in ":/text".
	id, err := r.user.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
	if err == nil {
		id, err = r.user.output(ctx, "rev-parse", "--verify", "--quiet", id+"^{"+kind+"}")
	}
	if exitStatus(err) > 0 {
		return "", r.orShallow(unknown)
	}
	return id, err
}

// orShallow adds the likely cause to an error about history, if the clone is shallow.
func (r *Repo) orShallow(err error) error {
	if r.shallow {
		return fmt.Errorf("%w; %w", err, ErrShallow)
	}
	return err
}
