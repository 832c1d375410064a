package browser_test

import (
	"testing"

	"encoding/json"
	"net/http"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestFirefoxCommentsOnALineFromTheOverview(t *testing.T) {
	t.Parallel()
	fox := browsertest.NewFirefox(t)
	s := servertest.Start(t, servertest.Options{})
	review := s.Publish(model.Publication{Room: "shop", Agent: "ada"}, []byte(codemod(3)))
	fox.Navigate(s.ReviewLink(review))
	fox.Wait(`document.querySelector('[data-comments="ready"]')`)

	fox.Click("[data-open-overview]")
	fox.Wait(overviewReady)
	fox.Click(`[data-finding="departs"] a.place`)
	fox.Wait(`document.querySelector('[aria-busy="false"] .chosen')?.textContent.includes("password")`)

	fox.Click(`[data-path="c/long.go"] [data-kind="added"][data-after="3001"] code`)
	fox.Click(".plus")
	fox.Wait(`document.activeElement.matches(".composer textarea")`)
	fox.Type("Not this")
	fox.Pick(`.composer [type="file"]`, savedFile(t, "shot.png", patchtest.PNG(7, 5)))
	fox.Click(`[data-action="save"]`)
	fox.Wait(`document.querySelector(".thread .attachments img")?.naturalWidth === 7`)
	fox.Click(`[data-action="send"]`)
	fox.Wait(`document.querySelector(".comment .badge").textContent === "Sent"`)

	feedback := servertest.JSON[model.Feedback](
		s,
		http.StatusOK,
		http.MethodGet,
		"/api/v1/feedback?room=shop&agent=ada",
		"",
	)
	if len(feedback.Comments) != 1 || feedback.Comments[0].Body != "Not this" {
		t.Fatalf("the agent got %+v", feedback.Comments)
	}
	confirmation, err := json.Marshal(
		model.Confirmation{Review: review, Receipts: []model.Receipt{feedback.Comments[0].Receipt}},
	)
	s.Must(err)
	expect(t, s.Do(http.MethodPost, "/api/v1/feedback/confirm", string(confirmation)), "204")
	fox.Wait(`document.querySelector(".comment .badge").textContent === "Delivered"`)
	if at := s.Threads(review)[0].Origin; at.Path != "c/long.go" || at.Side != model.SideAfter || at.Line != 3001 {
		t.Errorf("the comment is at %+v", at)
	}
}
