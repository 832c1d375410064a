package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// LineOfWork returns a name that is the same for every change which ends at the tip of one branch, or in one checkout
// that is on no branch. spec is what the user named, or "" for uncommitted work. Any other change gets "".
func (r *Repo) LineOfWork(ctx context.Context, c *Change, spec string) string {
	end := strings.TrimSuffix(spec, "^!")
	if _, after, isRange := strings.Cut(end, ".."); isRange {
		end = strings.TrimPrefix(after, ".")
	}
	branch, endsHere := c.Branch, end == "" || end == "HEAD" || end == "@"
	if branch == "" && endsHere {
		branch = r.branchInRebase(ctx)
	}
	switch {
	case strings.ContainsAny(end, "~^"):
		return ""
	case branch != "":
		return r.lineOfBranch(r.withoutRemote(ctx, branch))
	case endsHere:
		return r.root
	}
	return ""
}

// LinesWithCommitsOf returns the lines of work of the local branches that end with a change's last commit.
func (r *Repo) LinesWithCommitsOf(ctx context.Context, c *Change) (lines []string) {
	last := cmp.Or(c.Tip, c.Commit)
	if last == "" || last == c.Base {
		return nil
	}
	branches, _ := r.user.output(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "--points-at", last, "refs/heads")
	for branch := range strings.Lines(branches) {
		lines = append(lines, r.lineOfBranch(strings.TrimSuffix(branch, "\n")))
	}
	return lines
}

// lineOfBranch is the same in all worktrees of a repository, since they share its objects.
func (r *Repo) lineOfBranch(branch string) string { return r.objects + "\x00" + branch }

// branchInRebase returns the branch that a stopped rebase will return to, or "". No command of git prints it.
func (r *Repo) branchInRebase(ctx context.Context) string {
	folder, err := r.user.output(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return ""
	}
	for _, state := range []string{"rebase-merge", "rebase-apply"} {
		ref, _ := os.ReadFile(filepath.Join(folder, state, "head-name")) // missing unless a rebase has stopped
		if branch, ok := strings.CutPrefix(strings.TrimSpace(string(ref)), "refs/heads/"); ok {
			return branch
		}
	}
	return ""
}

// withoutRemote makes origin/work the same branch as work.
func (r *Repo) withoutRemote(ctx context.Context, branch string) string {
	_, name, mayBeRemote := strings.Cut(branch, "/")
	if !mayBeRemote {
		return branch
	}
	if isRemote, _ := r.user.succeeds(ctx, "show-ref", "--verify", "--quiet", "refs/remotes/"+branch); isRemote {
		return name
	}
	return branch
}
