package forge

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/gittest"
)

// loggedIn stands in for gh, which answers for any host once it has a variable with a token.
const loggedIn = `#!/bin/sh
[ -z "$GH_ENTERPRISE_TOKEN" ] || exec echo "$GH_ENTERPRISE_TOKEN"
case $3 in --hostname=github.com | --hostname=stored.test) echo stored ;; *) exit 1 ;; esac
`

func TestATokenIsChosenOnlyForItsHost(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for gh is a shell script")
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "gh"), []byte(loggedIn), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	t.Setenv("GH_ENTERPRISE_TOKEN", "enterprise")
	stranger := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("%s got a token", r.URL)
		}
		switch r.URL.Path {
		case "/gitea/api/v1/version":
			fmt.Fprint(w, `{"version": "11.0.1+gitea-1.22.0"}`)
		case "/ghes/api/v3/meta":
			w.Header().Set("X-GitHub-Enterprise-Version", "3.17.0")
		default:
			fmt.Fprint(w, "<html>")
		}
	}))
	defer stranger.Close()
	all := map[string]string{
		"GH_TOKEN": "cloud", "GITHUB_TOKEN": "second", "GH_HOST": "named.test", "GH_ENTERPRISE_TOKEN": "enterprise",
		"GITEA_URL": "https://Gitea.test:443/git/", "GITEA_TOKEN": "tea",
	}
	for _, c := range []struct {
		name      string
		variables map[string]string
		want      string
	}{
		{"github.com/o/r/pull/7/files", all, "https://github.com/o/r/pull/7 cloud"},
		{"http://www.github.com/o/r/pull/7.diff", nil, "https://github.com/o/r/pull/7 stored"},
		{"github.com/o/r/pull/7", map[string]string{"GITHUB_TOKEN": "second"}, "https://github.com/o/r/pull/7 second"},
		{"https://firm.ghe.com/o/r/pull/7", all, "https://firm.ghe.com/o/r/pull/7 cloud"},
		{"http://named.test/o/r/pull/7", all, "https://named.test/o/r/pull/7 enterprise"},
		{"https://stored.test/o/r/pull/7", all, "https://stored.test/o/r/pull/7 stored"},
		{"http://gitea.test/git/o/r/pulls/7?x#y", all, "https://gitea.test/git/o/r/pulls/7 tea"},
		{stranger.URL + "/gitea/o/r/pulls/7", all, stranger.URL + "/gitea/o/r/pulls/7 "},
		{stranger.URL + "/ghes/o/r/pull/7", all, stranger.URL + "/o/r/pull/7 "},
		{stranger.URL + "/o/r/pull/7", all, "is not a forge that Quire knows"},
		{stranger.URL + "/o/r/-/merge_requests/7", all, "is not a forge that Quire knows"},
		{"github.com/o/r/pull/7", map[string]string{"GITEA_URL": "gitea.test"}, "GITEA_URL must be"},
	} {
		found, err := resolve(
			t.Context(),
			Request{Name: c.name, Getenv: func(name string) string { return c.variables[name] }},
		)
		if err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		} else if err == nil && found.url()+" "+found.token != c.want {
			t.Errorf("%s: got %s with %q, want %q", c.name, found.url(), found.token, c.want)
		}
	}
}

func TestRemotesInEveryForm(t *testing.T) {
	for remote, want := range map[string]string{
		"https://name:secret@forge.test/o/r.git": "https://forge.test o r",
		"http://forge.test:3000/git/o/r.js/":     "http://forge.test:3000/git o r.js",
		"git@forge.test:o/.dotfiles.git":         "https://forge.test o .dotfiles",
		"forge.test:/o/r":                        "https://forge.test o r",
		"ssh://git@forge.test:2222/o/r.git":      "https://forge.test o r",
		"git://forge.test/o/r":                   "https://forge.test o r",
		"/srv/o/r.git":                           "",
		"file:///srv/o/r.git":                    "",
		"C:/o/r":                                 "",
		"git@forge.test:r.git":                   "",
		"https://forge.test/o/..":                "",
	} {
		got := ""
		if at, ok := parseRemote(remote); ok {
			got = fmt.Sprint(at.site, " ", at.owner, " ", at.repository)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", remote, got, want)
		}
	}
}

func TestANumberIsLookedUpAtUpstreamBeforeOrigin(t *testing.T) {
	repo := gittest.New(t)
	if _, err := locate(t.Context(), Request{Name: "7", Dir: repo.Dir}); err == nil {
		t.Error("found a pull request without a remote")
	}
	for _, remote := range []string{"another", "origin", "upstream"} {
		repo.Git("remote", "add", remote, "git@forge.test:"+remote+"/r.git")
		if at, err := locate(t.Context(), Request{Name: "#7", Dir: repo.Dir}); at.owner != remote || at.number != 7 {
			t.Errorf("got %+v, %v; want 7 of %s", at, err, remote)
		}
	}
}

func TestOtherNamesAreRefused(t *testing.T) {
	for _, name := range []string{
		"", "0", "-1", "99999999999", "feature", "forge.test/o/r", "forge.test/r/pull/7", "ssh://forge.test/o/r/pull/7",
		"forge.test/o/r/issues/7", "forge.test/o/r%20x/pull/7",
	} {
		if _, err := locate(t.Context(), Request{Name: name}); !errors.Is(err, ErrName) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
