package server_test

import (
	"context"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/server"
)

func TestACommentIsKeptUntilItsDeliveryIsConfirmed(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	agent := owner.as("publish", "ada")
	id := owner.add(
		model.NewComment{Location: model.Location{Path: "a.txt", Side: "after", Line: 1, EndLine: 2}, Body: "why"},
	)
	if sent := owner.send(""); sent != (model.Sent{Count: 1, State: "sent"}) {
		t.Errorf("got %+v", sent)
	}
	stale := agent.gets(model.FeedbackQuery{}, "why")
	got, quote := stale[0], []model.QuotedLine{
		{Line: 1, Kind: "context", Text: "one"},
		{Line: 2, Kind: "added", Text: "two"},
	}
	if got.Path != "a.txt" || got.Side != "after" || got.Line != 1 || got.EndLine != 2 || got.Author.Kind != "owner" ||
		!reflect.DeepEqual(got.Quote, quote) || got.URL != owner.Origin+"/reviews/"+owner.review {
		t.Errorf("got %+v", got)
	}
	owner.lists("why:sent")

	owner.edit(id, "why?")
	agent.confirm(stale)
	agent.confirm(agent.gets(forAda, "why?"))
	owner.edit(id, "why?")
	owner.lists("why?:delivered")

	owner.reply(id, "unread")
	owner.send("")
	agent.answer(model.AgentComment{ReplyTo: id, Body: "because"})
	owner.lists("why?:answered unread:sent because:posted")
	agent.confirm(agent.gets(forAda, "why?>unread"))
	agent.answer(model.AgentComment{ReplyTo: id, Resolved: new(true)})
	owner.lists("why?:answered unread:answered because:posted (resolved)")

	owner.edit(id, "how?")
	agent.answer(model.AgentComment{ReplyTo: id, Resolved: new(true)})
	agent.gets(forAda, "how?")
}

func TestQueuedCommentsWaitForTheNextTurn(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	id := owner.write("later")
	owner.send("queue")
	owner.edit(id, "afterwards")
	owner.write("now")
	owner.send("now")
	owner.gets(forAda, "now")
	owner.gets(model.FeedbackQuery{Room: homeRoom, Agent: "ada", Queued: true}, "afterwards now")
	owner.answer(model.AgentComment{ReplyTo: owner.gets(forAda, "now")[0].ID, Body: "done"})
	owner.lists("afterwards:queued | now:answered done:posted")
}

func TestAGuestsWordsReachAnAgentOnlyWhenForwarded(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	guest, agent := owner.as("comment", ""), owner.as("publish", "ada")
	everything := model.FeedbackQuery{Queued: true}
	file := guest.upload("f", "", "bytes")
	id := guest.write("guest", file.ID)
	if sent := guest.send("now"); sent != (model.Sent{Count: 1, State: "held"}) {
		t.Errorf("got %+v", sent)
	}
	owner.as("read", "").lists("guest:held")
	agent.lists("")
	agent.gets(everything, "")
	expect(t, agent.Do("GET", file.URL, ""), "404 not_found")
	expect(t, agent.Do("POST", "/api/v1/agent/comments", `{"reply_to":"`+id+`","resolved":true}`), "404 not_found")
	agent.confirm([]model.Remark{{Receipt: model.Receipt{ID: id, Version: 1}}})

	owner.reply(id, "owner")
	owner.send("")
	agent.gets(everything, "owner")
	agent.lists("owner:sent")
	if resolved := agent.answer(model.AgentComment{ReplyTo: id, Resolved: new(false)}); resolved.Body != "" {
		t.Errorf("reopening showed %q", resolved.Body)
	}

	servertest.JSON[model.Sent](owner.Site, 200, "POST", "/api/v1/comments/"+id+"/forward", "")
	agent.gets(everything, "guest guest>owner")
	expect(t, agent.Do("GET", file.URL, ""), "200")
	guest.edit(id, "swapped")
	agent.gets(everything, "owner")
	owner.lists("swapped:held owner:sent")
	expect(t, owner.Do("POST", "/api/v1/comments/"+id+"/forward", `{"version":1}`), "409 comment_changed")
	agent.gets(everything, "owner")
}

