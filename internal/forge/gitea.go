package forge

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"code.gitea.io/sdk/gitea"

	"github.com/quire-review/quire/internal/model"
)

// giteaPageSize is the most that a server gives unless it is set otherwise.
const giteaPageSize = 50

// giteaAPI also serves Forgejo.
type giteaAPI struct{ target }

// client returns one for a single context. It does not check versions, since Forgejo numbers its own differently.
func (g *giteaAPI) client(ctx context.Context) *gitea.Client {
	client, _ := gitea.NewClient(g.site.String(), // only a check of the version can fail
		gitea.SetGiteaVersion(""), gitea.SetContext(ctx), gitea.SetUserAgent("quire"),
		gitea.SetHTTPClient(httpClient(g.site, g.authorization())))
	return client
}

func (g *giteaAPI) pullRequest(ctx context.Context) (model.PullRequest, error) {
	pull, reply, err := g.client(ctx).GetPullRequest(g.owner, g.repository, int64(g.number))
	if err != nil {
		return model.PullRequest{}, giteaError(reply, err)
	}
	if pull.Base == nil || pull.Base.Repository == nil || pull.Head == nil {
		return model.PullRequest{}, errors.New("the pull request has no base or head")
	}
	isClosed := pull.State == gitea.StateClosed
	// The merge base lags behind a push. But once the request is merged, the base branch holds the whole change.
	base := cmp.Or(pull.Base.Sha, pull.MergeBase)
	if isClosed {
		base = pull.MergeBase
	}
	return model.PullRequest{
		Name: pull.Base.Repository.FullName, Title: pull.Title, Description: pull.Body,
		Author: giteaLogin(pull.Poster), State: stateOf(pull.HasMerged, isClosed, pull.Draft),
		BaseBranch: pull.Base.Ref, Base: base, HeadBranch: pull.Head.Name, Head: pull.Head.Sha,
	}, nil
}

// checks reads every status, since the client cannot page through the combined one.
func (g *giteaAPI) checks(ctx context.Context, commit string) (checks []model.Check, err error) {
	statuses, err := everyPage(func(page gitea.ListOptions) ([]*gitea.Status, *gitea.Response, error) {
		return g.client(ctx).ListStatuses(g.owner, g.repository, commit, gitea.ListStatusesOption{ListOptions: page})
	}, func(status *gitea.Status) int64 { return status.ID })
	seen := map[string]bool{}
	for _, status := range slices.Backward(statuses) {
		if !seen[status.Context] {
			seen[status.Context] = true
			state := checkState(string(status.State))
			checks = append(checks, model.Check{Name: status.Context, State: state, URL: status.TargetURL})
		}
	}
	return checks, err
}

func (g *giteaAPI) user(ctx context.Context) (string, error) {
	user, reply, err := g.client(ctx).GetMyUserInfo()
	return giteaLogin(user), giteaError(reply, err)
}

func (g *giteaAPI) reviews(ctx context.Context) ([]*gitea.PullReview, error) {
	return everyPage(func(page gitea.ListOptions) ([]*gitea.PullReview, *gitea.Response, error) {
		options := gitea.ListPullReviewsOptions{ListOptions: page}
		return g.client(ctx).ListPullReviews(g.owner, g.repository, int64(g.number), options)
	}, func(review *gitea.PullReview) int64 { return review.ID })
}

func (g *giteaAPI) commentsOf(ctx context.Context, review *gitea.PullReview) ([]*gitea.PullReviewComment, error) {
	if review.CodeCommentsCount == 0 {
		return nil, nil
	}
	comments, reply, err := g.client(ctx).ListPullReviewComments(g.owner, g.repository, int64(g.number), review.ID)
	return comments, giteaError(reply, err)
}

// clearPending is needed because Gitea adds a review's comments, one by one, to the user's pending review, and then
// submits all of that.
func (g *giteaAPI) clearPending(ctx context.Context, user string) error {
	reviews, err := g.reviews(ctx)
	if err != nil {
		return err
	}
	for _, review := range reviews {
		if review.State != gitea.ReviewStatePending || giteaLogin(review.Reviewer) != user {
			continue
		}
		comments, err := g.commentsOf(ctx, review)
		if err != nil {
			return err
		}
		isUsers := func(c *gitea.PullReviewComment) bool { return !marksAtEnd().MatchString(c.Body) }
		if slices.ContainsFunc(comments, isUsers) || review.Body != "" && !marksAtEnd().MatchString(review.Body) {
			return g.errPending()
		}
		reply, err := g.client(ctx).DeletePullReview(g.owner, g.repository, int64(g.number), review.ID)
		if err != nil {
			return giteaError(reply, err)
		}
	}
	return nil
}

var giteaEvents = map[model.Verdict]gitea.ReviewStateType{
	model.VerdictApproved: gitea.ReviewStateApproved, model.VerdictChangesRequested: gitea.ReviewStateRequestChanges,
	model.VerdictCommented: gitea.ReviewStateComment,
}

func (g *giteaAPI) post(ctx context.Context, review model.PostedReview) error {
	options := gitea.CreatePullReviewOptions{
		CommitID: review.Commit, State: giteaEvents[review.Verdict], Body: withMarks(review.Body, review.Marks),
	}
	for _, comment := range review.Comments {
		draft := gitea.CreatePullReviewComment{Path: comment.Path, Body: withMarks(comment.Body, comment.Marks)}
		if comment.Side == model.SideBefore {
			draft.OldLineNum = comment.EndLine
		} else {
			draft.NewLineNum = comment.EndLine
		}
		options.Comments = append(options.Comments, draft)
	}
	_, reply, err := g.client(ctx).CreatePullReview(g.owner, g.repository, int64(g.number), options)
	return giteaError(reply, err)
}

func (g *giteaAPI) reply(context.Context, model.PostedComment) error { return errors.ErrUnsupported }

// everyPage returns a list in the order of its ids. A server may shorten pages, leave out of them what the user may not
// see, or give the whole list each time, so only its count of all items tells where the list ends.
func everyPage[T any](
	read func(gitea.ListOptions) ([]T, *gitea.Response, error), id func(T) int64,
) (items []T, err error) {
	seen := map[int64]bool{}
	for page, more := 1, true; more; page++ {
		listed, reply, err := read(gitea.ListOptions{Page: page, PageSize: giteaPageSize})
		if err != nil {
			return nil, giteaError(reply, err)
		}
		before := len(items)
		for _, item := range listed {
			if !seen[id(item)] {
				seen[id(item)] = true
				items = append(items, item)
			}
		}
		total, err := strconv.Atoi(reply.Header.Get("X-Total-Count"))
		if max(total, len(items)) > MaxItems {
			return nil, errTooMany
		}
		hasAll := err == nil && len(items) >= total
		more = !hasAll && (len(items) > before || page*giteaPageSize < total)
	}
	slices.SortFunc(items, func(a, b T) int { return cmp.Compare(id(a), id(b)) })
	return items, nil
}

func giteaLogin(user *gitea.User) string {
	if user == nil {
		return loginOr("")
	}
	return loginOr(user.UserName)
}

func giteaError(reply *gitea.Response, err error) error {
	if err != nil && reply != nil && reply.StatusCode >= http.StatusMultipleChoices {
		return &statusError{status: reply.StatusCode, message: err.Error()}
	}
	return err
}
