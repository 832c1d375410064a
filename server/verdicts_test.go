package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func (d desk) submit(verdict model.Verdict, summary string, headers ...string) model.Submitted {
	d.T.Helper()
	body := fmt.Sprintf(`{"verdict":%q,"body":%q}`, verdict, summary)
	return servertest.JSON[model.Submitted](d.Site, http.StatusOK, http.MethodPost, d.url("/submit"), body, headers...)
}

// stands requires the verdicts of the review's card, each as kind:verdict.
func (d desk) stands(want string) {
	d.T.Helper()
	var words []string
	for _, given := range servertest.JSON[model.Review](d.Site, http.StatusOK, http.MethodGet, d.url(""), "").Verdicts {
		words = append(words, given.Author.Kind+":"+string(given.Verdict))
		if given.Stale {
			words = append(words, "(stale)")
		}
	}
	if got := strings.Join(words, " "); got != want {
		d.T.Errorf("the verdicts are %q, want %q", got, want)
	}
}

func TestAVerdictReachesTheAgentWithTheDraftsOnce(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("Rename.")
	first := d.submit(model.VerdictChangesRequested, "Nearly.", "Idempotency-Key", "k")
	d.write("Written meanwhile.")
	repeat := d.submit(model.VerdictChangesRequested, "Nearly.", "Idempotency-Key", "k")
	if first.Count != 1 || repeat.Count != 0 || repeat.Comment != first.Comment {
		t.Errorf("got %+v, and then %+v", first, repeat)
	}
	remarks := d.gets(forAda, "Rename. **Changes requested.**\n\nNearly.")
	if last := remarks[1]; last.Verdict != model.VerdictChangesRequested || last.Outdated {
		t.Errorf("the agent got %+v", last)
	}
	expect(t, d.Do(http.MethodPost, d.url("/submit"), `{"verdict":"approved"}`, "Idempotency-Key", "k"),
		"409 idempotency_conflict")
}

func TestARefusedSubmissionChangesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("Draft.")
	expect(t, d.Do(http.MethodPost, d.url("/submit"), `{"verdict":"approve"}`), "400 bad_request")
	expect(t, d.Do(http.MethodPost, d.url("/submit"), `{"verdict":"approved","drafts":0}`), "409 drafts_changed")
	page := d.PostForm("/reviews/"+d.review+"/submit", "verdict", "approved", "drafts", "0", "body", "My summary")
	if page.Status != http.StatusConflict || !strings.Contains(page.Body, "My summary") {
		t.Errorf("the form was answered with %s, or without its text", page.Outcome())
	}
	d.lists("Draft.:draft")
	d.stands("")
}

func TestAVerdictGoesStaleWhenTheCodeChanges(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.submit(model.VerdictChangesRequested, "Not yet.")
	d.at(turn(d.Site, homeRoom, "ada", "")).stands("owner:changes_requested")
	changed := d.at(d.Publish(model.Publication{Room: homeRoom, Agent: "ada"}, []byte(patchtest.Codemod(1))))
	d.stands("owner:changes_requested (stale)")
	changed.stands("owner:changes_requested (stale)")
	if !d.gets(forAda, "**Changes requested.**\n\nNot yet.")[0].Outdated {
		t.Error("the agent is not told that the verdict is stale")
	}
	for _, path := range []string{"/", "/r/" + homeRoom, "/reviews/" + changed.review} {
		if !strings.Contains(d.Get(path).Body, "Changes requested · stale") {
			t.Errorf("%s does not show the verdict", path)
		}
	}

	approval := changed.submit(model.VerdictApproved, "")
	changed.submit(model.VerdictCommented, "")
	changed.stands("owner:approved")
	d.stands("owner:changes_requested (stale)")
	d.lists("**Changes requested.**\n\nNot yet.:sent (resolved)")
	d.at(turn(d.Site, homeRoom, "bo", "")).stands("")

	expect(t, d.Do(http.MethodDelete, "/api/v1/comments/"+approval.Comment, ""), "204")
	changed.stands("owner:changes_requested (stale)")
}

func TestAGuestsVerdictStandsBesideTheOwnersAndIsHeld(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.submit(model.VerdictChangesRequested, "")
	if given := d.as(model.RoleComment, "").submit(model.VerdictApproved, ""); given.State != model.CommentHeld {
		t.Errorf("a guest's verdict is %s", given.State)
	}
	d.stands("guest:approved owner:changes_requested")
	d.as(model.RolePublish, "ada").stands("owner:changes_requested")
	d.gets(forAda, "**Changes requested.**")
}