func TestFeedbackNamesLinesAsInTheLatestTurn(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	publish := func(lines string) string {
		return owner.Publish(
			model.Publication{Room: homeRoom, Agent: "ada"},
			[]byte("--- /dev/null\n+++ b/a\n@@ -0,0 +1,3 @@\n"+lines),
		)
	}
	first := owner.at(publish("+one\n+two\n+three\n"))
	first.add(model.NewComment{Location: model.Location{Path: "a", Line: 2}, Body: "why"})
	first.add(model.NewComment{Location: model.Location{Path: "a"}, Body: "file"})
	first.add(model.NewComment{Location: model.Location{Path: "a", Line: 3}, Body: "gone"})
	first.add(model.NewComment{Location: model.Location{Path: "a", Line: 1}, Body: "top"})
	first.send("")
	publish("+zero\n+one\n+two\n")
	all := owner.gets(model.FeedbackQuery{Room: homeRoom, Agent: "ada"}, "why file gone top")
	if all[1].Line != 0 || all[2].Line != 3 || all[3].Line != 2 {
		t.Errorf("got the lines %d, %d and %d, want 0, 3 and 2", all[1].Line, all[2].Line, all[3].Line)
	}
	if got := all[0]; got.Line != 3 || got.EndLine != 3 || got.Quote[0].Line != 3 || got.Quote[0].Text != "two" {
		t.Errorf("got %+v quoting %+v, want two at line 3", got.Location, got.Quote)
	}
}

func TestFeedbackReachesOnlyItsAgent(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	id := owner.write("for-ada")
	owner.send("")
	elsewhere := owner.at(
		owner.Publish(model.Publication{Room: homeRoom, Agent: "ada", Repository: "docs"}, []byte(servertest.Patch)),
	)
	elsewhere.write("on-docs")
	owner.send("")
	remarks := owner.gets(forAda, "for-ada")
	elsewhere.send("")
	owner.gets(forAda, "for-ada on-docs")
	owner.gets(model.FeedbackQuery{Room: homeRoom, Agent: "ada", Repository: "docs"}, "on-docs")

	bob := owner.as("publish", "bob").at(turn(owner.Site, homeRoom, "bob", ""))
	bob.gets(model.FeedbackQuery{}, "")
	bob.confirm(remarks)
	expect(t, bob.Do("GET", "/api/v1/feedback?agent=ada", ""), "403 forbidden")
	expect(t, bob.Do("GET", "/api/v1/feedback?review="+owner.review, ""), "403 forbidden")
	expect(t, bob.Do("POST", "/api/v1/agent/comments", `{"review":"`+owner.review+`","body":"b"}`), "403 forbidden")
	expect(t, bob.Do("POST", "/api/v1/agent/comments", `{"reply_to":"`+id+`","body":"b"}`), "404 not_found")
	owner.lists("for-ada:sent")
}

// waitingDesk returns the owner, with the Handler of a second server on the same data. That server's clock tells when it
// checks a token, which a wait does after each pause.
func waitingDesk(t *testing.T, stopping <-chan struct{}) (owner desk, checks <-chan struct{}) {
	owner = newDesk(t)
	checked := make(chan struct{}, 100)
	now := func() time.Time {
		checked <- struct{}{}
		return time.Now()
	}
	h, err := owner.Dir.OpenHub(t.Context(), owner.Stores, hub.Config{Driver: owner.Hub.Driver, Now: now})
	owner.Must(err)
	t.Cleanup(func() { owner.Must(h.Close()) })
	owner.Handler, err = server.New(server.Config{Hub: h, Key: owner.Key, Origin: owner.Origin, Stopping: stopping})
	owner.Must(err)
	return owner, checked
}

func TestWhatEndsAWait(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		end  func(owner desk, token string, stop func())
		want string
	}{
		"a batch":        {func(d desk, _ string, _ func()) { d.write("b"); d.send("") }, "1 comments, sent true, status 0"},
		"an empty batch": {func(d desk, _ string, _ func()) { d.send("") }, "0 comments, sent true, status 0"},
		"a shutdown":     {func(_ desk, _ string, stop func()) { stop() }, "0 comments, sent false, status 0"},
		"a revocation":   {func(d desk, token string, _ func()) { d.Do("DELETE", "/api/v1/tokens/"+token, "") }, "0 comments, sent false, status 401"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stopping, stop := context.WithCancel(t.Context())
			defer stop()
			owner, checks := waitingDesk(t, stopping.Done())
			token, err := owner.client.CreateToken(
				t.Context(),
				model.TokenRequest{Room: homeRoom, Role: "publish", Agent: "ada"},
			)
			owner.Must(err)
			ended := make(chan string, 1)
			go func() {
				agent := client.InProcess(owner.Handler, owner.Origin, token.Secret)
				got, err := agent.Feedback(t.Context(), model.FeedbackQuery{Wait: time.Hour})
				ended <- fmt.Sprintf("%d comments, sent %t, status %d", len(got.Comments), got.Sent, client.StatusOf(err))
			}()
			<-checks
			guest, bob := owner.as("comment", ""), owner.at(turn(owner.Site, homeRoom, "bob", ""))
			for _, nothingForAda := range []func(){
				func() { bob.send("") }, func() { guest.write("g"); guest.send("") }, func() { owner.write("q"); owner.send("queue") }, func() { bob.send("") },
			} {
				nothingForAda()
				select {
				case <-checks:
				case got := <-ended:
					t.Fatalf("the wait ended early with %s", got)
				}
			}
			test.end(owner, token.ID, stop)
			if got := <-ended; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
