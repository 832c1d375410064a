package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

func nestedPrivate(outer, path string) string {
	name := sha256.Sum256([]byte(path))
	return filepath.Join(outer, "nested", hex.EncodeToString(name[:8]))
}

// openNested opens the repository at path, with a private folder of its own: its object format may differ.
func (r *Repo) openNested(ctx context.Context, path string) (*Repo, error) {
	if nested := r.nested[path]; nested != nil {
		return nested, nil
	}
	options := r.options
	options.Private = nestedPrivate(options.Private, path)
	nested, err := open(ctx, filepath.Join(r.root, path), options, r)
	if err != nil {
		return nil, err
	}
	if len(nested.root) <= len(r.root) { // git passed over a damaged .git and found the outer one
		return nil, ErrNotRepository
	}
	r.nested[path] = nested
	return nested, nil
}

// entryAt returns the mode and id of path in tree, or nothing.
func (r *Repo) entryAt(ctx context.Context, tree, path string) (mode, id string) {
	listing, _ := r.plain.output(ctx, "--literal-pathspecs", "ls-tree", "-z", r.orEmptyTree(tree), "--", path)
	if fields := strings.Fields(listing); len(fields) >= 3 {
		return fields[0], fields[2]
	}
	return "", ""
}

// formerFiles names the files that a repository at path had in its last snapshot. Its trees may have gone with it,
// so they are read from its private index; failing that, the folder stands for them.
func formerFiles(ctx context.Context, outer runner, path string, last Snapshot) (files []string) {
	plain := plainRunner(nestedPrivate(outer.dir, path))
	listing, err := plain.output(ctx, "ls-files", "-z")
	if err != nil {
		return []string{path}
	}
	names := records(listing)
	for _, skipped := range last.Skipped {
		names = append(names, skipped.Path)
	}
	for _, inner := range slices.Sorted(maps.Keys(last.Nested)) {
		names = append(names, formerFiles(ctx, plain, inner, last.Nested[inner])...)
	}
	for _, name := range names {
		files = append(files, path+"/"+name)
	}
	return files
}

// addPair moves both trees under prefix, where git's own prefix options would leave the paths of renames bare.
func (r *Repo) addPair(ctx context.Context, c *Change, prefix, before, after string) (err error) {
	if before, err = r.moveUnder(ctx, prefix, before); err != nil {
		return err
	}
	if after, err = r.moveUnder(ctx, prefix, after); err != nil {
		return err
	}
	if before != after {
		c.pairs = append(c.pairs, treePair{repo: r, before: before, after: after})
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
		made, _, err := r.plain.run(ctx, treeMode+" tree "+tree+"\t"+folder+"\x00", "mktree", "-z")
		if err != nil {
			return "", err
		}
		tree = strings.TrimSpace(made)
	}
	return tree, nil
}
