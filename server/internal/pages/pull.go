package pages

import (
	"net/http"
	"slices"

	"github.com/quire-review/quire/internal/comments/markdown"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/views"
)

// pullStatus ends the path of the state of a pull request.
const pullStatus = "/pull"

// The page lists at most so many checks and reviews.
const (
	listedChecks  = 100
	listedReviews = 20
)

// addPull shows what is stored of a review's pull request, and so never waits for the forge.
func (s *Site) addPull(c *web.Context, review model.StoredReview, viewer *views.Review) error {
	pull, err := s.Hub.PullOf(c.Ctx, review)
	if pull == nil {
		return err
	}
	viewer.Pull = pullOf(pull, review)
	viewer.View.Branch = pull.HeadBranch + " → " + pull.BaseBranch
	viewer.Title, viewer.Author = pull.Title, pull.Author
	if viewer.View.Name == archive.Since || c.QueryParam("commit") != "" {
		viewer.Pull.OpensDescription = false
	}
	return nil
}

// pullFragment is for a page that was drawn before the forge had answered.
func (s *Site) pullFragment(c *web.Context, review model.StoredReview) error {
	pull, err := s.Hub.AwaitPull(c.Ctx, review)
	if err != nil {
		return err
	}
	if pull == nil {
		return model.NotFound("pull request")
	}
	return render(c, http.StatusOK, views.PullStatus(pullOf(pull, review)))
}

func (s *Site) submitRefresh(c *web.Context, review model.StoredReview) error {
	if _, err := s.Hub.ReadPull(c.Ctx, review); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, model.ReviewPath(review.ID))
}

// pullOf is for the page of a review, which is the revision or derived from it.
func pullOf(pull *hub.Pull, review model.StoredReview) *views.Pull {
	shown := &views.Pull{Forge: pull.Forge, Name: pull.Name, URL: pull.URL, State: pull.State, ReadAt: pull.ReadAt}
	shown.Description, shown.OpensDescription = markdown.Comment(pull.Description, nil), review.ID == pull.Revision.ID
	if pull.IsReachable() {
		shown.Await = model.ReviewPath(review.ID) + pullStatus
		shown.Refresh = shown.Await
	} else {
		shown.Warnings = []string{"To update this or to submit a review, run: quire pr " + pull.URL}
	}
	if pull.Moved && pull.IsReachable() {
		shown.Warnings = []string{"The pull request has changed since this revision. Run quire pr again to see it."}
	}
	shown.Warnings = append(shown.Warnings, pull.Problems...)
	for _, review := range pull.Reviews[:min(len(pull.Reviews), listedReviews)] {
		shown.Reviews = append(shown.Reviews, views.Verdict{
			Kind: string(review.Verdict), Words: review.Verdict.Words(), Guest: review.Author,
			Stale: review.Commit != pull.Head,
		})
	}
	addChecks(shown, pull.Checks)
	return shown
}

func addChecks(shown *views.Pull, checks []model.Check) {
	if len(checks) == 0 {
		return
	}
	shown.Tally = map[string]int{}
	for _, check := range checks {
		shown.Tally[check.State]++
		shown.Checks = append(shown.Checks, views.Check(check))
	}
	slices.SortStableFunc(shown.Checks, func(a, b views.Check) int {
		return slices.Index(views.CheckStates, a.State) - slices.Index(views.CheckStates, b.State)
	})
	shown.Worst = shown.Checks[0].State
	shown.MoreChecks = max(len(checks)-listedChecks, 0)
	shown.Checks = shown.Checks[:len(checks)-shown.MoreChecks]
}
