package forge

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/go-github/v93/github"

	"github.com/quire-review/quire/internal/model"
)

var gitHubVerdicts = map[string]model.Verdict{
	"APPROVED": model.VerdictApproved, "CHANGES_REQUESTED": model.VerdictChangesRequested,
	"COMMENTED": model.VerdictCommented,
}

func (g *gitHubAPI) discussion(ctx context.Context) (discussion model.Discussion, err error) {
	reviews, err := g.reviews(ctx)
	if err != nil {
		return discussion, err
	}
	pending := map[int64]bool{}
	for _, review := range reviews {
		if review.GetState() == "PENDING" {
			pending[review.GetID()] = true
			continue
		}
		body := newComment(idOf("review", review.GetID()), review.GetUser().GetLogin(), review.GetBody(),
			review.GetSubmittedAt().Time)
		addReview(&discussion, body, gitHubVerdicts[review.GetState()], review.GetCommitID())
	}
	general, err := collect(g.client.Issues.ListCommentsIter(ctx, g.owner, g.repository, g.number,
		&github.IssueListCommentsOptions{ListOptions: *fullPages()}))
	if err != nil {
		return discussion, err
	}
	for _, c := range general {
		id := idOf("general", c.GetID())
		addGeneral(&discussion, newComment(id, c.GetUser().GetLogin(), c.GetBody(), c.GetCreatedAt().Time))
	}
	threads, err := g.threads(ctx, pending)
	discussion.Threads = append(discussion.Threads, threads...)
	return discussion, err
}

func (g *gitHubAPI) threads(ctx context.Context, pendingReviews map[int64]bool) ([]model.ForgeThread, error) {
	comments, err := collect(g.client.PullRequests.ListCommentsIter(ctx, g.owner, g.repository, g.number,
		&github.PullRequestListCommentsOptions{ListOptions: *fullPages()}))
	if err != nil || len(comments) == 0 {
		return nil, err
	}
	resolved, err := g.resolutions(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(comments, func(a, b *github.PullRequestComment) int { return cmp.Compare(a.GetID(), b.GetID()) })
	var threads []model.ForgeThread
	positions := map[int64]int{} // by the id of the first comment
	for _, c := range comments {
		if pendingReviews[c.GetPullRequestReviewID()] {
			continue
		}
		first := cmp.Or(c.GetInReplyTo(), c.GetID())
		if _, ok := positions[first]; !ok {
			positions[first] = len(threads)
			thread := gitHubThread(c)
			thread.Resolved = resolved[c.GetNodeID()]
			threads = append(threads, thread)
		}
		thread := &threads[positions[first]]
		comment := newComment(idOf("line", c.GetID()), c.GetUser().GetLogin(), c.GetBody(), c.GetCreatedAt().Time)
		thread.Comments = append(thread.Comments, comment)
	}
	return threads, nil
}

// gitHubThread goes by the original lines of a comment that is outdated, which has no others.
func gitHubThread(c *github.PullRequestComment) (thread model.ForgeThread) {
	thread.Path = c.GetPath()
	first, last, firstSide := c.GetOriginalStartLine(), c.GetOriginalLine(), c.GetStartSide()
	if thread.Tracked = c.Line != nil; thread.Tracked {
		first, last = c.GetStartLine(), c.GetLine()
	}
	if c.GetSubjectType() == "file" || last <= 0 {
		return thread
	}
	thread.Side = model.SideAfter
	if c.GetSide() == "LEFT" {
		thread.Side = model.SideBefore
	}
	if first <= 0 || first > last || firstSide != c.GetSide() { // Quire has no range over both sides
		first = last
	}
	thread.Line, thread.EndLine = int64(first), int64(last)
	thread.Lines = linesOf(c.GetDiffHunk(), thread.Side)
	return thread
}

const resolutionsQuery = `query($owner: String!, $repository: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repository) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        nodes { isResolved comments(first: 1) { nodes { id } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`

type threadsPage struct {
	Nodes []struct {
		IsResolved bool
		Comments   struct{ Nodes []struct{ ID string } }
	}
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// resolutions says, by the node id of its first comment, whether each thread is resolved. Only GraphQL tells, and only
// to a token. If it answers with errors alone, no thread is listed.
func (g *gitHubAPI) resolutions(ctx context.Context) (map[string]*bool, error) {
	resolved := map[string]*bool{}
	if g.token == "" {
		return resolved, nil
	}
	variables := map[string]any{"owner": g.owner, "repository": g.repository, "number": g.number}
	for range MaxItems / gitHubPageSize {
		var answer struct {
			Data struct {
				Repository struct {
					PullRequest struct{ ReviewThreads threadsPage }
				}
			}
		}
		err := g.send(ctx, g.graphQLURL, map[string]any{"query": resolutionsQuery, "variables": variables}, &answer)
		if err != nil {
			return nil, err
		}
		page := answer.Data.Repository.PullRequest.ReviewThreads
		for _, thread := range page.Nodes {
			for _, first := range thread.Comments.Nodes {
				resolved[first.ID] = &thread.IsResolved
			}
		}
		if !page.PageInfo.HasNextPage {
			return resolved, nil
		}
		variables["after"] = page.PageInfo.EndCursor
	}
	return nil, errTooMany
}
