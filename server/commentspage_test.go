package server_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestCommentFormSentTwiceMakesOneComment(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	id := s.PublishTurn("app", "ada", "Turn")
	page := model.ReviewPath(id) + "/comments"
	for i, fields := range [][]string{
		{"key", "k", "body", "plain"},
		{"key", "k", "body", "changed after going back"},
		{"key", "k", "body", "plain", "@log.txt", "bytes"},
	} {
		s.Submit(page, fields...)
		s.Submit(page, fields...)
		if got := len(s.Threads(id)); got != i+1 {
			t.Fatalf("after %q: %d threads, want %d", fields, got, i+1)
		}
	}
}

func TestRefusedCommentFormKeepsItsText(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	id := s.PublishTurn("app", "ada", "Turn")
	page, half := model.ReviewPath(id)+"/comments", strings.Repeat("x", model.MaxAttachmentBytes/2+1)
	s.Submit(page, "body", "first")
	first := s.Threads(id)[0].ID
	refused := func(status int, cause, path string, fields ...string) string {
		t.Helper()
		reply := s.PostForm(path, append([]string{"body", "typed </textarea>"}, fields...)...)
		if reply.Status != status || !regexp.MustCompile(`role="alert">[^<]*`+cause).MatchString(reply.Body) ||
			!strings.Contains(reply.Body, "typed &lt;/textarea&gt;</textarea>") {
			t.Errorf("want %d with %q and the text, got %d %s", status, cause, reply.Status, reply.Body)
		}
		return reply.Body
	}
	refused(400, "nowhere.txt", page, "path", "nowhere.txt")
	refused(400, "whole number", page, "path", "a.txt", "line", "two")
	refused(404, "no such comment", page, "reply_to", "gone")
	refused(404, "no such comment", page+"/gone/edit")
	refused(413, "50 MiB", page, "reply_to", first, "@a", half, "@b", half)
	refused(
		400,
		"at most 10",
		page+"/"+first+"/edit",
		strings.Fields(strings.Repeat("@a b ", model.MaxAttachments+1))...)

	again := refused(400, "99", page, "path", "a.txt", "side", "after", "line", "99", "@log.txt", "bytes")
	kept := regexp.MustCompile(`name="keep" value="(\w+)"`).FindStringSubmatch(again)
	if kept == nil || !strings.Contains(again, `value="99"`) {
		t.Fatalf("the form lost its file or its line: %s", again)
	}
	s.Submit(page, "path", "a.txt", "side", "after", "line", "2", "keep", kept[1])
	if threads := s.Threads(id); len(threads) != 2 || threads[1].Comments[0].Attachments[0].Name != "log.txt" {
		t.Errorf("got %+v", threads)
	}

	s.Must(s.Store.SetArchived(t.Context(), "app", true))
	refused(409, "archived", page)
	shown(s, 200, page, "first", "archived", "!<form")
}

func TestCommentPagesKeepWordsAsTextAndDraftsPrivate(t *testing.T) {
	t.Parallel()
	const markup = `"><img src=x onerror=alert(1)>`
	s := servertest.Start(t, servertest.Options{})
	id := s.PublishTurn("app", "ada", "Turn")
	review, page := model.ReviewPath(id), model.ReviewPath(id)+"/comments"
	guest := s.As(s.Token(model.TokenRequest{Room: "app", Role: model.RoleComment, Name: markup}))
	guest.Submit(page, "path", "a.txt", "side", "after", "line", "2", "body", "private "+markup, "@"+markup, "<script>")
	thread := guest.Threads(id)[0].ID
	shown(guest, 200, page+"?edit="+thread, "private", "!<img", "Send to the owner", "!Send now")
	shown(guest, 200, "/r/app", "1 open thread")
	for _, path := range []string{review, page, page + "?thread=" + thread, "/r/app"} {
		shown(s, 200, path, "!private", "!open thread")
	}

	guest.Submit(page + "/send")
	for _, path := range []string{review, page, "/r/app?tab=workspace"} {
		shown(s, 200, path, "private", "!<img", "&lt;img src=x", "Waiting for the owner")
	}
	for _, path := range []string{"/", "/r/app", "/r/app?tab=workspace"} {
		shown(s, 200, path, "1 open thread", "1 to forward")
		shown(guest, 200, path, "1 open thread", "!to forward")
	}
	shown(guest, 200, page, "!Forward now")
	shown(s.As(s.Token(model.TokenRequest{Room: "app", Role: model.RoleRead})), 200, page, "private", "!<form")

	listed := shown(s, 200, page, "!>Edit<")
	submit(
		s,
		listed,
		"Forward now",
		"when=now",
		page+"?sent=1&state=sent&view="+s.Threads(id)[0].Origin.View+"#comment-"+thread,
	)
	s.Submit(page + "/" + thread + "/resolve")
	shown(s, 200, "/r/app", "!open thread", "!to forward")
}

