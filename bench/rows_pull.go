package main

import (
	"bytes"
	"errors"
	"net/http"
	"os"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/forgetest"
	"github.com/quire-review/quire/internal/testkit/servicetest"
)

func pullRows(b *bench, t *table) {
	const pageRow = "The page of the changes, from request to last byte"
	leaveOut := func(why string) {
		t.compare(pageRow, elapsed, nil, nil, noTarget)
		t.note("LEFT OUT: the pull request. %s", why)
	}
	tool, found := realChangesTool()
	if !found {
		leaveOut(needsRealChanges)
		return
	}
	gitea, err := forgetest.StartGitea()
	if errors.Is(err, servicetest.ErrNoGitea) {
		leaveOut("Install Gitea with .ci/install.")
		return
	}
	check(err)
	defer gitea.Close()
	remote := must(gitea.NewRepository(everydayCase, false))
	b.outputIn(b.realChange(tool, everydayCase), "git", "push", "--quiet", remote,
		"HEAD~:refs/heads/main", "HEAD:refs/heads/feature")
	check(gitea.OpenPull(everydayCase, "A real change", ""))
	check(os.Setenv("GITEA_URL", gitea.URL))
	check(os.Setenv("GITEA_TOKEN", gitea.Tokens[forgetest.Reviewer]))
	path := "/" + forgetest.Author + "/" + everydayCase + "/pulls/1"
	open := func(data string) *viewServer {
		return b.start(b.quire, "pr", gitea.URL+path, "--data", data, "--no-open", "--json")
	}

	forge := &viewServer{ctx: b.ctx, Origin: gitea.URL, Key: gitea.Tokens[forgetest.Reviewer]}
	giteasPage := readingPage(forge, path+"/files", "diff-file-box")
	server := open(b.path("pull"))
	defer server.stop()
	server.awaitAnalysis()
	got := afterWarming(b.runs, readingPage(server, model.ReviewPath(server.Review), "data-prerendered"), giteasPage)
	server.stop()
	t.compare(pageRow, elapsed, got[0], got[1], noTarget)
	t.compare("Its HTML", transferred, got[0], got[1], noTarget)

	fromStart := func(data func() string) trial {
		return func() figures {
			var started *viewServer
			took := timed(func() {
				started = open(data())
				started.do(http.MethodGet, model.ReviewPath(started.Review), nil)
			})()
			started.stop()
			return took
		}
	}
	first := fromStart(func() string { return must(os.MkdirTemp(b.scratch, "pull-")) })
	got = alternate(b.slowRuns(), first, fromStart(func() string { return b.path("pull") }), giteasPage)
	t.compare("From the start of `quire pr` to its page, with the fetch", elapsed, got[0], got[2], noTarget)
	t.compare("The same when it is reopened", elapsed, got[1], got[2], noTarget)
	t.note("The change is %s. Quire's page has the first rows, and Gitea's as many files as it allows.", everydayCase)
}

// readingPage is a trial of a page that must hold some markup.
func readingPage(server *viewServer, path, markup string) trial {
	return func() figures {
		var page []byte
		got := timed(func() { page = server.do(http.MethodGet, path, nil) })()
		if !bytes.Contains(page, []byte(markup)) {
			failf("%s has no rows", path)
		}
		got[transferred] = float64(len(page))
		return got
	}
}
