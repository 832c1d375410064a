package browser_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestCommentsWithoutScripts(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	id := s.PublishTurn("app", "ada", "Turn")
	log := filepath.Join(t.TempDir(), "log.txt")
	s.Must(os.WriteFile(log, []byte("bytes"), 0o600))
	tab := browsertest.New(t)
	tab.DisableScripts()
	write := func(field, text string) { tab.Do(chromedp.SendKeys(chromedp.CSS(field), text)) }

	tab.Navigate(s.Origin + "/r/app?tab=workspace&key=" + s.Key)
	tab.Follow(`[data-after="1"] > a`)
	tab.Follow(`.tools [data-static-comments]`)
	write(`[name="end_line"]`, "9")
	write("textarea", "One\nline")
	tab.Pick(`[type="file"]`, log)
	tab.Follow("#new .primary")
	tab.Wait(`document.querySelector("#new [role=alert]") && document.querySelector("textarea").value === "One\nline"`)
	browsertest.Eval[string](tab, `document.querySelector("[name=end_line]").value = "2"`)
	tab.Follow("#new .primary")
	tab.Wait(says("Lines 1–2") + "&&" + says("log.txt") + "&&" + says("1 draft"))

	tab.Follow(`a[href*="edit="]`)
	tab.Click(`[name="keep"]`)
	write(".comment textarea", "!")
	tab.Follow(".comment .primary")
	tab.Follow(`[value="queue"]`)
	tab.Wait(says("Queued 1 comment"))
	tab.Click(".reply summary")
	write(".reply textarea", "And this")
	tab.Follow(".reply .primary")
	tab.Follow(`[value="now"]`)
	tab.Follow(`[action*="/resolve"] button`)
	thread := s.Threads(id)[0]
	if first, reply := thread.Comments[0], thread.Comments[1]; !thread.Resolved ||
		len(first.Body) != len("One\nline!") ||
		len(first.Attachments) != 0 ||
		first.State != model.CommentQueued ||
		reply.State != model.CommentSent {
		t.Errorf("got %+v", thread)
	}

	tab.Follow(`[action*="/reopen"] button`)
	tab.Follow("a.where")
	tab.Wait(
		`location.pathname === "/r/app" && document.querySelector('[data-after="2"] + .threads .thread:not([data-resolved])')`,
	)
	tab.Follow(".threads .quiet")
	for range thread.Comments {
		tab.Follow(`a[href*="delete="]`)
		tab.Follow(".removal button")
	}
	tab.Wait(says("No comments yet"))
}

func TestCommentsPageIsAccessible(t *testing.T) {
	t.Parallel()
	tab, audit := auditor(t)
	s := servertest.Start(t, servertest.Options{})
	id := s.PublishTurn("app", "ada", "Turn")
	page := model.ReviewPath(id) + "/comments"
	guest := s.As(s.Token(model.TokenRequest{Room: "app", Role: model.RoleComment, Name: "Tester"}))
	guest.Submit(
		page,
		"path",
		"a.txt",
		"side",
		"after",
		"line",
		"2",
		"body",
		"Rather:\n```suggestion\nzwei\n```\n- [ ] and a task",
		"@log.txt",
		"bytes",
	)
	guest.Submit(page + "/send")
	s.Submit(page, "body", "Mine", "@notes.txt", "bytes")
	mine := s.Threads(id)[1].ID

	tab.Navigate(s.Origin + page + "?path=a.txt&edit=" + mine + "&delete=" + mine + "&sent=1&key=" + s.Key)
	tab.Wait(says("Suggested change"))
	audit("comments")
	tab.Resize(390, 800)
	audit("phone")
}
