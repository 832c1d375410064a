package server_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
)

var waitingLink = regexp.MustCompile(`<a class="excerpt" href="([^"]+)">([^<]*)</a>`)

// inboxHas requires the excerpts of the comments that wait, newest first, and that each link leads to its comment.
func (d desk) inboxHas(want string) {
	d.T.Helper()
	page := d.Get("/").Body
	var excerpts []string
	for _, match := range waitingLink.FindAllStringSubmatch(page, -1) {
		excerpt := strings.TrimSpace(html.UnescapeString(match[2]))
		excerpts = append(excerpts, excerpt)
		path, anchor, _ := strings.Cut(html.UnescapeString(match[1]), "#")
		if target := d.Get(path); target.Status != http.StatusOK || !strings.Contains(target.Body, `id="`+anchor+`"`) {
			d.T.Errorf("the link of %q, %s, gives %d without the comment", excerpt, match[1], target.Status)
		}
	}
	if got := strings.Join(excerpts, " | "); got != want {
		d.T.Errorf("the inbox has %q, want %q", got, want)
	}
	if want != "" && strings.Contains(page, "up to date") {
		d.T.Error("the inbox says that the reader is up to date")
	}
}

func (d desk) decide(comment, step, body string) string {
	d.T.Helper()
	return d.Do(http.MethodPost, "/api/v1/comments/"+comment+"/"+step, body).Outcome()
}

func TestInboxHasAGuestsCommentUntilTheOwnerDecides(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	owner.Do(http.MethodPut, owner.url("/seen"), "")
	guest := owner.as(model.RoleComment, "")
	first, second, third := guest.write("**one** <b>"), guest.write("two"), guest.write("three")
	owner.inboxHas("")
	guest.send(model.SendNow)
	owner.inboxHas("three | two | one <b>")
	guest.inboxHas("")

	owner.Must(owner.client.SetArchived(t.Context(), homeRoom, true))
	owner.inboxHas("")
	owner.Must(owner.client.SetArchived(t.Context(), homeRoom, false))
	owner.Submit("/inbox/" + third + "/dismiss?earlier=true")
	owner.inboxHas("three | two | one <b>")

	owner.decide(first, "forward", "")
	owner.decide(second, "decline", "")
	owner.reply(third, "keeps the thread")
	guest.Must(guest.client.DeleteComment(t.Context(), third))
	owner.inboxHas("")
	guest.edit(second, "again")
	owner.Must(owner.client.Purge(t.Context(), owner.review))
	owner.inboxHas("again")
	owner.Must(owner.client.Delete(t.Context(), owner.review))
	owner.inboxHas("")
}

func TestInboxHasTheAgentsLastWordInAThread(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	guest, bystander := owner.as(model.RoleComment, ""), owner.as(model.RoleComment, "")
	asked := guest.write("why")
	guest.send(model.SendNow)
	owner.decide(asked, "forward", "")
	owner.answer(model.AgentComment{ReplyTo: asked, Body: "because"})
	owner.answer(model.AgentComment{ReplyTo: asked, Body: "or not?"})
	note := owner.answer(model.AgentComment{Location: secondLine, Body: "note"})
	owner.inboxHas("note | or not?")
	guest.inboxHas("or not?")
	bystander.inboxHas("")

	owner.reply(asked, "not")
	owner.inboxHas("note | or not?")
	owner.send(model.SendQueue)
	owner.inboxHas("note")
	guest.inboxHas("or not?")
	owner.answer(model.AgentComment{ReplyTo: asked, Body: "done", Resolved: new(true)})
	owner.Must(owner.client.Resolve(t.Context(), note.ID, true))
	owner.inboxHas("")
	guest.inboxHas("")

	late := owner.answer(model.AgentComment{ReplyTo: asked, Body: "one more thing"})
	guest.Submit("/inbox/" + late.ID + "/dismiss")
	guest.inboxHas("")
	owner.inboxHas("one more thing")
}

func TestDismissingAllLeavesWhatArrivedSince(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	for i := range 52 {
		owner.answer(model.AgentComment{Body: fmt.Sprint("note ", i)})
	}
	page := owner.Get("/").Body
	if listed := len(waitingLink.FindAllString(page, -1)); listed != 50 || !strings.Contains(page, "Older ones wait") {
		t.Errorf("the inbox lists %d of 52, and must say that there are more", listed)
	}
	owner.answer(model.AgentComment{Location: secondLine, Body: "meanwhile"})
	owner.Submit(regexp.MustCompile(`/inbox/\w+/dismiss\?earlier=true`).FindString(page))
	owner.inboxHas("meanwhile")
}

func TestADeclinedCommentReachesNoAgentUntilItIsForwarded(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	guest, agent := owner.as(model.RoleComment, ""), owner.as(model.RolePublish, "ada")
	id := guest.write("early")
	guest.send(model.SendNow)
	guest.edit(id, "unwanted")
	for _, step := range []struct{ body, want string }{
		{`{"version":1}`, "409 comment_changed"}, {`{"version":"2"}`, "400 bad_request"},
		{`{"version":2}`, "204"}, {`{"version":2}`, "204"},
	} {
		if got := owner.decide(id, "decline", step.body); got != step.want {
			t.Errorf("declining with %s: got %s, want %s", step.body, got, step.want)
		}
	}
	guest.lists("unwanted:declined")
	agent.lists("")
	owner.reply(id, "no")
	owner.send(model.SendNow)
	agent.confirm(agent.gets(forAda, "no"))
	if prompt := owner.Get(owner.url("/prompt")).Body; strings.Contains(prompt, "unwanted") {
		t.Errorf("the prompt holds it: %s", prompt)
	}

	owner.decide(id, "forward", `{"version":2}`)
	agent.gets(forAda, "unwanted")
	if got := owner.decide(id, "decline", ""); got != "409 not_held" {
		t.Errorf("declining what is forwarded: got %s", got)
	}
}
