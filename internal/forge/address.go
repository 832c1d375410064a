package forge

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/quire-review/quire/internal/git"
)

// Request names a pull request.
type Request struct {
	// Name is its address, or its number in the repository that the clone at Dir is of.
	Name, Dir string
	Getenv    func(name string) string
}

// ErrName is returned for a name that is neither a number nor the address of a pull request.
var ErrName = errors.New("name a pull request by its number, or by an address such as " +
	"https://github.com/OWNER/REPOSITORY/pull/12")

type kind string

const (
	gitHub    kind = "GitHub"
	giteaKind kind = "Gitea"
)

// An address is where a pull request is.
type address struct {
	// site is the root of the forge's pages.
	site              *url.URL
	owner, repository string
	number            int
	// overSSH says that the scheme and port of site are a guess.
	overSSH bool
}

// A target is an address with its forge and token.
type target struct {
	address
	kind  kind
	token string
	// advice says how to give a token.
	advice string
}

func (t target) name() string { return fmt.Sprintf("%s/%s#%d", t.owner, t.repository, t.number) }

func (t target) url() string {
	word := "pulls"
	if t.kind == gitHub {
		word = "pull"
	}
	return t.site.JoinPath(t.owner, t.repository, word, strconv.Itoa(t.number)).String()
}

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

func resolve(ctx context.Context, request Request) (target, error) {
	at, err := locate(ctx, request)
	if err != nil {
		return target{}, err
	}
	return identify(ctx, at, request.Getenv)
}

func locate(ctx context.Context, request Request) (address, error) {
	number, ok := parseNumber(strings.TrimPrefix(request.Name, "#"))
	if !ok {
		return parsePullURL(request.Name)
	}
	remotes, err := git.Remotes(ctx, request.Dir)
	if err != nil {
		return address{}, fmt.Errorf("%w; run quire pr in a clone, or give the pull request's address", err)
	}
	// The pull requests of a fork are those of its upstream.
	rank := func(remote git.Remote) int { return slices.Index([]string{"origin", "upstream"}, remote.Name) }
	slices.SortStableFunc(remotes, func(a, b git.Remote) int { return rank(b) - rank(a) })
	for _, remote := range remotes {
		if at, ok := parseRemote(remote.URL); ok {
			at.number = number
			return at, nil
		}
	}
	return address{}, errors.New("this repository has no remote on a forge; give the pull request's address")
}

func parseNumber(text string) (int, bool) {
	number, err := strconv.ParseUint(text, 10, 31)
	return int(number), err == nil && number > 0
}

// pullPath also matches the tabs of a pull request, such as …/files.
var pullPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*?/[^/]+/[^/]+)/pulls?/(\d+)(?:[/.].*)?$`)
})

func parsePullURL(text string) (address, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return address{}, ErrName
	}
	parts := pullPath().FindStringSubmatch(u.Path)
	if parts == nil && strings.Contains(u.Path, "/merge_requests/") {
		return address{}, errUnknownForge(u.Host)
	}
	if parts == nil {
		return address{}, ErrName
	}
	at, isRepository := repositoryAt(u.Scheme, u.Host, parts[1])
	number, isNumber := parseNumber(parts[2])
	if !isRepository || !isNumber {
		return address{}, ErrName
	}
	at.number = number
	return at, nil
}

// scpForm is git's short form of an address for ssh. A host of one letter is a drive of Windows.
var scpForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[^@/]+@)?([^:/]{2,}):(.*)$`)
})

// parseRemote drops any name and password in the address.
func parseRemote(remote string) (at address, ok bool) {
	if parts := scpForm().FindStringSubmatch(remote); parts != nil && !strings.Contains(remote, "://") {
		remote = "ssh://" + parts[1] + "/" + strings.TrimPrefix(parts[2], "/")
	}
	u, err := url.Parse(remote)
	if err != nil {
		return at, false
	}
	path := strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), ".git")
	if u.Scheme == "http" || u.Scheme == "https" {
		return repositoryAt(u.Scheme, u.Host, path)
	}
	at, ok = repositoryAt("https", strings.TrimSuffix(u.Host, ":"+u.Port()), path)
	at.overSSH = true
	return at, ok
}

// repositoryAt takes a path that ends in an owner and a repository.
func repositoryAt(scheme, host, path string) (at address, ok bool) {
	segments := strings.Split(path, "/")
	root := len(segments) - 2
	if host == "" || root < 1 {
		return at, false
	}
	var err error
	at.owner, at.repository, err = splitName(strings.Join(segments[root:], "/"))
	at.site = siteAt(scheme, host, strings.Join(segments[:root], "/"))
	return at, err == nil
}

// siteAt gives each site one spelling.
func siteAt(scheme, host, path string) *url.URL {
	usualPort := ":443"
	if scheme == "http" {
		usualPort = ":80"
	}
	host = strings.TrimSuffix(strings.ToLower(host), usualPort)
	return &url.URL{Scheme: scheme, Host: host, Path: strings.TrimSuffix(path, "/")}
}

var fullName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w[\w.-]*)/(\.*[\w-][\w.-]*)$`)
})

func splitName(name string) (owner, repository string, err error) {
	parts := fullName().FindStringSubmatch(name)
	if parts == nil {
		return "", "", refused("%q is not the name of a repository", name)
	}
	return parts[1], parts[2], nil
}
