package pulls_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"code.gitea.io/sdk/gitea"

	"github.com/quire-review/quire/internal/testkit/forgetest"
)

const (
	author   = forgetest.Author
	reviewer = forgetest.Reviewer
)

// A giteaUser is the reviewer of a pull request, who reaches Gitea through a proxy.
type giteaUser struct {
	*user
	forgetest.GiteaPull
	url string
	// onPost, if set, gets the next review that is posted in Gitea's place.
	onPost  atomic.Pointer[func(w http.ResponseWriter, r *http.Request, gitea http.Handler)]
	fetches atomic.Int64
}

func newGiteaUser(t *testing.T, private bool) *giteaUser {
	u := &giteaUser{user: newUser(t)}
	u.GiteaPull = forgetest.OpenOnGitea(
		t,
		u.Repo,
		private,
		"Round the totals",
		"Totals were **off**. <script>x</script>",
	)
	server, err := url.Parse(u.URL)
	u.Must(err)
	forward := httputil.NewSingleHostReverseProxy(server)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/info/refs") {
			u.fetches.Add(1)
		}
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/reviews") {
			if handle := u.onPost.Swap(nil); handle != nil {
				(*handle)(w, r, forward)
				return
			}
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	u.url = proxy.URL + "/author/" + u.Repository + "/pulls/1"
	u.variables["GITEA_URL"], u.variables["GITEA_TOKEN"] = proxy.URL, u.Tokens[reviewer]
	return u
}

// review writes on Gitea itself.
func (u *giteaUser) review(
	login string, state gitea.ReviewStateType, body string, comments ...gitea.CreatePullReviewComment,
) *gitea.PullReview {
	u.t.Helper()
	options := gitea.CreatePullReviewOptions{State: state, Body: body, Comments: comments}
	review, _, err := u.As(login).CreatePullReview(author, u.Repository, 1, options)
	u.Must(err)
	return review
}

func onLine(line int64, body string) gitea.CreatePullReviewComment {
	return gitea.CreatePullReviewComment{Path: "prices.txt", NewLineNum: line, Body: body}
}

// push commits prices.txt anew, and waits until the pull request has that.
func (u *giteaUser) push(changed map[int]string) {
	u.Write("prices.txt", prices(changed))
	head := u.Commit("Go on")
	u.Git("push", "--quiet", "origin", "feature")
	u.Must(forgetest.Eventually(func() error {
		if listed := u.Git("ls-remote", "origin", "refs/pull/1/head"); !strings.HasPrefix(listed, head) {
			return fmt.Errorf("the pull request is still at %s", listed)
		}
		return nil
	}))
}

var marks = regexp.MustCompile(`\s*<!-- quire [0-9a-f ]+ -->$`)

// expectOnGitea compares the reviewer's reviews and their comments.
func (u *giteaUser) expectOnGitea(want ...string) {
	u.t.Helper()
	client := u.As(reviewer)
	reviews, _, err := client.ListPullReviews(author, u.Repository, 1, gitea.ListPullReviewsOptions{})
	u.Must(err)
	var got []string
	for _, review := range reviews {
		if review.Reviewer.UserName != reviewer {
			continue
		}
		got = append(got, fmt.Sprintf("%s: %s", review.State, marks.ReplaceAllString(review.Body, "")))
		comments, _, err := client.ListPullReviewComments(author, u.Repository, 1, review.ID)
		u.Must(err)
		for _, c := range comments {
			got = append(got, fmt.Sprintf("-%d +%d: %s", c.OldLineNum, c.LineNum, marks.ReplaceAllString(c.Body, "")))
		}
	}
	sameSet(u.t, got, want)
}
