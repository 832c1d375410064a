package server_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/rangetest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

// revise keeps a change that adds a.txt with some lines, as quire view does on a branch.
func revise(s *servertest.Site, series model.Series, repository string, lines ...string) model.StoredReview {
	s.T.Helper()
	patch := fmt.Sprintf("diff --git a/a.txt b/a.txt\nnew file mode 100644\n--- /dev/null\n+++ b/a.txt\n"+
		"@@ -0,0 +1,%d @@\n+%s\n", len(lines), strings.Join(lines, "\n+"))
	info := archive.View{Name: archive.Contribution, State: archive.StateReady, Branch: series.Key, BaseRevision: "b"}
	spec := pack.Spec{Views: []pack.ViewSpec{{Info: info, Patch: strings.NewReader(patch)}}}
	spec.Manifest.Repository = repository
	review, err := s.Hub.KeepView(s.T.Context(), series, func(w io.Writer) (pack.Result, error) {
		return pack.Write(s.T.Context(), driver.New(driver.Native()), w, spec)
	})
	s.Must(err)
	return review
}

var work = model.Series{Key: "work"}

func TestThreadsFollowTheRevisionsOfASeries(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	first := deskAt(s, revise(s, work, "shop", "one", "two").ID)
	first.write("On two.")
	first.send(model.SendNow)
	second := first.at(revise(s, work, "shop", "zero", "one", "two").ID)
	second.write("On one.")

	first.lists("On two.:sent")
	second.lists("On two.:sent | On one.:draft")
	if page := s.Get("/reviews/" + first.review + "/comments").Body; !strings.Contains(page, "in later revisions") {
		t.Error("the first revision does not count the draft of the second")
	}
	if line := second.threads()[0].Place.Line; line != 3 {
		t.Errorf("the thread stands on line %d", line)
	}
	if line := first.gets(model.FeedbackQuery{Review: first.review}, "On two.")[0].Line; line != 3 {
		t.Errorf("the agent is sent to line %d", line)
	}
	first.at(revise(s, model.Series{Key: "other"}, "shop", "one", "two", "three").ID).lists("")

	back := revise(s, work, "shop", "one", "two")
	if back.ID != first.review || back.Revision != 3 {
		t.Errorf("the first change again is revision %d, with the id %s", back.Revision, back.ID)
	}
	first.lists("On two.:sent | On one.:draft")
	if again := revise(s, work, "shop", "one", "two"); again.Revision != 3 {
		t.Errorf("an unchanged run is revision %d", again.Revision)
	}
}

func TestWhichSeriesTheSameChangeBelongsTo(t *testing.T) {
	t.Parallel()
	renamed := model.Series{Key: "renamed"}
	for name, c := range map[string]struct {
		first, then model.Series
		repository  string
		want        string
	}{
		"a patch joins its branch":          {model.Series{}, work, "shop", "Kept.:draft"},
		"a patch finds its branch":          {work, model.Series{}, "", "Kept.:draft"},
		"the work moves to a new branch":    {work, renamed, "shop", "Kept.:draft"},
		"another repository has its own":    {work, renamed, "docs", ""},
		"a pull request takes nothing":      {work, model.Series{Key: "pull", Version: "head"}, "shop", ""},
		"nothing takes from a pull request": {model.Series{Key: "pull", Version: "head"}, work, "shop", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := servertest.Start(t, servertest.Options{})
			d := deskAt(s, revise(s, c.first, "shop", "one", "two").ID)
			d.write("Kept.")
			d.at(revise(s, c.then, c.repository, "one", "two").ID).lists(c.want)
			if c.then.Key != "" {
				d.at(revise(s, c.then, c.repository, "one", "two", "three").ID).lists(c.want)
			}
			d.lists("Kept.:draft")
		})
	}
}

func TestABranchWithRevisionsOfItsOwnTakesNoOthers(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	other := model.Series{Key: "other"}
	revise(s, other, "shop", "own")
	d := deskAt(s, revise(s, work, "shop", "one", "two").ID)
	d.write("Stays.")
	d.at(revise(s, other, "shop", "one", "two").ID).lists("")
	if again := revise(s, work, "shop", "one", "two"); again.ID != d.review {
		t.Error("the first branch has lost its review")
	}
}

