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

// Ancestors returns the starts of the ids of the base revision and the latest commits before it, with spaces between.
func (c *Change) Ancestors(ctx context.Context) string {
	const commits, digits = "1000", 8
	answer, _ := c.top.user.output(ctx, "rev-list", "--max-count="+commits, c.Base, "--")
	ids := strings.Fields(answer)
	for i, id := range ids {
		ids[i] = id[:digits]
	}
	return strings.Join(ids, " ")
}

// isCountedOn reports whether a revision is counted from another, or from that one's branch, here or on a remote.
func (r *Repo) isCountedOn(ctx context.Context, revision, other, branch string) bool {
	start := withoutSteps(revision)
	if start == "HEAD" || start == "@" {
		return withoutSteps(other) == start || branch != "" && r.branchOf(ctx, start) == branch
	}
	if start == withoutSteps(other) || start == branch {
		return true
	}
	// Pushing moves origin/work over the commits of work.
	return branch != "" && r.withoutRemote(ctx, r.branchOf(ctx, start)) == r.withoutRemote(ctx, branch)
}

// withoutSteps returns main for main~2.
func withoutSteps(revision string) string {
	if steps := strings.IndexAny(revision, "~^"); steps >= 0 {
		return revision[:steps]
	}
	return revision
}

// branchOf returns the branch from which a revision is counted, such as main for main~2, or the current one for HEAD.
// The revision has been resolved.
func (r *Repo) branchOf(ctx context.Context, revision string) string {
	revision = withoutSteps(revision)
	args := []string{"rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision}
	ref, _ := r.user.output(ctx, args...)
	for _, prefix := range []string{"refs/heads/", "refs/remotes/"} {
		if branch, ok := strings.CutPrefix(ref, prefix); ok {
			return branch
		}
	}
	return ""
}
