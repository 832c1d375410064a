package server_test

import (
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestBrowserFirefoxCommentsOnALineFromTheOverview(t *testing.T) {
	fox := browsertest.NewFirefox(t)
	s := servertest.Start(t, servertest.Options{})
	d := deskAt(s, s.Publish(model.Publication{Room: homeRoom, Agent: "ada"}, []byte(codemod(3))))
	fox.Navigate(s.Origin + "/reviews/" + d.review + "?key=" + s.Key)
	fox.Wait(`document.querySelector('[data-comments="ready"]')`)

	fox.Click("[data-open-overview]")
	fox.Wait(overviewReady)
	fox.Click(`[data-finding="departs"] a.place`)
	fox.Wait(`document.querySelector('[aria-busy="false"] .chosen')?.textContent.includes("password")`)

	fox.Click(`[data-path="c/long.go"] [data-kind="added"][data-after="3001"] code`)
	fox.Click(".plus")
	fox.Wait(`document.activeElement.matches(".composer textarea")`)
	fox.Type("Not this")
	fox.Pick(`.composer [type="file"]`, savedFile(t, "shot.png", pngOf(7)))
	fox.Click(`[data-action="save"]`)
	fox.Wait(`document.querySelector(".thread .attachments img")?.naturalWidth === 7`)
	fox.Click(`[data-action="send"]`)
	fox.Wait(`document.querySelector(".comment .badge").textContent === "Sent"`)

	d.confirm(d.gets(forAda, "Not this"))
	fox.Wait(`document.querySelector(".comment .badge").textContent === "Delivered"`)
	if at := d.threads()[0].Origin; at.Path != "c/long.go" || at.Side != model.SideAfter || at.Line != 3001 {
		t.Errorf("the comment is at %+v", at)
	}
}
