// Package forge reads pull requests from GitHub, Gitea and Forgejo, and posts reviews to them. A token stays in this
// package, and goes only to the origin that it is for. Errors are refusals of the model, which may be shown.
package forge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

const (
	// MaxItems bounds each list that is read of a pull request: its comments, its reviews and its checks.
	MaxItems = 10_000
	// maxDescriptionBytes is above what GitHub allows.
	maxDescriptionBytes = 256 << 10
)

// api is what differs between forges.
type api interface {
	// pullRequest leaves out the forge and the address. Its name is the present one of the repository.
	pullRequest(ctx context.Context) (model.PullRequest, error)
	checks(ctx context.Context, commit string) ([]model.Check, error)
	discussion(ctx context.Context) (model.Discussion, error)
	user(ctx context.Context) (string, error)
	// clearPending makes sure that the user has no unfinished review, which the next would publish or be refused for.
	clearPending(ctx context.Context, user string) error
	post(ctx context.Context, review model.PostedReview) error
	reply(ctx context.Context, reply model.PostedComment) error
}

// Client is for one pull request. It is safe for concurrent use.
type Client struct {
	target
	api api
}

// Open reads the pull request that a number or an address names.
func Open(ctx context.Context, request Request) (*Client, model.PullRequest, error) {
	found, err := resolve(ctx, request)
	if err != nil {
		return nil, model.PullRequest{}, err
	}
	c := &Client{target: found}
	if err := c.connect(); err != nil {
		return nil, model.PullRequest{}, err
	}
	pull, err := c.api.pullRequest(ctx)
	if err != nil {
		return nil, pull, c.explain(err)
	}
	// A repository that was renamed answers by redirects, which neither a post nor git may follow.
	if c.owner, c.repository, err = splitName(pull.Name); err != nil {
		return nil, pull, err
	}
	if err := c.connect(); err != nil {
		return nil, pull, err
	}
	pull, err = c.complete(pull)
	return c, pull, err
}

func (c *Client) connect() (err error) {
	if c.kind == gitHub {
		c.api, err = newGitHub(c.target)
	} else {
		c.api = &giteaAPI{c.target}
	}
	return err
}

// PullRequest reads the pull request as it is now.
func (c *Client) PullRequest(ctx context.Context) (model.PullRequest, error) {
	pull, err := c.api.pullRequest(ctx)
	if err != nil {
		return pull, c.explain(err)
	}
	return c.complete(pull)
}

func (c *Client) complete(pull model.PullRequest) (model.PullRequest, error) {
	pull.Forge, pull.Name, pull.URL = string(c.kind), c.name(), c.url()
	for _, name := range []*string{&pull.Title, &pull.Author, &pull.BaseBranch, &pull.HeadBranch} {
		*name = model.FitName(*name)
	}
	pull.Description = fitText(pull.Description, maxDescriptionBytes)
	if !model.IsCommitID(pull.Base) || !model.IsCommitID(pull.Head) {
		return pull, refused("%s does not name the commits of %s; its branches may be gone", c.kind, c.name())
	}
	return pull, nil
}

// Checks returns the latest run of each check on a commit.
func (c *Client) Checks(ctx context.Context, commit string) ([]model.Check, error) {
	checks, err := c.api.checks(ctx, commit)
	for i, check := range checks {
		checks[i].Name = model.FitName(check.Name)
		if strings.HasPrefix(check.URL, "/") { // as Gitea's own runs are
			checks[i].URL = origin(c.site) + check.URL
		} else if !strings.HasPrefix(check.URL, "https://") && !strings.HasPrefix(check.URL, "http://") {
			checks[i].URL = ""
		}
	}
	return checks, c.explain(err)
}

// Discussion returns all that has been said, without anyone's unfinished review. Its threads are oldest first.
func (c *Client) Discussion(ctx context.Context) (model.Discussion, error) {
	discussion, err := c.api.discussion(ctx)
	slices.SortStableFunc(discussion.Threads, func(a, b model.ForgeThread) int {
		return a.Comments[0].CreatedAt.Compare(b.Comments[0].CreatedAt)
	})
	return discussion, c.explain(err)
}

// Abilities says what the forge takes.
func (c *Client) Abilities() model.ForgeAbilities {
	isGitHub := c.kind == gitHub
	return model.ForgeAbilities{Ranges: isGitHub, Suggestions: isGitHub, Replies: isGitHub}
}

// CheckToken refuses if there is no token to post with.
func (c *Client) CheckToken() error {
	if c.token == "" {
		return model.Errorf(model.CodeNoForge, "a review needs a token for %s: %s, and run quire pr again",
			c.site.Host, c.advice)
	}
	return nil
}

// User returns the login of the token's owner.
func (c *Client) User(ctx context.Context) (string, error) {
	if err := c.CheckToken(); err != nil {
		return "", err
	}
	login, err := c.api.user(ctx)
	return model.FitName(login), c.explain(err)
}

// ClearPending refuses if the user has begun a review on the forge's own pages. It removes what a failed Post left.
func (c *Client) ClearPending(ctx context.Context, user string) error {
	return c.explain(c.api.clearPending(ctx, user))
}

// Post submits a review with its comments. Others see all of it or nothing.
func (c *Client) Post(ctx context.Context, review model.PostedReview) error {
	return c.explain(c.api.post(ctx, review))
}

// Reply adds a comment to a thread, on a forge that takes replies.
func (c *Client) Reply(ctx context.Context, reply model.PostedComment) error {
	return c.explain(c.api.reply(ctx, reply))
}

func (t target) errPending() error {
	return refused("you have an unfinished review at %s; submit or discard it there, and try again", t.url())
}

var errTooMany = model.Errorf(model.CodeTooLarge,
	"Quire reads at most %d comments, reviews or checks of a pull request", MaxItems)

// stateOf returns the state of a pull request.
func stateOf(merged, closed, draft bool) string {
	switch {
	case merged:
		return model.PullMerged
	case closed:
		return model.PullClosed
	case draft:
		return model.PullDraft
	}
	return model.PullOpen
}

// checkState knows the words of both forges. One that it does not know is not taken for a pass.
func checkState(word string) string {
	switch word {
	case "success":
		return model.CheckPassed
	case "", "pending":
		return model.CheckPending
	case "skipped", "neutral":
		return model.CheckSkipped
	}
	return model.CheckFailed
}

// loginOr names a user whose account is gone as the forges do.
func loginOr(login string) string { return cmp.Or(model.FitName(login), "ghost") }

// idOf keeps apart the numbers of different kinds of comment.
func idOf(kind string, number int64) string { return fmt.Sprintf("%s-%d", kind, number) }
