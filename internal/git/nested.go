package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// openNested opens the repository at path, with a private folder of its own: its object format may differ.
func (r *Repo) openNested(ctx context.Context, path string) (*Repo, error) {
	name := sha256.Sum256([]byte(path))
	options := r.options
	options.Private = filepath.Join(options.Private, "nested", hex.EncodeToString(name[:8]))
	nested, err := Open(ctx, filepath.Join(r.root, path), options)
	if err == nil && len(nested.root) <= len(r.root) { // git passed over a damaged .git and found the outer one
		return nil, ErrNotRepository
	}
	return nested, err
}

// compare adds to c what differs between two states of r, whose paths appear under prefix.
func (r *Repo) compare(ctx context.Context, c *Change, prefix string, before, after Snapshot) error {
	hidden := hiddenPaths(before, after)
	tree, withheld, err := r.withhold(ctx, hidden, r.orEmptyTree(before.Tree), after.Tree)
	if err != nil {
		return err
	}
	for _, skipped := range uniquePaths(slices.Concat(after.Skipped, withheld)) {
		skipped.Path = prefix + skipped.Path
		c.Skipped = append(c.Skipped, skipped)
	}
	if err := r.addPair(ctx, c, prefix, r.orEmptyTree(before.Tree), tree); err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(after.Nested)) {
		if hidden.reason(path) != "" {
			continue
		}
		nested, err := r.openNested(ctx, path)
		if err != nil {
			return fmt.Errorf("open %s: %w", prefix+path, err)
		}
		base, kept := before.Nested[path]
		if !kept {
			base.Tree = r.nestedBase(ctx, c, nested, before.Tree, path, after.Nested[path].Head)
		}
		if err := nested.compare(ctx, c, prefix+path+"/", base, after.Nested[path]); err != nil {
			return err
		}
	}
	return nil
}

// nestedBase picks what a nested repository is compared with: the commit that tree links to at path,
// or else the repository's own head.
func (r *Repo) nestedBase(ctx context.Context, c *Change, nested *Repo, tree, path, head string) string {
	listing, _ := r.plain.output(ctx, "--literal-pathspecs", "ls-tree", "-z", r.orEmptyTree(tree), "--", path)
	fields := strings.Fields(listing)
	if len(fields) < 3 || fields[0] != gitlinkMode || fields[2] == head {
		return head
	}
	linked := fields[2]
	if _, err := nested.resolve(ctx, linked, "tree"); err != nil {
		c.Notes = append(c.Notes, fmt.Sprintf("Submodule %s lacks commit %s, so its files are compared with its own HEAD.", path, short(linked)))
		return head
	}
	return linked
}

// addPair moves both trees under prefix, where git's own prefix options would leave the paths of renames bare.
func (r *Repo) addPair(ctx context.Context, c *Change, prefix, before, after string) error {
	trees := []string{before, after}
	for i := range trees {
		var err error
		if trees[i], err = r.moveUnder(ctx, prefix, trees[i]); err != nil {
			return err
		}
	}
	if trees[0] != trees[1] {
		c.pairs = append(c.pairs, treePair{repo: r, before: trees[0], after: trees[1]})
	}
	return nil
}

func (r *Repo) moveUnder(ctx context.Context, prefix, treeish string) (string, error) {
	if prefix == "" {
		return treeish, nil
	}
	tree, err := r.plain.output(ctx, "rev-parse", "--verify", treeish+"^{tree}")
	if err != nil {
		return "", err
	}
	for _, folder := range slices.Backward(strings.Split(strings.TrimSuffix(prefix, "/"), "/")) {
		made, _, err := r.plain.run(ctx, "040000 tree "+tree+"\t"+folder+"\x00", "mktree", "-z")
		if err != nil {
			return "", err
		}
		tree = strings.TrimSpace(made)
	}
	return tree, nil
}
