package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is one commit of a range.
type Commit struct {
	ID      string
	Parents []string
	Author  string
	Date    time.Time // when it was authored
	Message string
}

// Commits returns the last commits that tip has and base lacks, each after its parents, and counts them all.
func (r *Repo) Commits(ctx context.Context, base, tip string, limit int) (last []Commit, total int, err error) {
	answer, err := r.user.output(ctx, "rev-list", "--topo-order", tip, "^"+base, "--")
	ids := strings.Fields(answer)
	if err != nil || len(ids) == 0 {
		return nil, 0, err
	}
	wanted := ids[:min(len(ids), limit)]
	slices.Reverse(wanted)
	answer, _, err = r.user.run(ctx, strings.Join(wanted, "\n")+"\n", "rev-list", "--no-walk=unsorted", "--stdin",
		"--no-commit-header", "--encoding=UTF-8", "--format=%P%x00%aN%x00%at%x00%B%x00")
	if err != nil {
		return nil, 0, err
	}
	const perCommit = 4
	fields := strings.Split(answer, "\x00") // git ends a message at its first NUL
	if len(fields) != perCommit*len(wanted)+1 {
		return nil, 0, fmt.Errorf("git rev-list gave %d fields for %d commits", len(fields)-1, len(wanted))
	}
	for i, id := range wanted {
		own := fields[perCommit*i:]
		seconds, _ := strconv.ParseInt(own[2], 10, 64) // git leaves a malformed date empty
		last = append(last, Commit{
			ID: id, Parents: strings.Fields(own[0]), Author: own[1], Date: time.Unix(seconds, 0).UTC(),
			Message: strings.TrimSpace(own[3]),
		})
	}
	return last, len(ids), nil
}

// ChangeOf compares a commit that Commits has listed with its first parent.
func (r *Repo) ChangeOf(ctx context.Context, id string, parents []string) (*Change, error) {
	c := &Change{top: r}
	if len(parents) > 0 {
		c.Base = parents[0]
	} else if err := r.checkIsFirstCommit(ctx, id); err != nil {
		return nil, err
	}
	if len(parents) > 1 {
		c.Notes = []string{mergeNote}
	}
	return c, r.addPair(ctx, c, "", r.orEmptyTree(c.Base), id)
}

// GoesPastTip reports whether a change has work that is not committed.
func (c *Change) GoesPastTip(ctx context.Context) bool {
	if c.snapshot == nil {
		return false
	}
	committed, _ := c.top.plain.output(ctx, "rev-parse", "--verify", c.Tip+"^{tree}") // in doubt, it has
	return committed != c.snapshot.Tree || len(c.Skipped) > 0 || len(c.pairs) > 1
}
