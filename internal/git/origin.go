package git

import (
	"context"
	"slices"
	"strings"
)

// These only label a change, so where git cannot tell, they give nothing instead of an error.

// commitsForAuthors bounds the history that is read to name the authors of a range.
const commitsForAuthors = "1000"

// UserName returns the name under which the user would commit.
func (r *Repo) UserName(ctx context.Context) string {
	name, _ := r.user.output(ctx, "config", "--get", "user.name")
	return name
}

// authors names those who wrote the commits of a range, the latest first.
func (r *Repo) authors(ctx context.Context, before, after string) (names []string) {
	answer, _ := r.user.output(ctx, "rev-list", "--max-count="+commitsForAuthors, "--no-merges", "--no-commit-header",
		"--encoding=UTF-8", "--format=%aN", after, "^"+before, "--")
	for name := range strings.SplitSeq(answer, "\n") {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// branchOf returns the branch from which a revision is counted, such as main for main~2, or the current one for HEAD.
// The revision has been resolved.
func (r *Repo) branchOf(ctx context.Context, revision string) string {
	if steps := strings.IndexAny(revision, "~^"); steps >= 0 {
		revision = revision[:steps]
	}
	args := []string{"rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision}
	ref, _ := r.user.output(ctx, args...)
	for _, prefix := range []string{"refs/heads/", "refs/remotes/"} {
		if branch, ok := strings.CutPrefix(ref, prefix); ok {
			return branch
		}
	}
	return ""
}
