package git

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/traits"
)

// Attributes returns what the working tree's .gitattributes says of folding each file that the patch has named.
// A change cannot fold its own edits: a file that no attribute folded before it keeps what was said of it then.
func (p *Patch) Attributes() (map[string]string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.files) == 0 || p.top.bare {
		return nil, nil
	}
	found, err := checkAttributes(p.ctx, p.top.user, slices.Sorted(maps.Keys(p.files)))
	if err != nil {
		return nil, err
	}
	values := found.folding
	p.encodings = found.encodings
	for tree, paths := range p.foldableByChange(values) {
		oldPaths := make([]string, len(paths))
		for i, name := range paths {
			oldPaths[i] = p.files[name].oldPath
		}
		oldValues, err := tree.attributes(p.ctx, oldPaths)
		if err != nil {
			return nil, err
		}
		for i, name := range paths {
			if old := oldValues[oldPaths[i]]; !folds(old) {
				values[name] = old
			}
		}
	}
	return values, nil
}

// Encoding returns the encoding of a file as git stores it, if Attributes has found one other than UTF-8.
func (p *Patch) Encoding(path string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.encodings[path]
}

func folds(value string) bool { return value != "" && value != traits.NotFolded }

// A repoTree is a tree, or a commit, with the repository that holds it.
type repoTree struct {
	repo *Repo
	id   string
}

// foldableByChange lists the files that the change itself may have folded, by the tree that has their old side: those
// that it renames, or all that existed if it touches a .gitattributes. Most changes have none, and read no old tree.
func (p *Patch) foldableByChange(values map[string]string) map[repoTree][]string {
	touched := slices.ContainsFunc(p.leftOut, isAttributesFile)
	for name, file := range p.files {
		touched = touched || isAttributesFile(name) || isAttributesFile(file.oldPath)
	}
	found := map[repoTree][]string{}
	for name, file := range p.files {
		if file.before == "" || values[name] == traits.NotFolded {
			continue
		}
		if touched || file.oldPath != name && folds(values[name]) {
			tree := repoTree{file.repo, file.oldTree}
			found[tree] = append(found[tree], name)
		}
	}
	return found
}

// isAttributesFile ignores case, as some file systems do.
func isAttributesFile(name string) bool { return strings.EqualFold(path.Base(name), ".gitattributes") }

// attributes goes through an index of its own, since check-attr reads a tree only from git 2.40 on.
func (t repoTree) attributes(ctx context.Context, paths []string) (map[string]string, error) {
	index := filepath.Join(t.repo.options.Private, "attributes-index")
	defer os.Remove(index)
	git := t.repo.user
	git.env = append(slices.Clip(git.env), "GIT_INDEX_FILE="+index)
	git.settings = append(slices.Clip(git.settings), "core.sparseCheckout=false")
	if _, err := git.output(ctx, "read-tree", "--no-recurse-submodules", t.id); err != nil {
		return nil, err
	}
	found, err := checkAttributes(ctx, git, paths, "--cached")
	return found.folding, err
}

// fileAttributes maps paths to the values of package traits, and to the names of encodings.
type fileAttributes struct{ folding, encodings map[string]string }

func checkAttributes(ctx context.Context, git runner, paths []string, flags ...string) (fileAttributes, error) {
	wanted := []string{"diff", "linguist-vendored", "linguist-generated", "encoding", "working-tree-encoding"}
	args := slices.Concat([]string{"check-attr", "-z", "--stdin"}, flags, wanted)
	answer, _, err := git.run(ctx, joinRecords(paths), args...)
	values, encodings := map[string]string{}, map[string]string{}
	for fields := range slices.Chunk(strings.Split(answer, "\x00"), 3) {
		if len(fields) < 3 {
			break
		}
		file, attribute, value := fields[0], fields[1], fields[2]
		set := value == "set" || value == "true"
		switch {
		case attribute == "encoding" && namesEncoding(value):
			encodings[file] = value
		case attribute == "working-tree-encoding" && namesEncoding(value): // git has made that UTF-8
			delete(encodings, file)
		case attribute == "encoding" || attribute == "working-tree-encoding":
		case attribute == "diff" && value == "unset":
			values[file] = traits.NoDiff
		case attribute == "diff":
		case attribute == "linguist-vendored" && set:
			values[file] = traits.Vendored
		case set:
			values[file] = traits.Generated
		case (value == "unset" || value == "false") && values[file] == "":
			values[file] = traits.NotFolded
		}
	}
	return fileAttributes{folding: values, encodings: encodings}, err
}

// namesEncoding leaves out UTF-8, in which files are read anyway.
func namesEncoding(value string) bool {
	return !slices.Contains([]string{"", "unspecified", "set", "unset", "utf-8", "utf8"}, strings.ToLower(value))
}
