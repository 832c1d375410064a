package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

// The smallest screen that a phone's browser commonly leaves to a page.
const phoneWidth, phoneHeight = 360, 574

// described is a review with a repository, a branch, two authors and a message.
func described(t *testing.T) []byte {
	spec := patchtest.Spec(patchtest.GoSource(50))
	spec.Manifest = archive.Manifest{
		Title: "Move the gateway from payments to billing", Summary: patchtest.Lines("Reason", 30),
		Repository: "shop", Authors: []string{"Ada", "<Bob>"},
	}
	spec.Views[0].Info = archive.View{Name: archive.Contribution, State: archive.StateReady, Branch: "billing"}
	return patchtest.PackSpec(t, spec)
}

func wantRoomForCode(t *testing.T, tab *browsertest.Tab) {
	t.Helper()
	tab.Resize(phoneWidth, phoneHeight)
	tab.Wait(`innerWidth === 360 && document.querySelector('[data-comments="ready"]')`)
	top := browsertest.Eval[float64](tab, `document.querySelector("[data-scroller]").getBoundingClientRect().top`)
	if top > phoneHeight/5.0 {
		t.Errorf("the rows start at %v of %d pixels", top, phoneHeight)
	}
	const hardToHit = `[...document.querySelectorAll(":is(.masthead, .tools, .heading) :is(button, summary, label, .button), .show-turns")]
		.filter((control) => control.checkVisibility())
		.filter((control) => {
			const { x, y, width, height, right } = control.getBoundingClientRect();
			const covered = !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
			return width < 32 || height < 36 || right > innerWidth || covered;
		}).map((control) => control.outerHTML)`
	if controls := browsertest.Eval[[]string](tab, hardToHit); len(controls) > 0 {
		t.Errorf("hard to hit: %q", controls)
	}
}

func TestTheHeaderSaysWhereAChangeIsFromInLittleRoom(t *testing.T) {
	t.Parallel()
	inEachForm(t, described(t), func(v *visit) {
		v.want(
			`surface.all(".masthead [data-fact]").map((fact) => fact.innerText).join("|")`,
			"shop|billing|Ada, <Bob>",
		)
		v.want(`reader.scroller.getBoundingClientRect().top < 100`, "true")
		v.Click(".message > summary")
		v.Wait(`surface.text(".message").includes("Reason 29")`)
		v.Click(".message > summary")

		wantRoomForCode(v.t, v.Tab)
		v.Click(".options > summary")
		v.Click(`.options [data-set-layout="split"]`)
		v.until(`document.querySelector(".pair")`)
		v.Click(".show-details > summary")
		v.Wait(`surface.all(".totals, .message").every((part) => part.checkVisibility())`)
	})
}

func TestTheWorkspaceTabLeavesAPhoneRoomForCode(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Start(t, servertest.Options{})
	id := s.Publish(model.Publication{Room: "shop", Agent: "ada", Summary: "Moved it.\n\n- One\n- Two"}, described(t))
	tab.Navigate(s.ReviewLink(id))
	wantRoomForCode(t, tab)
	tab.Follow(`.byline [title="Room"]`)
	tab.Follow(`.sections a:last-child`)
	wantRoomForCode(t, tab)
	tab.Click(".show-details > summary")
	tab.Wait(
		`[".remarks .prose", "[data-seen] button"].every((part) => document.querySelector(part).checkVisibility())`,
	)
}

func TestAHeadingShowsARenameOnceInTwoLines(t *testing.T) {
	t.Parallel()
	const (
		above = "services/checkout/src/main/java/com/example/enterprise/commerce/"
		below = "/internal/adapters/gateway/AbstractGatewayClientFactoryBean.java"
	)
	repo := gittest.New(t)
	repo.Write(above+"payment"+below, patchtest.Counted(50, "old", 9))
	repo.Commit("before")
	repo.Git("mv", above+"payment", above+"billing")
	repo.Write(above+"billing"+below, patchtest.Counted(50, "new", 9))
	repo.Write("shot.png", patchtest.PNG(20, 20))
	s := servertest.Serve(t, patchtest.PackCommit(t, repo))
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		browser.Resize(phoneWidth, phoneHeight)
		openPlace(browser, s.ReviewLink(s.ID))
		browsertest.Eval[chromedp.Void](browser, `void (window.heading = document.querySelector(".heading"))`)
		wantSettled(t, browser, `heading.querySelector("h2").textContent`, above+"{payment → billing}"+below)
		wantSettled(t, browser, `heading.offsetHeight`, "40")
		wantSettled(t, browser, `[...heading.querySelectorAll(".previous, .previous + span")]
			.map((part) => part.scrollWidth <= part.clientWidth + 1)`, "true,true")
		wantSettled(t, browser, `/no lines/.test(document.querySelector('[data-path="shot.png"]').innerText)`, "false")
	})
}
