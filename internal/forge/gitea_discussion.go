package forge

import (
	"cmp"
	"context"
	"slices"

	"code.gitea.io/sdk/gitea"
	"golang.org/x/sync/errgroup"

	"github.com/quire-review/quire/internal/model"
)

// reviewsAtOnce bounds the requests for comments, of which each review takes one.
const reviewsAtOnce = 4

var giteaVerdicts = map[gitea.ReviewStateType]model.Verdict{
	gitea.ReviewStateApproved: model.VerdictApproved, gitea.ReviewStateRequestChanges: model.VerdictChangesRequested,
	gitea.ReviewStateComment: model.VerdictCommented,
}

func (g *giteaAPI) discussion(ctx context.Context) (discussion model.Discussion, err error) {
	reviews, err := g.reviews(ctx)
	if err != nil {
		return discussion, err
	}
	// The others are pending, or only requests for a review.
	reviews = slices.DeleteFunc(reviews, func(r *gitea.PullReview) bool { return giteaVerdicts[r.State] == "" })
	for _, review := range reviews {
		verdict := giteaVerdicts[review.State]
		if review.Dismissed {
			verdict = ""
		}
		body := newComment(idOf("review", review.ID), giteaLogin(review.Reviewer), review.Body, review.Submitted)
		addReview(&discussion, body, verdict, review.CommitID)
	}
	general, err := everyPage(func(page gitea.ListOptions) ([]*gitea.Comment, *gitea.Response, error) {
		options := gitea.ListIssueCommentOptions{ListOptions: page}
		return g.client(ctx).ListIssueComments(g.owner, g.repository, int64(g.number), options)
	}, func(comment *gitea.Comment) int64 { return comment.ID })
	if err != nil {
		return discussion, err
	}
	for _, c := range general {
		author := cmp.Or(c.OriginalAuthor, giteaLogin(c.Poster)) // a migrated comment has the first
		addGeneral(&discussion, newComment(idOf("general", c.ID), author, c.Body, c.Created))
	}
	comments, err := g.lineComments(ctx, reviews)
	discussion.Threads = append(discussion.Threads, giteaThreads(comments)...)
	return discussion, err
}

// lineComments returns the comments of some reviews, oldest first.
func (g *giteaAPI) lineComments(ctx context.Context, reviews []*gitea.PullReview) ([]*gitea.PullReviewComment, error) {
	count := 0
	for _, review := range reviews {
		count += review.CodeCommentsCount
	}
	if count > MaxItems {
		return nil, errTooMany
	}
	byReview := make([][]*gitea.PullReviewComment, len(reviews))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(reviewsAtOnce)
	for i, review := range reviews {
		group.Go(func() (err error) {
			byReview[i], err = g.commentsOf(ctx, review)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	comments := slices.Concat(byReview...)
	slices.SortFunc(comments, func(a, b *gitea.PullReviewComment) int { return cmp.Compare(a.ID, b.ID) })
	return comments, nil
}

// giteaThreads groups comments by their line, as Gitea's pages do. A line's number is as it was when the comment was
// written, so its text must agree too.
func giteaThreads(comments []*gitea.PullReviewComment) (threads []model.ForgeThread) {
	type spot struct {
		model.Location
		text string
	}
	positions := map[spot]int{}
	for _, c := range comments {
		thread := giteaThread(c)
		at := spot{Location: thread.Location}
		if len(thread.Lines) > 0 {
			at.text = thread.Lines[len(thread.Lines)-1].Text
		}
		if _, ok := positions[at]; !ok {
			positions[at] = len(threads)
			threads = append(threads, thread)
		}
		comment := newComment(idOf("line", c.ID), giteaLogin(c.Reviewer), c.Body, c.Created)
		threads[positions[at]].Comments = append(threads[positions[at]].Comments, comment)
	}
	return threads
}

func giteaThread(c *gitea.PullReviewComment) (thread model.ForgeThread) {
	thread.Path, thread.Resolved = c.Path, new(c.Resolver != nil)
	switch {
	case c.LineNum > 0:
		thread.Side, thread.Line = model.SideAfter, int64(c.LineNum)
	case c.OldLineNum > 0:
		thread.Side, thread.Line = model.SideBefore, int64(c.OldLineNum)
	default:
		return thread
	}
	thread.EndLine, thread.Lines = thread.Line, linesOf(c.DiffHunk, thread.Side)
	return thread
}