func TestARevisionComparesWithTheOneLastOpened(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	page := func(id, query string, addedRows int, wanted ...string) {
		t.Helper()
		body := s.Get("/reviews/" + id + query).Body
		if got := strings.Count(body, `<div data-kind="added"`); got != addedRows {
			t.Errorf("%s: %d added rows, want %d", query, got, addedRows)
		}
		for _, text := range wanted {
			if missing, isNegated := strings.CutPrefix(text, "not "); strings.Contains(body, missing) == isNegated {
				t.Errorf("%s: want %s", query, text)
			}
		}
	}
	first := revise(s, work, "shop", "one", "two").ID
	page(first, "", 2, "not data-revisions")
	page(first, "?view=since", 2, "You have opened no earlier revision. This is the whole change.")
	unopened := revise(s, work, "shop", "one", "two", "three").ID
	third := revise(s, work, "shop", "one", "two", "three", "four").ID

	page(third, "", 4, "Revision 3", "Since I last looked", "from="+first)
	page(third, "?view=since", 2, "Revision 1 → 3")
	page(third, "?view=since&from="+unopened, 1, "Since revision 2")
	page(first, "", 2, "This is revision 1. The latest is revision 3.")
	stranger := revise(s, model.Series{Key: "other"}, "shop", "other").ID
	expect(t, s.Get("/api/v1/reviews/"+stranger+"/files?since="+first), "400 bad_request")

	s.Must(s.Hub.Purge(t.Context(), model.Owner, first))
	page(third, "?view=since", 4, "The contents of the earlier revision were purged. This is the whole change.")
	expect(t, s.Do(http.MethodDelete, "/api/v1/reviews/"+first, ""), "204")
	page(third, "?view=since&from="+first, 4, "The earlier revision is no longer kept.")
}

func TestTheOwnerAloneFindsTheSeriesWithOpenThreads(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	listed := func(d desk) []model.OpenSeries {
		list, err := d.client.Series(t.Context())
		s.Must(err)
		return list.Series
	}
	d := deskAt(s, revise(s, work, "shop", "one", "two").ID)
	thread := d.write("Open.")
	latest := revise(s, work, "shop", "one", "two", "three").ID
	revise(s, model.Series{Key: "quiet"}, "shop", "other")
	if got := listed(d); len(got) != 1 || got[0].Latest.ID != latest || got[0].OpenThreads != 1 {
		t.Errorf("listed %+v", got)
	}
	if !strings.Contains(s.Get("/").Body, `href="/reviews/`+latest) {
		t.Error("the inbox does not lead to the latest revision")
	}
	if got := listed(d.as(model.RoleComment, "")); len(got) != 0 {
		t.Errorf("a guest is shown %+v", got)
	}
	expect(t, s.Do(http.MethodPut, "/api/v1/comments/"+thread+"/resolved", ""), "204")
	if got := listed(d); len(got) != 0 {
		t.Errorf("listed %+v with no open thread", got)
	}
}

func TestAnOpenCommitOrComparisonOutlastsANewArchiveOfItsRevision(t *testing.T) {
	t.Parallel()
	s, branch := servertest.Start(t, servertest.Options{}), rangetest.New(t)
	view := func() model.StoredReview {
		in := branch.Open()
		defer in.Close()
		kept, err := s.Hub.KeepView(t.Context(), in.Series(), func(w io.Writer) (pack.Result, error) {
			return in.Pack(t.Context(), driver.New(driver.Native()), w, input.Options{Commits: input.WholeCommits})
		})
		s.Must(err)
		return kept
	}
	first := view()
	branch.Write("more.txt", "more\n")
	branch.Commit("More")
	second := view()
	comparison, err := s.Hub.Since(t.Context(), model.Owner, first.ID, second)
	s.Must(err)
	commit, err := s.Hub.Commit(t.Context(), second, branch.Commits[0])
	s.Must(err)

	branch.Git("commit", "--amend", "-m", "Reworded")
	again := view()
	for _, open := range []string{comparison.ID, commit.ID} {
		expect(t, s.Do(http.MethodPost, "/api/v1/reviews/"+open+"/comments", `{"body":"Kept."}`), "201")
	}
	deskAt(s, again.ID).lists("Kept.:draft | Kept.:draft")
	if anew, err := s.Hub.Since(t.Context(), model.Owner, first.ID, again); err != nil || anew.ID == comparison.ID {
		t.Errorf("the comparison was not made again from the new archive: %v", err)
	}
}
