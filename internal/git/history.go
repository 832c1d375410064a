package git

import (
	"context"
	"fmt"
	"slices"
)

// Root returns the top of the working tree.
func (r *Repo) Root() string { return r.root }

// IsAncestor reports whether commit a is b or comes before it. "" is the time before the first commit, and a
// commit that no longer exists is no ancestor.
func (r *Repo) IsAncestor(ctx context.Context, a, b string) (bool, error) {
	if a == "" || a == b || b == "" {
		return a == "" || a == b, nil
	}
	return r.user.succeeds(ctx, "merge-base", "--is-ancestor", a, b)
}

// Intact reports whether every object of a snapshot can still be read. The private folder may have been
// removed, and git may have pruned objects that the snapshot borrowed.
func (r *Repo) Intact(ctx context.Context, s Snapshot) (bool, error) {
	if ok, err := r.user.succeeds(ctx, "rev-list", "--objects", "--quiet", s.Tree); !ok {
		return false, err
	}
	for path, inner := range s.Nested {
		if !r.holdsRepository(path) {
			continue
		}
		nested, err := r.openNested(ctx, path)
		if err != nil {
			return false, fmt.Errorf("open %s: %w", path, err)
		}
		if intact, err := nested.Intact(ctx, inner); !intact {
			return false, err
		}
	}
	return true, nil
}

// Same reports whether two changes have the same patch and leave out the same paths.
func (c *Change) Same(other *Change) bool {
	sameTrees := func(a, b treePair) bool { return a.before == b.before && a.after == b.after }
	return slices.EqualFunc(c.pairs, other.pairs, sameTrees) && slices.Equal(c.Skipped, other.Skipped)
}

// HasPatch reports whether the two sides differ in anything that is shown.
func (c *Change) HasPatch() bool { return len(c.pairs) > 0 }

// Since compares a snapshot with a commit, or with nothing for "". What earlier could not see stays hidden.
func (r *Repo) Since(ctx context.Context, commit string, earlier, now Snapshot) (*Change, error) {
	base := Snapshot{Head: commit, Ignored: earlier.allIgnored()}
	if commit != "" {
		var err error
		if base.Tree, err = r.plain.output(ctx, "rev-parse", "--verify", commit+"^{tree}"); err != nil {
			return nil, err
		}
	}
	witness := &earlier
	if earlier.Tree == "" {
		witness = nil
	}
	c := &Change{top: r, Branch: now.Branch, Base: commit}
	return c, r.compare(ctx, c, base, now, witness)
}
