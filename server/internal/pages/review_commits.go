package pages

import (
	"cmp"

	"github.com/quire-review/quire/internal/model"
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
	list, err := s.Hub.Commits(c.Ctx, review)
	if err != nil { // the rows can be read without it, or say why not
		_, refusal := web.Explain(s.Hub.Log, err)
		list = model.UnlistedCommits(refusal.Message)
	}
	shown := -1
	if named := cmp.Or(own, c.QueryParam("commit")); named != "" {
		if shown, err = list.Find(named); err != nil {
			return nil, err
		}
	}
	var viewer *views.Review
	if shown < 0 || list.IsWhole() {
		viewer, err = s.viewerOfArchive(c, review, at)
	} else {
		at.commit = list.Commits[shown].ID
		viewer, err = s.viewerOfCommit(c, review, at)
	}
	if viewer != nil {
		viewer.Commits = prerender.Commits(list, shown, at.ofCommit(""), at.ofCommit)
	}
	return viewer, err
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
