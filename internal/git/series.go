package git

import (
	"context"
	"strings"
)

// LineOfWork returns a name that is the same for every change which ends at the tip of one branch, or in one checkout
// that is on no branch. spec is what the user named, or "" for uncommitted work. Any other change gets "".
func (r *Repo) LineOfWork(ctx context.Context, c *Change, spec string) string {
	end := strings.TrimSuffix(spec, "^!")
	if _, after, isRange := strings.Cut(end, ".."); isRange {
		end = strings.TrimPrefix(after, ".")
	}
	switch {
	case strings.ContainsAny(end, "~^"):
		return ""
	case c.Branch != "":
		return r.objects + "\x00" + r.withoutRemote(ctx, c.Branch) // the worktrees of a repository share its objects
	case end == "" || end == "HEAD" || end == "@":
		return r.root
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
