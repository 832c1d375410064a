package forge

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/quire-review/quire/internal/model"
)

const gitHubPageSize = 100

type gitHubAPI struct {
	target
	client     *github.Client
	graphQLURL string
}

func newGitHub(t target) (*gitHubAPI, error) {
	site, rest, graphQL := t.site, "/api/v3/", "/api/graphql"
	if isGitHubCloud(site.Host) {
		site, rest, graphQL = siteAt("https", "api."+site.Host, ""), "/", "/graphql"
	}
	client, err := github.NewClient(github.WithHTTPClient(httpClient(site, t.authorization())),
		github.WithURLs(new(origin(site)+rest), nil), github.WithUserAgent("quire"))
	return &gitHubAPI{target: t, client: client, graphQLURL: origin(site) + graphQL}, err
}

func (g *gitHubAPI) pullRequest(ctx context.Context) (model.PullRequest, error) {
	pull, _, err := g.client.PullRequests.Get(ctx, g.owner, g.repository, g.number)
	return model.PullRequest{
		Name: pull.GetBase().GetRepo().GetFullName(), Title: pull.GetTitle(), Description: pull.GetBody(),
		Author:     loginOr(pull.GetUser().GetLogin()),
		State:      stateOf(pull.GetMerged(), pull.GetState() == "closed", pull.GetDraft()),
		BaseBranch: pull.GetBase().GetRef(), Base: pull.GetBase().GetSHA(),
		HeadBranch: pull.GetHead().GetRef(), Head: pull.GetHead().GetSHA(),
	}, gitHubError(err)
}

// checks joins GitHub's two kinds: check runs, and the older statuses.
func (g *gitHubAPI) checks(ctx context.Context, commit string) (checks []model.Check, err error) {
	runs, err := collect(g.client.Checks.ListCheckRunsForRefIter(ctx, g.owner, g.repository, commit,
		&github.ListCheckRunsOptions{ListOptions: *fullPages()}))
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		state := checkState(run.GetConclusion())
		checks = append(checks, model.Check{Name: run.GetName(), State: state, URL: run.GetHTMLURL()})
	}
	combined := g.client.Repositories.ListCombinedStatusIter(ctx, g.owner, g.repository, commit, fullPages())
	statuses, err := collect(combined)
	for _, status := range statuses {
		state := checkState(status.GetState())
		checks = append(checks, model.Check{Name: status.GetContext(), State: state, URL: status.GetTargetURL()})
	}
	return checks, err
}

func (g *gitHubAPI) user(ctx context.Context) (string, error) {
	user, _, err := g.client.Users.Get(ctx, "")
	return user.GetLogin(), gitHubError(err)
}

func (g *gitHubAPI) reviews(ctx context.Context) ([]*github.PullRequestReview, error) {
	return collect(g.client.PullRequests.ListReviewsIter(ctx, g.owner, g.repository, g.number, fullPages()))
}

// clearPending has nothing to remove, since GitHub takes a review whole or not at all.
func (g *gitHubAPI) clearPending(ctx context.Context, user string) error {
	reviews, err := g.reviews(ctx)
	for _, review := range reviews {
		if review.GetState() == "PENDING" && review.GetUser().GetLogin() == user {
			return g.errPending()
		}
	}
	return err
}

var (
	gitHubEvents = map[model.Verdict]string{
		model.VerdictApproved: "APPROVE", model.VerdictChangesRequested: "REQUEST_CHANGES",
		model.VerdictCommented: "COMMENT",
	}
	gitHubSides = map[string]string{model.SideBefore: "LEFT", model.SideAfter: "RIGHT"}
	// aboutLines matches the ways in which GitHub says that its own diff lacks the place of a comment.
	aboutLines = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(line|path|position|diff|hunk)\b`)
	})
)

func (g *gitHubAPI) post(ctx context.Context, review model.PostedReview) error {
	request := &github.PullRequestReviewRequest{
		CommitID: &review.Commit, Event: new(gitHubEvents[review.Verdict]),
		Body: new(withMarks(review.Body, review.Marks)),
	}
	for _, comment := range review.Comments {
		draft := &github.DraftReviewComment{
			Path: &comment.Path, Side: new(gitHubSides[comment.Side]), Line: new(int(comment.EndLine)),
			Body: new(withMarks(comment.Body, comment.Marks)),
		}
		if comment.Line < comment.EndLine {
			draft.StartSide, draft.StartLine = draft.Side, new(int(comment.Line))
		}
		request.Comments = append(request.Comments, draft)
	}
	_, _, err := g.client.PullRequests.CreateReview(ctx, g.owner, g.repository, g.number, request)
	err = gitHubError(err)
	reply, ok := errors.AsType[*statusError](err)
	if ok && reply.status == http.StatusUnprocessableEntity && aboutLines().MatchString(reply.message) {
		return model.Errorf(model.CodeLinesRefused, "%s refused: %s", g.site.Host, g.quote(reply.message))
	}
	return err
}

// reply uses the route for replies, for which the client has no method.
func (g *gitHubAPI) reply(ctx context.Context, reply model.PostedComment) error {
	first, err := strconv.ParseInt(strings.TrimPrefix(reply.ReplyTo, "line-"), 10, 64)
	if err != nil {
		return err
	}
	path := fmt.Sprintf("repos/%s/%s/pulls/%d/comments/%d/replies", g.owner, g.repository, g.number, first)
	return g.send(ctx, path, map[string]string{"body": withMarks(reply.Body, reply.Marks)}, nil)
}

func (g *gitHubAPI) send(ctx context.Context, path string, body, answer any) error {
	request, err := g.client.NewRequest(ctx, http.MethodPost, path, body)
	if err == nil {
		_, err = g.client.Do(request, answer)
	}
	return gitHubError(err)
}

func fullPages() *github.ListOptions { return &github.ListOptions{PerPage: gitHubPageSize} }

// collect reads every page of a list.
func collect[T any](list iter.Seq2[T, error]) (items []T, err error) {
	for item, err := range list {
		if err != nil {
			return nil, gitHubError(err)
		}
		if len(items) == MaxItems {
			return nil, errTooMany
		}
		items = append(items, item)
	}
	return items, nil
}

func gitHubError(err error) error {
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return &statusError{status: http.StatusTooManyRequests, retryAt: limit.Rate.Reset.Time}
	}
	if limit, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		wait := max(limit.GetRetryAfter(), time.Minute)
		return &statusError{status: http.StatusTooManyRequests, retryAt: time.Now().Add(wait)}
	}
	reply, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return err
	}
	said := []string{reply.Message}
	for _, detail := range reply.Errors {
		said = append(said, strings.TrimSpace(detail.Field+" "+detail.Message))
	}
	return &statusError{status: reply.Response.StatusCode, message: strings.Join(said, "; ")}
}
