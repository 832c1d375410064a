package git

import (
	"context"
	"path"
	"slices"
	"strings"
)

func (r *Repo) ignored(ctx context.Context) ([]string, error) {
	// Unlike ls-files, "matching" names a folder only if a rule matches the folder itself.
	status, err := r.user.output(ctx, "status", "--porcelain", "-z", "--ignored=matching", "--untracked-files=normal",
		"--no-renames", "--ignore-submodules=all")
	var paths []string
	for _, record := range records(status) {
		if ignored, ok := strings.CutPrefix(record, "!! "); ok {
			paths = append(paths, ignored)
		}
	}
	return paths, err
}

// hidden maps the files and folders that one of two snapshots could not see to the reason. Such a file would
// look added or deleted, and show in full: adding .env to .gitignore would publish it.
type hidden map[string]string

func hiddenPaths(before, after Snapshot) hidden {
	h := hidden{}
	for _, ignored := range slices.Concat(before.Ignored, after.Ignored) {
		h[strings.TrimSuffix(ignored, "/")] = "ignored by git at the start or the end"
	}
	for _, skipped := range slices.Concat(before.Skipped, after.Skipped) {
		h[skipped.Path] = skipped.Reason
	}
	return h
}

// reason returns why file is hidden, or "" if it is not.
func (h hidden) reason(file string) string {
	for ; file != "." && file != "/"; file = path.Dir(file) {
		if reason, ok := h[file]; ok {
			return reason
		}
	}
	return ""
}

// withhold returns the tree after, with its hidden paths put back as they are in before, and lists those paths.
func (r *Repo) withhold(ctx context.Context, h hidden, before, after string) (string, []Skipped, error) {
	if len(h) == 0 {
		return after, nil, nil
	}
	listing, err := r.plain.output(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", before, after, "--")
	if err != nil {
		return "", nil, err
	}
	var withheld []Skipped
	var updates strings.Builder
	for pair := range slices.Chunk(records(listing), 2) { // ":MODE MODE ID ID STATUS", then the path
		fields, file := strings.Fields(pair[0][1:]), pair[1]
		if reason := h.reason(file); reason != "" {
			withheld = append(withheld, Skipped{Path: file, Reason: reason, Untracked: true})
			updates.WriteString(fields[0] + " " + fields[2] + "\t" + file + "\x00")
		}
	}
	if len(withheld) == 0 {
		return after, nil, nil
	}
	if _, err := r.plain.output(ctx, "read-tree", after); err != nil {
		return "", nil, err
	}
	if _, _, err := r.plain.run(ctx, updates.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", nil, err
	}
	tree, err := r.plain.output(ctx, "write-tree", "--missing-ok")
	return tree, withheld, err
}
