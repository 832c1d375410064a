package server_test

import (
	"bufio"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestDraftsArePrivate(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	guest := owner.as("comment", "")
	events := owner.Open("GET", "/api/v1/events?review="+owner.review, "")
	defer events.Body.Close()

	file := guest.upload("f", "", "bytes")
	draft := guest.write("unsure", file.ID)
	guest.edit(draft, "private")
	guest.Must(guest.client.Resolve(t.Context(), draft, true))
	guest.Must(guest.client.DeleteComment(t.Context(), guest.write("dropped")))
	public := owner.write("public")
	owner.gets(forAda, "")
	owner.send("now")
	guest.reply(public, "aside")

	guest.lists("private:draft (resolved) | public:sent aside:draft")
	owner.lists("public:sent")
	owner.as("comment", "").lists("public:sent")
	for _, request := range [][3]string{
		{"GET", owner.url("/comments/" + draft)}, {"GET", file.URL}, {"PATCH", "/api/v1/comments/" + draft, `{"body":"b"}`},
		{"DELETE", "/api/v1/comments/" + draft}, {"DELETE", "/api/v1/comments/" + draft + "/resolved"}, {"POST", "/api/v1/comments/" + draft + "/forward"},
		{"POST", owner.url("/comments"), `{"reply_to":"` + draft + `","body":"b"}`},
	} {
		expect(t, owner.Do(request[0], request[1], request[2]), "404 not_found")
	}
	stream := bufio.NewReader(events.Body)
	_, kind := nextEvent(stream)
	if data, _ := stream.ReadString('\n'); kind != model.EventComment || !strings.Contains(data, `"thread":"`+public) {
		t.Errorf("the first event is %s %s, want that of the comment that was sent", kind, data)
	}
}

func TestWhoMayChangeAComment(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	guest, other := owner.as("comment", ""), owner.as("comment", "")
	first := guest.write("first")
	guest.send("")
	second := other.reply(first, "second")
	other.send("")
	for _, stranger := range []desk{owner, other} {
		expect(t, stranger.Do("PATCH", "/api/v1/comments/"+first, `{"body":"forged"}`), "403 forbidden")
	}
	expect(t, other.Do("DELETE", "/api/v1/comments/"+first, ""), "403 forbidden")
	other.Must(other.client.Resolve(t.Context(), second, true))
	if c := other.threads()[0].Comments; c[0].Mine || !c[1].Mine ||
		c[0].Author != (model.Author{Kind: "guest", Name: "the comment token"}) {
		t.Errorf("got %+v", c)
	}

	owner.Must(owner.client.DeleteComment(t.Context(), first))
	guest.lists("(deleted) second:held (resolved)")
	expect(t, guest.Do("PATCH", "/api/v1/comments/"+first, `{"body":"back"}`), "404 not_found")
	guest.Must(guest.client.Resolve(t.Context(), first, false))
	guest.lists("(deleted) second:held")
	other.Must(other.client.DeleteComment(t.Context(), second))
	owner.lists("")
}

func TestCommentsAreIdempotentByContent(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	post := func(d desk, body string) servertest.Reply {
		return d.Do("POST", d.url("/comments"), body, "Idempotency-Key", "k")
	}
	first := post(owner, `{"path":"a.txt","line":2,"body":"b"}`)
	again := post(owner, `{ "body":"b", "attachments":[], "line":2, "path":"a.txt" }`)
	if first.Status != 201 || again.Status != 200 || first.Body != again.Body {
		t.Fatalf("got %d %s, then %d %s", first.Status, first.Body, again.Status, again.Body)
	}
	expect(t, post(owner, `{"path":"a.txt","line":2,"body":"other"}`), "409 idempotency_conflict")
	expect(t, post(owner, `{"path":"a.txt","line":1,"body":"b"}`), "409 idempotency_conflict")
	expect(t, post(owner.as("comment", ""), `{"body":"other"}`), "201")
	owner.lists("b:draft")
	owner.Must(owner.client.DeleteComment(t.Context(), decode[model.Comment](t, first.Body).ID))
	expect(t, post(owner, `{"path":"a.txt","line":2,"body":"b"}`), "410 deleted")

	note := func(data string) servertest.Reply {
		return owner.Do(
			"POST",
			"/api/v1/agent/comments",
			`{"room":"team/home","agent":"ada","path":"a.txt","line":2,"body":"note",
			"idempotency_key":"k","attachments":[{"name":"n","data_base64":"`+data+`"}]}`,
		)
	}
	expect(t, note("YQ=="), "201")
	later := owner.at(turn(owner.Site, homeRoom, "ada", ""))
	expect(t, note("YQ=="), "200")
	expect(t, note("Yg=="), "409 idempotency_conflict")
	later.lists("note:posted")
}

func TestBadCommentsAreRefused(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	for _, bad := range []string{
		``, `[]`, `{}`, `{"body":" \r\n"}`, `{"body":"a\u0000"}`, `{"body":"` + strings.Repeat("x", model.MaxCommentBytes+1) + `"}`,
		`{"body":"b","path":"absent"}`, `{"body":"b","path":"a.txt","line":9}`, `{"body":"b","attachments":["none"]}`,
	} {
		expect(t, owner.Do("POST", owner.url("/comments"), bad), "400 bad_request")
	}
	for _, query := range []string{"cursor=x", "limit=1001", "file=-1"} {
		expect(t, owner.Do("GET", owner.url("/comments?"+query), ""), "400 bad_request")
	}
	id := owner.write("two\r\nlines")
	expect(t, owner.Do("PATCH", "/api/v1/comments/"+id, `{"body":""}`), "400 bad_request")
	expect(t, owner.Do("POST", owner.url("/feedback"), `{"when":"later"}`), "400 bad_request")
	expect(t, owner.Do("GET", "/api/v1/feedback?room=r&wait=NaN", ""), "400 bad_request")

	owner.Must(owner.client.SetArchived(t.Context(), homeRoom, true))
	for _, request := range [][2]string{
		{"POST", owner.url("/comments")}, {"POST", owner.url("/feedback")}, {"POST", owner.url("/attachments?name=n")}, {"POST", "/api/v1/agent/comments"},
		{"PATCH", "/api/v1/comments/" + id}, {"DELETE", "/api/v1/comments/" + id}, {"PUT", "/api/v1/comments/" + id + "/resolved"},
	} {
		expect(t, owner.Do(request[0], request[1], `{"body":"b","review":"`+owner.review+`"}`), "409 room_archived")
	}
	owner.lists("two\nlines:draft")
}

func TestThreadsOutliveAPurgeAndGoWithTheirReview(t *testing.T) {
	t.Parallel()
	first := newDesk(t)
	old := first.write("old")
	second := first.at(turn(first.Site, homeRoom, "ada", ""))
	second.write("new")
	second.reply(old, "more")
	first.lists("old:draft more:draft")
	first.at(turn(first.Site, homeRoom, "bob", "")).lists("")

	first.Must(first.client.Purge(t.Context(), first.review))
	if thread := first.threads()[0]; thread.Place != nil || thread.Quote[0].Text != "two" {
		t.Errorf("in the purged turn: %+v", thread)
	}
	if thread := second.threads()[0]; thread.Place == nil || thread.Place.Line != 2 {
		t.Errorf("in the next turn: %+v", thread)
	}
	first.reply(old, "still")
	first.send("")
	first.gets(forAda, "old new old>more old>more>still")

	first.Must(first.client.Delete(t.Context(), first.review))
	second.lists("new:sent")
	second.gets(forAda, "new")
}

func TestCommentsInAComparisonBelongToItsWorkspace(t *testing.T) {
	t.Parallel()
	agent := newAgentAtWork(t)
	agent.see(agent.turn(func() { agent.Write("a.txt", "one\ntwo\n") }))
	agent.turn(func() { agent.Write("a.txt", "one\ntwo\nthree\n") })
	latest := deskAt(agent.site, agent.turn(func() { agent.Write("a.txt", "zero\none\ntwo\nthree\n") }))
	latest.add(model.NewComment{Location: model.Location{Path: "a.txt", Line: 1}, Body: "turn"})
	_, address := agent.since()
	comparison := latest.at(path.Base(address))
	comparison.add(model.NewComment{Location: model.Location{Path: "a.txt", Line: 4}, Body: "compared"})
	comparison.send("")
	comparison.lists("turn:sent | compared:sent")

	agent.site.Store.Now = func() time.Time { return time.Now().AddDate(1, 0, 0) }
	_, err := latest.client.Collect(t.Context())
	latest.Must(err)
	expect(t, latest.Do("GET", comparison.url(""), ""), "404 not_found")
	if remark := latest.gets(model.FeedbackQuery{Review: latest.review}, "turn compared")[1]; remark.Review != latest.review ||
		remark.Quote[0].Text != "three" {
		t.Errorf("got %+v", remark)
	}
}

func TestAReviewWithoutARoomHasItsOwnComments(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.Pack(t, []byte(servertest.Patch)))
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 1})
	viewed, other := deskAt(s.Site, s.ID), deskAt(s.Site, s.Keep(patchtest.Pack(t, patch)))
	events := s.Open("GET", "/api/v1/events?review="+viewed.review, "")
	defer events.Body.Close()
	other.send("")
	viewed.write("kept")
	viewed.send("")
	stream := bufio.NewReader(events.Body)
	for _, want := range []string{model.EventComment, model.EventFeedback} {
		if _, kind := nextEvent(stream); kind != want {
			t.Errorf("got the event %s, want %s", kind, want)
		}
	}
	other.lists("")
	other.gets(model.FeedbackQuery{Review: other.review}, "")
	viewed.confirm(viewed.gets(model.FeedbackQuery{Review: viewed.review}, "kept"))

	s.Store.Now = func() time.Time { return time.Now().AddDate(1, 0, 0) }
	_, err := viewed.client.Collect(t.Context())
	s.Must(err)
	expect(t, s.Get(other.url("")), "404 not_found")
	viewed.lists("kept:delivered")
}

