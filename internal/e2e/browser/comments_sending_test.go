package browser_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// clickTwice is a double click, with the second click wherever the first was once a condition holds.
func (p *commentsTab) clickTwice(action, between string) {
	p.t.Helper()
	button := `document.querySelector('[data-action="` + action + `"]')`
	p.Wait(button + ".checkVisibility()")
	middle := "{ const box = " + button + ".getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }"
	at := browsertest.Eval[[2]float64](p, middle)
	p.Do(chromedp.MouseClickXY(at[0], at[1]))
	p.Wait(between)
	p.Do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
}

func (p *commentsTab) wantDrafts(words string) {
	p.t.Helper()
	p.wantEach("[data-send-bar]:not([hidden]) [data-drafts]", "e.textContent", words)
}

func TestTheSendBarSaysWhatWillGo(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	first := p.review
	p.publish(numberedFile("a", 6))
	p.draft(p.site, "a", 6, "later")
	p.review = first
	p.open("")
	p.wantDrafts("1 draft, in a later turn")
	p.Wait(listening)
	p.draft(p.site, "a", 1, "from a program")
	p.wantDrafts("2 drafts, 1 of them in a later turn")
	p.wantTexts("from a program")

	p.run(`const send = fetch; window.sends = 0;
		window.fetch = (url, request) => (url.endsWith("/feedback") && sends++, send(url, request))`)
	p.clickTwice("send", says("2 comments sent to the agent"))
	p.act("send")
	if sends := browsertest.Eval[int](p, "sends"); sends != 1 {
		t.Errorf("the page sent %d times", sends)
	}
}

func TestSendsNoDraftThatThePageHasNotHeardOf(t *testing.T) {
	t.Parallel()
	withoutEvents := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/events") {
				<-r.Context().Done()
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	p := newCommentsTab(t, servertest.Options{Wrap: withoutEvents}, numberedFile("a", 5))
	p.draft(p.site, "a", 1, "read")
	p.open("")
	p.draft(p.site, "a", 2, "unread")
	p.act("send")
	p.Wait(says("Nothing was sent: the number of drafts has gone from 1 to 2"))
	p.wantStates("Draft", "Draft")
	p.wantDrafts("2 drafts")
	p.act("send")
	p.wantStates("Sent", "Sent")
	p.Navigate("about:blank")
}

func TestADoubleClickAnswersNoQuestion(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	p.draft(p.site, "a", 1, "stays")
	p.open("")
	p.run(`const send = fetch; window.deletes = 0;
		window.fetch = (url, request) => (request?.method === "DELETE" && deletes++, send(url, request))`)
	p.clickTwice("delete", says("Really delete?"))
	if deletes := browsertest.Eval[int](p, "deletes"); deletes != 0 {
		t.Error("a double click deleted the comment")
	}
	p.beginOn(`[data-after="3"]`)
	p.write("stays too")
	p.clickTwice("discard", says("Really discard?"))
	p.wantEach("textarea", "e.value", "stays too")
}

func TestAGuestSendsToTheOwner(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	guest := p.guest(model.RoleComment, "guest")
	p.draft(guest, "a", 1, "mine")
	p.openAs(guest, "")
	p.wantEach("[data-sends] button", "e.textContent", "Send to the owner")
	p.act("send")
	p.Wait(says("1 comment sent to the owner"))
}
