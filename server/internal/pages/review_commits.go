package pages

import (
	"cmp"
	"slices"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// viewer draws a review with links that stay on the page at. Of a range it draws the commit that the query names, or
// else all changes. A commit may also be named by the id of its own review.
func (s *Site) viewer(c *web.Context, review model.StoredReview, at address) (*views.Review, error) {
	own, err := s.Hub.CommitOf(c.Ctx, review)
	if err != nil {
		return nil, err
	}
	if own != "" {
		if review, err = s.Hub.Turn(c.Ctx, review); err != nil {
			return nil, err
		}
		at.review = review.ID
	}
	named := cmp.Or(own, c.QueryParam("commit"))
	if named == "" {
		return s.viewerOfArchive(c, review, at)
	}
	list := s.orUnlisted(s.Hub.Commits(c.Ctx, review))
	shown, err := list.Find(named)
	if err != nil {
		return nil, err
	}
	if list.IsWhole() {
		return s.viewerOfArchive(c, review, at)
	}
	at.commit = list.Commits[shown].ID
	viewer, err := s.viewerOfCommit(c, review, at)
	if viewer != nil {
		viewer.Commits = at.linkCommits(list, shown)
	}
	return viewer, err
}

// commitsOf returns the commits for a page of all changes, or nil unless that is of a range.
func (s *Site) commitsOf(stored *opened.Archive, v *linkedView) *views.Commits {
	if !slices.Contains(v.Description.Extensions, pack.CommitsExtension) {
		return nil
	}
	return v.at.linkCommits(s.orUnlisted(pack.Commits(stored.Source)), -1)
}

// orUnlisted puts a failure into the list, since the rows can be read without that, or say why not.
func (s *Site) orUnlisted(list model.Commits, err error) model.Commits {
	if err != nil {
		_, refusal := web.Explain(s.Hub.Log, err)
		return model.UnlistedCommits(refusal.Message)
	}
	return list
}

func (a address) linkCommits(list model.Commits, shown int) *views.Commits {
	return prerender.Commits(list, shown, a.ofCommit(""), a.ofCommit)
}

func (a address) ofCommit(id string) string {
	a.commit = id
	return a.String()
}

// viewerOfCommit draws the rows of a commit under the masthead of its range.
func (s *Site) viewerOfCommit(c *web.Context, review model.StoredReview, at address) (*views.Review, error) {
	commit, err := s.Hub.Commit(c.Ctx, review, at.commit)
	if err != nil {
		return nil, err
	}
	viewer, err := s.viewerOfArchive(c, commit, at)
	if viewer == nil {
		return nil, err
	}
	viewer.Title, viewer.Repository = review.Title, review.Repository
	viewer.View.Branch = review.Views[0].Branch
	if review.Room != "" {
		viewer.Turn = new(cardOf(c.Caller, &review.Review, at))
		viewer.Turn.Summary = ""
	}
	return viewer, err
}