func TestThreadsAndFeedbackComeInPages(t *testing.T) {
	t.Parallel()
	const count = 230
	owner := newDesk(t)
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: count}, patchtest.Shape{Lines: count})
	owner = owner.at(owner.Publish(model.Publication{Room: homeRoom, Agent: "ada"}, patch))
	var all, odd []string
	for i := range count {
		all = append(
			all,
			owner.add(
				model.NewComment{Location: model.Location{File: new(i % 2), Line: int64(i + 1)}, Body: fmt.Sprint(i)},
			),
		)
		if i%2 == 1 {
			odd = append(odd, all[i])
		}
	}
	for filter, want := range map[client.ThreadFilter][]string{{}: all, {Limit: 1000}: all, {Limit: 23, File: new(1)}: odd} {
		var got []string
		for next := new(""); next != nil; {
			filter.Cursor = *next
			page, err := owner.client.Threads(t.Context(), owner.review, filter)
			owner.Must(err)
			if next = page.NextCursor; page.Total != len(want) || len(page.Threads) == 0 {
				t.Fatalf("got %d of %d threads, want some of %d", len(page.Threads), page.Total, len(want))
			}
			for _, thread := range page.Threads {
				got = append(got, thread.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("with a limit of %d: got %d threads, want %d in order", filter.Limit, len(got), len(want))
		}
	}

	owner.send("")
	for rest := all; len(rest) > 0; {
		feedback, err := owner.client.Feedback(t.Context(), forAda)
		owner.Must(err)
		size := min(len(rest), 100)
		hasID := func(r model.Remark, id string) bool { return r.ID == id }
		if !slices.EqualFunc(feedback.Comments, rest[:size], hasID) || feedback.Remaining != len(rest)-size {
			t.Fatalf(
				"got %d comments and %d more, want the first of %d",
				len(feedback.Comments),
				feedback.Remaining,
				len(rest),
			)
		}
		owner.confirm(feedback.Comments)
		rest = rest[size:]
	}
}
