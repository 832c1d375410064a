package browser_test

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

// uncovered is true if an element is on the screen, with nothing over its middle.
func uncovered(selector string) string {
	return fmt.Sprintf(`((e, box = e.getBoundingClientRect()) =>
		e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))
	)(document.querySelector(%q))`, selector)
}

func TestTheInboxLeadsToWhatWaits(t *testing.T) {
	t.Parallel()
	tab, audit := auditor(t)
	p := &commentsTab{filesPage: filesPage{tab, t}, site: servertest.Start(t, servertest.Options{})}
	p.publish(servertest.Patch)
	p.site.Do(http.MethodPut, p.route("/seen"), "")
	p.Resize(360, 640)
	p.Navigate(p.site.Origin + "/?key=" + p.site.Key)
	p.Wait(says("You are up to date") + " && " + listening)
	p.Wait(`document.querySelector(".feed").offsetTop < document.querySelector(".rooms").offsetTop`)

	guest := p.guest(model.RoleComment, "Tester")
	p.draft(guest, "a.txt", 2, "Is **this** right?")
	p.send(guest)
	question := p.json(model.AgentComment{Review: p.review, Body: "Shall I go on?"})
	expect(t, p.site.Do(http.MethodPost, "/api/v1/agent/comments", question), "201")
	p.wantEach("[data-waiting] .excerpt", "e.innerText", "Shall I go on?", "Is this right?")
	p.Wait("!" + says("You are up to date"))
	audit("comments that wait")

	p.Follow(`[data-waiting] [action$="/dismiss"] button`)
	p.wantEach("[data-waiting] .excerpt", "e.innerText", "Is this right?")
	p.Follow("[data-waiting] .excerpt")
	p.Wait(commentsAreReady + " && " + uncovered(`[data-action="forward"]`))
}

func TestTheNoticeOfANewTurnCoversNothingAndCloses(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, servertest.Patch)
	p.draft(p.site, "a.txt", 2, "A draft")
	p.visit(p.site.Origin + "/r/shop?tab=workspace&key=" + p.site.Key)
	p.Wait(commentsAreReady + " && " + listening)
	p.publish(servertest.Patch)
	const clear = `[".viewer", ".bar", ".show-turns", ".sidebar"].every((other) => {
		const [a, b] = [".notices", other].map((each) => document.querySelector(each).getBoundingClientRect());
		return a.left >= b.right || a.right <= b.left || a.top >= b.bottom || a.bottom <= b.top; })`
	for _, width := range []int64{1920, 1280, 800, 360} {
		p.Resize(width, 640)
		p.Wait(clear + " && " + uncovered("[data-close-notice]") + " && " + uncovered(`[data-action="send"]`))
	}

	p.Click("[data-close-notice]")
	p.send(p.site)
	p.site.Publish(model.Publication{Room: "shop", Agent: "other"}, []byte(servertest.Patch))
	p.wantEach(".choice strong", "e.textContent", "claude", "other")
	p.wantEach("[data-notice]", "1")
	p.publish(servertest.Patch)
	p.wantEach("[data-notice]", "e.textContent", "New turn from claude")
}

func TestExcerptsOfCommentsArePlainText(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, servertest.Patch)
	id := p.draft(p.site, "a.txt", 2, "## Why\n**not** [this](https://example.com), `a_b < c`?\n```suggestion\nx\n```")
	p.site.Do(http.MethodPut, "/api/v1/comments/"+id+"/resolved", "")
	p.open("")
	p.act("comments")
	const want = "Why not this, a_b < c? (suggested change)"
	p.wantEach(".gist", `e.textContent.replace(/\s+/g, " ")`, want, want)
}

func TestTheSinceHeadingHasTheTimeAsOtherPlacesDo(t *testing.T) {
	t.Parallel()
	p := &commentsTab{filesPage: filesPage{browsertest.New(t), t}, site: servertest.Start(t, servertest.Options{})}
	publish := func(line string) {
		patch := []byte(patchtest.AddedLines("a", line))
		workspace := archive.View{Name: archive.Workspace, BaseRevision: "abc1234"}
		p.publish(string(patchtest.PackViews(t,
			pack.ViewSpec{Patch: bytes.NewReader(patch)}, pack.ViewSpec{Info: workspace, SameAsFirst: true})))
	}
	publish("one")
	seen := p.review
	p.site.Do(http.MethodPut, p.route("/seen"), "")
	publish("two")
	p.visit(p.site.Origin + "/r/shop?tab=workspace&view=since&key=" + p.site.Key)
	listed := browsertest.Eval[string](p, `document.querySelector('[data-turn="`+seen+`"] time').textContent`)
	p.wantEach(".masthead h1", "e.innerText", "Changes since you last looked, at the turn of "+listed)
}
