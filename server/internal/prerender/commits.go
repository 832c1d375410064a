package prerender

import (
	"cmp"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/views"
)

// Commits returns the commits of a page that shows the one at a position, or all changes for -1. It is nil if there is
// nothing to say of them.
func Commits(list model.Commits, shown int, all string, linkTo func(id string) string) *views.Commits {
	if list.Total == 0 && list.Note == "" {
		return nil
	}
	commits := &views.Commits{Earlier: list.Total - len(list.Commits), Note: list.Note, Shown: shown, All: all}
	for _, commit := range list.Commits {
		subject, body := commit.Words()
		commits.List = append(commits.List, views.Commit{
			ID: model.ShortCommit(commit.ID), Author: commit.Author, At: commit.Date,
			Subject: cmp.Or(subject, "(no message)"), Body: body, Link: linkTo(commit.ID),
		})
	}
	if list.IsWhole() {
		commits.Shown, commits.All, commits.List[0].Link = 0, "", all
	}
	return commits
}
