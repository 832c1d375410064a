package browser_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

const (
	warnsOfUnforwarded = `document.querySelector("[data-unforwarded]")?.checkVisibility()`
	commentsAreReady   = `document.querySelector('[data-comments="ready"]')`
)

// withHeldComment has a guest's comment on the second line of a turn.
func withHeldComment(t *testing.T, body string) (p *commentsTab, guest *servertest.Site) {
	p = newCommentsTab(t, servertest.Options{}, servertest.Patch)
	guest = p.guest(model.RoleComment, "Tester")
	p.draft(guest, "a.txt", 2, body)
	p.send(guest)
	return p, guest
}

func (p *commentsTab) wantBadges(want ...string) {
	p.t.Helper()
	p.wantEach(".comment .badge", "e.textContent", want...)
}

func TestTheOwnerDeclinesAndLaterForwards(t *testing.T) {
	t.Parallel()
	p, guest := withHeldComment(t, "Drop the tests")
	guestsTab := &commentsTab{filesPage{browsertest.New(t), t}, p.site, p.review}
	guestsTab.openAs(guest, "")
	p.open("")
	clickAround(p.Tab, `[data-action="decline"]`, func() { p.wantBadges("Declined") })
	guestsTab.wantBadges("Declined")
	guestsTab.wantEach(`[data-action="decline"], [data-unforwarded]`, "1")

	p.Wait("!" + warnsOfUnforwarded)
	p.act("reply")
	p.Wait(warnsOfUnforwarded)
	p.save("We keep them")
	p.Wait(warnsOfUnforwarded)
	p.act("forward")
	p.wantBadges("Sent", "Draft")
	p.Wait("!" + warnsOfUnforwarded)
}

func TestTheOwnerDeclinesWithoutScripts(t *testing.T) {
	t.Parallel()
	p, _ := withHeldComment(t, "Drop the tests")
	p.DisableScripts()
	p.Navigate(p.site.Origin + "/?key=" + p.site.Key)
	p.Follow("[data-waiting] .unscripted")
	p.Follow(`[data-action="decline"]`)
	p.wantBadges("Declined")
	p.Wait("!" + warnsOfUnforwarded)
	p.Click(".reply summary")
	p.Wait(warnsOfUnforwarded)
	p.Follow(`[data-action="forward-queue"]`)
	p.wantBadges("Queued")
}

func TestTwoGuestLinksWorkSideBySideUntilOneIsRevoked(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, servertest.Patch)
	token, err := p.site.Store.CreateToken(t.Context(), model.TokenRequest{Room: "shop", Role: model.RoleComment})
	p.site.Must(err)
	p.Navigate(p.site.Origin + "/r/shop?key=" + token.Secret)
	p.Navigate(p.site.Origin + "/?key=" + p.site.Token(model.TokenRequest{Room: "depot", Role: model.RoleRead}))
	p.wantEach(".rooms strong", "e.textContent", "depot", "shop")

	p.visit(p.site.Origin + model.ReviewPath(p.review))
	p.Wait(commentsAreReady + " && " + listening)
	p.beginOn(`[data-after="2"]`)
	p.save("In the first room")
	p.wantEach(`[data-send-bar] [data-action="send"]`, "e.textContent", "Send to the owner")
	p.Wait(`!document.querySelector('[data-send-bar] [data-action="queue"]')`)

	p.beginOn(`[data-after="1"]`)
	p.write("Too late")
	p.site.Must(p.site.Store.RevokeToken(t.Context(), token.ID))
	p.Wait(says("Your access has ended") + " && " + uncovered(`[data-action="send"]`))
	p.act("save")
	p.Wait(says("not saved: your access has ended") + " && !" + says("bearer"))
}

func TestAGuestLearnsOfARevocationThatCameOutOfSight(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, servertest.Patch)
	token, err := p.site.Store.CreateToken(t.Context(), model.TokenRequest{Room: "shop", Role: model.RoleRead})
	p.site.Must(err)
	p.openAs(p.site.As(token.Secret), "")
	p.Wait(listening)
	const change = `document.dispatchEvent(new Event("visibilitychange"))`
	p.run(`Object.defineProperty(document, "hidden", {value: true, configurable: true});` + change)
	p.site.Must(p.site.Store.RevokeToken(t.Context(), token.ID))
	p.run(`delete document.hidden;` + change)
	p.Wait(says("Your access has ended") + ` && document.documentElement.dataset.live === "ended"`)
}

func TestAForwardedPortSignsInCommentsAndFollows(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, servertest.Patch)
	target, err := url.Parse(p.site.Origin)
	p.site.Must(err)
	forwarder := httptest.NewServer(httputil.NewSingleHostReverseProxy(target)) // which leaves the Host as it came
	t.Cleanup(func() {
		forwarder.CloseClientConnections()
		forwarder.Close()
	})
	forwarded := p.site.As(p.site.Key)
	forwarded.Origin = strings.Replace(forwarder.URL, "127.0.0.1", "localhost", 1)
	p.openAs(forwarded, "")
	p.Wait(listening)
	p.beginOn(`[data-after="2"]`)
	p.save("Through the tunnel")
	p.wantStored("a.txt after 2-2: Through the tunnel")
	p.send(p.site)
	p.wantBadges("Sent")
	p.Navigate("about:blank")
}
