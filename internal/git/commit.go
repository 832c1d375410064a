package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

const mergeNote = "This is a merge, compared with its first parent."

type commitInfo struct {
	parents       []string
	author        string
	subject, body string
}

func (r *Repo) readCommit(ctx context.Context, id string) (info commitInfo, err error) {
	answer, err := r.user.output(ctx, "rev-list", "-1", "--no-commit-header", "--encoding=UTF-8",
		"--format=%P%x00%aN%x00%s%x00%b", id, "--")
	parents, message, _ := strings.Cut(answer, "\x00")
	info.parents = strings.Fields(parents)
	info.author, message, _ = strings.Cut(message, "\x00")
	info.subject, info.body, _ = strings.Cut(message, "\x00")
	return info, err
}

// commit compares a commit with its first parent.
func (r *Repo) commit(ctx context.Context, name string) (*Change, error) {
	id, err := r.resolve(ctx, name, "commit")
	if err != nil {
		return nil, err
	}
	info, err := r.readCommit(ctx, id)
	if err != nil {
		return nil, err
	}
	c := &Change{top: r, Title: model.ShortCommit(id) + " " + info.subject, Message: strings.TrimSpace(info.body)}
	c.Branch, c.Authors = r.branchOf(ctx, name), []string{info.author}
	c.Commit, c.OwnBase = id, true
	if len(info.parents) > 0 {
		c.Base = info.parents[0]
	} else if err := r.checkIsFirstCommit(ctx, id); err != nil {
		return nil, err
	}
	after := id
	switch {
	case len(info.parents) < 2:
	case !r.isStash(ctx, info):
		c.Notes = []string{mergeNote}
	case len(info.parents) > 2:
		if after, err = r.editedTree(ctx, "", id, info.parents[2]); err != nil {
			return nil, err
		}
	}
	return c, r.addPair(ctx, c, "", r.orEmptyTree(c.Base), after)
}

// checkIsFirstCommit reads a commit as it is stored, since git hides the parents that a shallow clone lacks.
func (r *Repo) checkIsFirstCommit(ctx context.Context, id string) error {
	if !r.shallow {
		return nil
	}
	stored, err := r.plain.output(ctx, "cat-file", "commit", id)
	header, _, _ := strings.Cut(stored, "\n\n")
	if strings.Contains(header, "\nparent ") {
		return r.orShallow(fmt.Errorf("the parent of %s is missing", model.ShortCommit(id)))
	}
	return err
}

// isStash tells a stash by its form, whatever it is called. Its second parent holds the index, and a third one the
// untracked files.
func (r *Repo) isStash(ctx context.Context, info commitInfo) bool {
	index, err := r.readCommit(ctx, info.parents[1])
	onSameCommit := len(index.parents) == 1 && index.parents[0] == info.parents[0]
	if err != nil || len(info.parents) > 3 || !onSameCommit {
		return false
	}
	isNamedSo := strings.HasPrefix(info.subject, "WIP on ") || strings.HasPrefix(info.subject, "On ")
	return isNamedSo && strings.HasPrefix(index.subject, "index on ")
}
