package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ghPatience leaves time to unlock a keyring.
const ghPatience = 30 * time.Second

// identify finds out which forge is at an address. It gives a token only to a host that the user has named for it,
// since anyone can send them the address of a pull request.
func identify(ctx context.Context, at address, getenv func(string) string) (target, error) {
	giteaSite, err := parseGiteaURL(getenv("GITEA_URL"))
	if err != nil {
		return target{}, err
	}
	if giteaSite != nil && at.isOn(giteaSite) {
		at.site = giteaSite
		return target{at, giteaKind, strings.TrimSpace(getenv("GITEA_TOKEN")), "set GITEA_TOKEN"}, nil
	}
	if host := at.site.Host; host == "www.github.com" || host == "ssh.github.com" {
		at.site = siteAt("https", "github.com", "")
	}
	host := at.site.Host
	if isGitHubCloud(host) {
		token := tokenOr(ctx, cmp.Or(getenv("GH_TOKEN"), getenv("GITHUB_TOKEN")), host)
		return onGitHub(at, token, "set GH_TOKEN, or run gh auth login"), nil
	}
	enterpriseAdvice := "set GH_HOST=" + host + " and GH_ENTERPRISE_TOKEN, or run gh auth login --hostname " + host
	if strings.EqualFold(getenv("GH_HOST"), host) {
		token := tokenOr(ctx, cmp.Or(getenv("GH_ENTERPRISE_TOKEN"), getenv("GITHUB_ENTERPRISE_TOKEN")), host)
		return onGitHub(at, token, enterpriseAdvice), nil
	}
	if token := storedToken(ctx, host); token != "" {
		return onGitHub(at, token, enterpriseAdvice), nil
	}
	found, err := probe(ctx, at.site)
	if found == gitHub {
		return onGitHub(at, "", enterpriseAdvice), nil
	}
	return target{at, found, "", "set GITEA_URL=" + at.site.String() + " and GITEA_TOKEN"}, err
}

func parseGiteaURL(text string) (*url.URL, error) {
	if text == "" {
		return nil, nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, refused("GITEA_URL must be an address such as https://gitea.example.com")
	}
	return siteAt(u.Scheme, u.Host, u.Path), nil
}

func (a address) isOn(site *url.URL) bool {
	if a.overSSH {
		return a.site.Hostname() == site.Hostname()
	}
	return a.site.Host == site.Host && a.site.Path == site.Path
}

func isGitHubCloud(host string) bool {
	return host == "github.com" || strings.HasSuffix(host, ".ghe.com")
}

// onGitHub lets no token cross a network in the clear, whatever scheme the address had.
func onGitHub(at address, token, advice string) target {
	scheme := "https"
	if ip, err := netip.ParseAddr(at.site.Hostname()); err == nil && ip.IsLoopback() {
		scheme = at.site.Scheme
	}
	at.site = siteAt(scheme, at.site.Host, "")
	return target{at, gitHub, token, advice}
}

func tokenOr(ctx context.Context, given, host string) string {
	if given != "" {
		return strings.TrimSpace(given)
	}
	return storedToken(ctx, host)
}

// storedToken returns the token with which gh is logged in to a host, or "".
func storedToken(ctx context.Context, host string) string {
	ctx, cancel := context.WithTimeout(ctx, ghPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname="+host)
	// With these, gh would answer for any host.
	variables := []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(variables, strings.ToUpper(name))
	})
	cmd.WaitDelay = time.Second
	token, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(token))
}

// probe asks a site, without a token, which forge it is.
func probe(ctx context.Context, site *url.URL) (kind, error) {
	_, version, err := ask(ctx, site, "api/v1/version")
	if err != nil {
		return "", fmt.Errorf("%w (%w)", errUnknownForge(site.Host), causeOf(err))
	}
	if version != "" {
		return giteaKind, nil
	}
	if header, _, _ := ask(ctx, site, "api/v3/meta"); header.Get("X-GitHub-Enterprise-Version") != "" {
		return gitHub, nil
	}
	return "", errUnknownForge(site.Host)
}

func ask(ctx context.Context, site *url.URL, path string) (header http.Header, version string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, site.JoinPath(path).String(), nil)
	if err != nil {
		return nil, "", err
	}
	reply, err := httpClient(site, "").Do(request)
	if err != nil {
		return nil, "", err
	}
	defer reply.Body.Close()
	var fields struct{ Version string }
	_ = json.NewDecoder(reply.Body).Decode(&fields) // another site may answer anything
	return reply.Header, fields.Version, nil
}

func errUnknownForge(host string) error {
	return refused("%s is not a forge that Quire knows; for Gitea or Forgejo set GITEA_URL, "+
		"and for GitHub Enterprise set GH_HOST", host)
}
