package git

import (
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
		return r.objects + "\x00" + r.withoutRemote(ctx, branch) // the worktrees of a repository share its objects
	case endsHere:
		return r.root
	}
	return ""
}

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