func TestThreadsStandBelowTheirRows(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	id := s.Publish(
		model.Publication{Room: "app"},
		[]byte("--- a/a\n+++ b/a\n@@ -1,3 +1,3 @@\n-old\n+new\n <div data-kind=\"added\" data-row=\"1\"\n last\n"),
	)
	page := model.ReviewPath(id) + "/comments"
	s.Submit(page, "path", "a", "side", "after", "line", "2", "end_line", "3", "body", "ON-RANGE")
	s.Submit(page, "path", "a", "side", "before", "line", "1", "body", "ON-OLD")
	s.Submit(page, "path", "a", "body", "ON-FILE")
	s.Submit(page, "body", "ON-REVIEW")
	for layout, want := range map[string]string{
		"unified": "ON-FILE row0 row1 ON-OLD row2 row3 row4 ON-RANGE",
		"split":   "ON-FILE row0 row1 ON-OLD row2 row3 ON-RANGE",
	} {
		html := shown(s, 200, model.ReviewPath(id)+"?layout="+layout, "Comments (4)", "!leaves out")
		marks := regexp.MustCompile(`ON-[A-Z]+|<div [^<>]*data-row="\d`).FindAllString(html, -1)
		got := regexp.MustCompile(`<div [^<>]*?data-row="`).ReplaceAllString(strings.Join(marks, " "), "row")
		if got != want {
			t.Errorf("%s: got %s, want %s", layout, got, want)
		}
		shown(s, 200, model.ReviewPath(id)+"?path=a&offset=1&layout="+layout, "Comment on old line 1", "!ON-FILE")
		shown(s, 200, model.ReviewPath(id)+"?path=a&offset=2&layout="+layout, "Comment on line 1")
	}
}

func TestManyThreadsArePagedAndNeverLeftOutSilently(t *testing.T) {
	t.Parallel()
	const threads = 120
	s := servertest.Start(t, servertest.Options{})
	id := s.PublishTurn("app", "ada", "Turn")
	review, page := model.ReviewPath(id), model.ReviewPath(id)+"/comments"
	for i := range threads {
		s.Submit(
			page,
			"path",
			"a.txt",
			"side",
			"after",
			"line",
			"2",
			"body",
			fmt.Sprint("number-", i, strings.Repeat(" word", 500)),
		)
	}
	shown(s, 200, review, "Comments (120)", "leaves out", "!number-")
	followed := s.Do("GET", review, "", "Referer", s.Origin+page).Body
	if n := strings.Count(
		followed,
		"number-",
	); n == 0 || len(followed) > 160<<10 ||
		!strings.Contains(followed, "leaves out") {
		t.Errorf("a page of %d bytes with %d threads", len(followed), n)
	}
	seen := map[string]bool{}
	for html := shown(s, 200, page); ; html = shown(s, 200, targetOf(s, html, "Next")) {
		for _, number := range regexp.MustCompile(`number-\d+`).FindAllString(html, -1) {
			seen[number] = true
		}
		if !strings.Contains(html, `rel="next"`) {
			break
		}
	}
	if len(seen) != threads {
		t.Errorf("the pages list %d of %d threads", len(seen), threads)
	}
}

func TestCommentsPageOutlivesLinesAndContents(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	first := s.PublishTurn("app", "ada", "Turn")
	s.Submit(model.ReviewPath(first)+"/comments", "path", "a.txt", "side", "after", "line", "2", "body", "Spell it")
	second := s.Publish(
		model.Publication{Room: "app", Agent: "ada"},
		[]byte("--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+deux\n"),
	)
	shown(s, 200, model.ReviewPath(second)+"/comments", "Spell it", "Outdated", `data-quoted="added">two<`)
	s.Must(s.Hub.Purge(t.Context(), model.Owner, first))
	shown(
		s,
		200,
		model.ReviewPath(first)+"/comments",
		"Spell it",
		`data-quoted="added">two<`,
		"!Write a comment",
		"Reply",
	)
}

func TestListCountsWhatOnlyAThreadsPageShows(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	id := s.Publish(
		model.Publication{Room: "app"},
		[]byte("--- /dev/null\n+++ b/a\n@@ -0,0 +1,40 @@\n"+strings.Repeat("+line\n", 39)+"+last line\n"),
	)
	page := model.ReviewPath(id) + "/comments"
	s.Submit(page, "path", "a", "side", "after", "line", "1", "end_line", "40", "body", "first")
	s.Submit(page, "reply_to", s.Threads(id)[0].ID, "body", strings.Repeat("long reply ", 4000))
	list := shown(s, 200, page, "more quoted lines", "!last line", "!long reply")
	shown(s, 200, targetOf(s, list, "Show 1 more reply"), "last line", "long reply", "!more quoted lines")
}
