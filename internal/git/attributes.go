package git

import (
	"maps"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/traits"
)

// Attributes returns what the working tree's .gitattributes says of folding each file that the patch has named.
func (p *Patch) Attributes() (map[string]string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.files) == 0 || p.top.bare {
		return nil, nil
	}
	paths := strings.Join(slices.Sorted(maps.Keys(p.files)), "\x00") + "\x00"
	answer, _, err := p.top.user.run(p.ctx, paths, "check-attr", "-z", "--stdin", "diff", "linguist-vendored", "linguist-generated")
	folds := map[string]string{}
	for fields := range slices.Chunk(strings.Split(answer, "\x00"), 3) { // the path, the attribute and its value
		if len(fields) < 3 {
			break
		}
		path, name, value := fields[0], fields[1], fields[2]
		switch {
		case name == "diff" && value == "unset":
			folds[path] = traits.NoDiff
		case name == "diff":
		case value == "set" || value == "true":
			folds[path] = map[string]string{"linguist-vendored": traits.Vendored, "linguist-generated": traits.Generated}[name]
		case (value == "unset" || value == "false") && folds[path] == "":
			folds[path] = traits.NotFolded
		}
	}
	return folds, err
}

// Size returns the size of one side of a file, without reading it. It reports false where there is no such blob.
func (p *Patch) Size(path string, before bool) (size int64, ok bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	file, id := p.blobOf(path, before)
	if id == "" {
		return 0, false, nil
	}
	if p.sizes[file.repo] == nil {
		started, err := file.repo.plain.start(p.ctx, "cat-file", "--batch-check")
		if err != nil {
			return 0, false, err
		}
		p.sizes[file.repo] = started
	}
	size, err = requestBlob(p.sizes[file.repo], id)
	return size, err == nil, err
}
