package browser_test

import (
	"testing"

	"github.com/quire-review/quire/internal/forge"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/forgetest"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestAPullRequestsRowsComeBeforeItsChecksAndThreads(t *testing.T) {
	t.Parallel()
	tab, audit := auditor(t)
	repo := gittest.New(t)
	repo.Commit("Start")
	repo.Git("branch", "feature")
	github := forgetest.StartGitHub(t, repo)
	github.CheckRuns = []forgetest.Object{{"name": "lint", "conclusion": "failure"}}
	github.AddLineComment(
		forgetest.Author,
		forgetest.Object{"body": "Why?", "path": "a.txt", "side": "RIGHT", "line": 2},
	)
	variables := map[string]string{"GH_HOST": github.Host, "GH_ENTERPRISE_TOKEN": forgetest.GitHubToken}
	client, pull, err := forge.Open(t.Context(), forge.Request{
		Name: github.URL, Getenv: func(name string) string { return variables[name] },
	})
	repo.Must(err)
	p := &commentsTab{filesPage: filesPage{tab, t}, site: servertest.Start(t, servertest.Options{})}
	p.review = p.site.Keep(patchtest.Pack(t, []byte(servertest.Patch)))
	review, err := p.site.Hub.Review(t.Context(), model.Owner, p.review)
	repo.Must(err)
	repo.Must(p.site.Hub.OpenPull(t.Context(), review, pull, client))

	p.open("")
	p.wantEach("[data-checks], .thread", "1")
	_, err = p.site.Hub.ReadPull(t.Context(), review)
	repo.Must(err)
	p.wantEach("[data-checks] > summary", "e.textContent", "Checks: 1 failed")
	p.wantTexts("Why?")
	p.act("reply")
	p.save("Because")
	p.wantEach(`[data-action="send"]`, "1")
	audit("a pull request")

	p.Follow("a[data-finish]")
	p.wantEach("[data-to]", "e.textContent", "Goes in its thread")
	p.Click(`[value="approved"]`)
	p.Follow("button.primary")
	p.wantEach(".blank p", "e.textContent", "Your review is posted to author/shop#1.")
	github.Change(func() {
		if len(github.LineComments) != 2 || github.Reviews[0]["state"] != "APPROVED" {
			t.Errorf("GitHub has %v and %v", github.LineComments, github.Reviews)
		}
	})
}
