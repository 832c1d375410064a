package forgetest

import (
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"testing"

	"code.gitea.io/sdk/gitea"

	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/servicetest"
)

// Gitea is a server with the users Author and Reviewer.
type Gitea struct {
	*servicetest.Gitea
	// Tokens has one for each user that may do all that they may.
	Tokens map[string]string
}

// StartGitea starts a server, which the caller closes.
func StartGitea() (*Gitea, error) {
	server, err := servicetest.StartGitea()
	if err != nil {
		return nil, err
	}
	g := &Gitea{Gitea: server, Tokens: map[string]string{}}
	for _, user := range []string{Author, Reviewer} {
		if err := g.addUser(user); err != nil {
			g.Close()
			return nil, err
		}
	}
	return g, nil
}

func (g *Gitea) addUser(name string) error {
	_, _, err := g.As(g.Admin).AdminCreateUser(gitea.CreateUserOption{
		Username: name, Email: name + "@example.com", Password: g.Password, MustChangePassword: new(false),
	})
	if err == nil {
		g.Tokens[name], err = g.NewToken(name, gitea.AccessTokenScopeAll)
	}
	return err
}

// As returns a user's client. All users have the same password.
func (g *Gitea) As(user string) *gitea.Client {
	client, _ := gitea.NewClient(g.URL, gitea.SetGiteaVersion(""), gitea.SetBasicAuth(user, g.Password))
	return client
}

// NewToken makes a token for a user.
func (g *Gitea) NewToken(user string, scopes ...gitea.AccessTokenScope) (string, error) {
	token, _, err := g.As(user).CreateAccessToken(gitea.CreateAccessTokenOption{Name: rand.Text(), Scopes: scopes})
	if err != nil {
		return "", err
	}
	return token.Token, nil
}

// NewRepository makes an empty repository of Author's, which Reviewer may write to. It returns the address to push to.
func (g *Gitea) NewRepository(name string, private bool) (remote string, err error) {
	author := g.As(Author)
	if _, _, err := author.CreateRepo(gitea.CreateRepoOption{Name: name, Private: private}); err != nil {
		return "", err
	}
	_, err = author.AddCollaborator(Author, name, Reviewer, gitea.AddCollaboratorOption{
		Permission: new(gitea.AccessModeWrite),
	})
	return strings.Replace(g.URL, "//", "//"+Author+":"+g.Password+"@", 1) + "/" + Author + "/" + name + ".git", err
}

var (
	started     *Gitea
	sharedGitea = sync.OnceValues(func() (g *Gitea, err error) {
		started, err = StartGitea()
		return started, err
	})
)

// StopGitea ends the server that the tests of a package share. Their TestMain calls it.
func StopGitea() {
	if started != nil {
		started.Close()
	}
}

// GiteaPull is pull request 1 of a repository of its own.
type GiteaPull struct {
	*Gitea
	Repository string
}

// OpenOnGitea pushes the branches main and feature, and opens a pull request. The repository gets the remote origin.
func OpenOnGitea(t testing.TB, repo *gittest.Repo, private bool, title, description string) GiteaPull {
	t.Helper()
	g, err := sharedGitea()
	if errors.Is(err, servicetest.ErrNoGitea) {
		missing(t, err)
	}
	must(t, err)
	pull := GiteaPull{Gitea: g, Repository: "shop-" + strings.ToLower(rand.Text()[:8])}
	remote, err := g.NewRepository(pull.Repository, private)
	must(t, err)
	repo.Git("remote", "add", "origin", remote)
	repo.Git("push", "--quiet", "origin", "main", "feature")
	must(t, g.OpenPull(pull.Repository, title, description))
	return pull
}

// OpenPull asks to merge feature into main, once the server has taken in their push.
func (g *Gitea) OpenPull(repository, title, description string) error {
	options := gitea.CreatePullRequestOption{Base: "main", Head: "feature", Title: title, Body: description}
	return Eventually(func() error {
		_, _, err := g.As(Author).CreatePullRequest(Author, repository, options)
		return err
	})
}
