package browser_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/bytedance/sonic"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// commentsTab is a turn in the room "shop", open in a browser.
type commentsTab struct {
	filesPage
	site   *servertest.Site
	review string
}

func newCommentsTab(t *testing.T, options servertest.Options, patch string) *commentsTab {
	t.Helper()
	p := &commentsTab{site: servertest.Start(t, options)}
	p.filesPage = filesPage{browsertest.New(t), t}
	p.publish(patch)
	return p
}

func (p *commentsTab) publish(patch string) {
	p.review = p.site.Publish(model.Publication{Room: "shop", Agent: "claude"}, []byte(patch))
}

func (p *commentsTab) route(rest string) string { return "/api/v1/reviews/" + p.review + rest }

func (p *commentsTab) guest(role model.Role, name string) *servertest.Site {
	return p.site.As(p.site.Token(model.TokenRequest{Room: "shop", Role: role, Name: name}))
}

func (p *commentsTab) openAs(who *servertest.Site, rest string) {
	p.t.Helper()
	p.visit(who.ReviewLink(p.review) + rest)
	p.Wait(`document.querySelector('[data-comments="ready"]')`)
}

func (p *commentsTab) open(rest string) {
	p.t.Helper()
	p.openAs(p.site, rest)
}

func (p *commentsTab) json(value any) string {
	text, err := sonic.MarshalString(value)
	p.site.Must(err)
	return text
}

// draft writes a comment through the API, and returns its id.
func (p *commentsTab) draft(who *servertest.Site, path string, line int64, body string, attachments ...string) string {
	p.t.Helper()
	comment := model.NewComment{Location: model.Location{Path: path, Line: line}, Body: body, Attachments: attachments}
	return servertest.JSON[model.CreatedComment](
		who,
		http.StatusCreated,
		http.MethodPost,
		p.route("/comments"),
		p.json(comment),
	).ID
}

func (p *commentsTab) send(who *servertest.Site) {
	p.t.Helper()
	servertest.JSON[model.Sent](who, http.StatusOK, http.MethodPost, p.route("/feedback"), "{}")
}

func (p *commentsTab) threads() []model.Thread {
	p.t.Helper()
	return servertest.JSON[model.Threads](p.site, http.StatusOK, http.MethodGet, p.route("/comments"), "").Threads
}

// wantStored compares what the server holds, each thread as "path side first-last: text".
func (p *commentsTab) wantStored(want ...string) {
	p.t.Helper()
	var got []string
	for _, thread := range p.threads() {
		at := thread.Origin
		got = append(
			got,
			fmt.Sprintf("%s %s %d-%d: %s", at.Path, at.Side, at.Line, at.EndLine, thread.Comments[0].Body),
		)
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("the server holds %q, want %q", got, want)
	}
}

func (p *commentsTab) run(script string) {
	p.t.Helper()
	browsertest.Eval[chromedp.Void](p, "{"+script+"};undefined")
}

func (p *commentsTab) act(action string) {
	p.t.Helper()
	p.Click(`[data-action="` + action + `"]`)
}

// mouse moves to an element, and then presses or releases the button there.
func (p *commentsTab) mouse(selector string, then input.DispatchMouseEventType) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("document.querySelector(%q)", selector))
	at := browsertest.Eval[[2]float64](
		p,
		fmt.Sprintf(
			`{ const box = document.querySelector(%q).getBoundingClientRect(); [box.x + box.width / 2, box.y + 8] }`,
			selector,
		),
	)
	held := chromedp.ButtonNone
	if then == chromedp.MouseReleased {
		held = chromedp.ButtonLeft
	}
	p.Do(chromedp.MouseEvent(chromedp.MouseMoved, at[0], at[1], held))
	if then != chromedp.MouseMoved {
		p.Do(chromedp.MouseEvent(then, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
}

func (p *commentsTab) beginOn(line string) {
	p.t.Helper()
	p.mouse(line, chromedp.MouseMoved)
	p.Click(line + " > .plus")
}

// key presses a key of the page, without the letter that chromedp would type after it.
func (p *commentsTab) key(name string) {
	p.t.Helper()
	p.run(
		fmt.Sprintf(
			`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: %q, bubbles: true, cancelable: true}))`,
			name,
		),
	)
}

func (p *commentsTab) write(text string) {
	p.t.Helper()
	p.Wait(`document.activeElement.matches(".composer textarea")`)
	p.press(text)
}

func (p *commentsTab) save(text string) {
	p.t.Helper()
	p.write(text)
	p.Do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.wantEach(".composer", "1")
}

func (p *commentsTab) wantTexts(want ...string) {
	p.t.Helper()
	p.wantEach(".comment > .prose", "e.textContent.trim()", want...)
}

func (p *commentsTab) wantStates(want ...string) {
	p.t.Helper()
	p.wantEach(".comment .badge", "e.textContent", want...)
}

// wantInSight waits until a comment lies within the screen.
func (p *commentsTab) wantInSight(id string) {
	p.t.Helper()
	p.Wait(
		`((box) => box?.top > 0 && box.bottom <= innerHeight)(document.getElementById("comment-` + id + `")?.getBoundingClientRect())`,
	)
}

// numberedFile is a patch that adds a file whose lines all differ.
func numberedFile(path string, lines int) string {
	var patch strings.Builder
	fmt.Fprintf(
		&patch,
		"diff --git a/%s b/%[1]s\nnew file mode 100644\n--- /dev/null\n+++ b/%[1]s\n@@ -0,0 +1,%d @@\n",
		path,
		lines,
	)
	for line := range lines {
		fmt.Fprintf(&patch, "+line %d of %s\n", line+1, path)
	}
	return patch.String()
}

func TestCommentsOnLinesFilesAndTheReview(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"unified", "split"} {
		t.Run(layout, func(t *testing.T) {
			p := newCommentsTab(t, servertest.Options{}, variedPatch)
			p.open("&layout=" + layout)
			const tide = `[data-file="0"] `
			p.act("comment-file")
			p.save("file")

			p.mouse(tide+`[data-after="10"] > a`, chromedp.MousePressed)
			p.mouse(tide+`[data-after="12"] > a`, chromedp.MouseReleased)
			p.key("c")
			p.save("keys")

			p.mouse(tide+`[data-after="10"]`, chromedp.MouseMoved)
			p.mouse(".plus", chromedp.MousePressed)
			p.mouse(tide+`[data-after="11"]`, chromedp.MouseReleased)
			p.save("drag")

			p.Click(tide + `[data-after="12"] > a`)
			p.beginOn(tide + `[data-kind="deleted"]`)
			p.save("old")
			p.key("C")
			p.save("all")
			p.wantStored(
				"src/tide.go  0-0: file",
				"src/tide.go after 10-12: keys",
				"src/tide.go after 10-11: drag",
				"src/tide.go before 11-11: old",
				"  0-0: all",
			)
			p.wantEach("[data-comment-panel] .prose", "e.textContent.trim()", "all")
			p.wantEach("[data-drafts]", "e.textContent", "5 drafts")
			if layout == "split" {
				p.wantEach(
					".block .thread",
					`e.querySelector(".prose").textContent.trim() + " " + (e.offsetLeft > e.parentElement.offsetWidth / 2)`,
					"drag true",
					"old false",
					"keys true",
				)
				p.Click(`[data-set-layout="unified"]`)
			}
			p.wantEach(
				"[data-scroller] .threads",
				`(e.previousElementSibling.dataset.row ?? "heading") + " " + e.querySelector(".prose").textContent.trim()`,
				"heading file",
				"2 old",
				"3 drag",
				"4 keys",
			)
		})
	}
}

func TestKeepsWhatIsTypedBeforeTheFormOpens(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, variedPatch)
	p.open("&file=0&offset=1#line")
	p.Wait(`document.querySelector(".chosen")`)
	p.run(
		`for (const key of "cso") document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true, cancelable: true}))`,
	)
	p.Wait(`document.querySelector(".composer textarea")?.value === "so" && !document.querySelector(".pair")`)
}

func TestSuggestsRepliesEditsResolvesAndDeletes(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	p.open("")
	for _, key := range "...,>><c" {
		p.key(string(key))
	}
	p.write("Try")
	p.act("suggest")
	p.Wait(`document.querySelector("textarea").value.includes("suggestion")`)
	p.save("!")
	p.wantStored("a after 2-3: Try\n```suggestion\nline 2 of a\nline 3 of a!\n```\n")
	p.wantEach(".thread .suggestion figcaption", "e.textContent", "Suggested change")

	p.act("edit")
	p.run(`document.querySelector("textarea").select()`)
	p.save("first")
	p.act("reply")
	p.save("second")
	p.wantTexts("first", "second")
	p.act("resolve")
	p.wantTexts()
	p.act("toggle")
	p.act("reopen")
	p.wantEach(".thread:not([data-resolved]) .prose", "e.textContent.trim()", "first", "second")
	for _, left := range [][]string{{"first"}, nil} {
		p.Click(`.comment:nth-last-child(2) [data-action="delete"]`)
		p.Click(`[data-asking]`)
		p.wantTexts(left...)
	}
	p.wantStored()
}

func TestShowsEachStateOfACommentLive(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	id := p.draft(p.site, "a", 1, "mine")
	p.open("")
	p.wantStates("Draft")
	p.run(`navigator.clipboard.writeText = async (text) => (window.copied = text)`)
	p.act("prompt")
	p.Wait(`window.copied?.includes("mine") && copied.includes("line 1 of a")`)
	p.act("send")
	p.wantStates("Sent")

	feedback := servertest.JSON[model.Feedback](
		p.site,
		http.StatusOK,
		http.MethodGet,
		"/api/v1/feedback?room=shop&agent=claude",
		"",
	)
	confirmation := model.Confirmation{
		Room:     "shop",
		Agent:    "claude",
		Receipts: []model.Receipt{feedback.Comments[0].Receipt},
	}
	expect(t, p.site.Do(http.MethodPost, "/api/v1/feedback/confirm", p.json(confirmation)), "204")
	p.wantStates("Delivered")

	p.act("reply")
	p.write("half")
	answer := model.AgentComment{Room: "shop", Agent: "claude", ReplyTo: id, Body: "done"}
	servertest.JSON[model.CreatedComment](
		p.site,
		http.StatusCreated,
		http.MethodPost,
		"/api/v1/agent/comments",
		p.json(answer),
	)
	p.wantStates("Answered")
	p.save(" and half") // the focus has stayed
	p.act("queue")
	p.wantStates("Answered", "Queued")

	guest := p.guest(model.RoleComment, "guest")
	p.draft(guest, "a", 2, "theirs")
	p.send(guest)
	p.wantTexts("mine", "done", "half and half", "theirs")
	p.wantStates("Answered", "Queued", "Waiting for the owner")
	p.act("forward")
	p.wantStates("Answered", "Queued", "Sent")
}

func TestOffersEachRoleOnlyWhatItMayDo(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, numberedFile("a", 5))
	guest := p.guest(model.RoleComment, "guest")
	for _, who := range []*servertest.Site{p.site, guest} {
		p.draft(who, "a", 1, "text")
		p.send(who)
	}
	const controls = `:is([data-scroller], [data-send-bar]) [data-action]:not([hidden]), [data-action="comment-review"]`
	wantControls := func(who *servertest.Site, want string) {
		t.Helper()
		p.openAs(who, "")
		p.wantTexts("text", "text")
		p.mouse(`[data-after="1"]`, chromedp.MouseMoved)
		p.wantEach(controls, "e.dataset.action", strings.Fields(want)...)
	}
	wantControls(p.guest(model.RoleRead, "reader"), "")
	wantControls(guest, "comment-file comment-line reply resolve edit delete reply resolve comment-review prompt")
	p.site.Must(p.site.Store.SetArchived(t.Context(), "shop", true))
	wantControls(p.site, "")
}

func TestCommentsOnALineOutsideEveryHunk(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, string(patchtest.Sample(t)))
	p.open("")
	p.Click(`[data-expand="all"]`)
	const line = `[data-expanded][data-after="2"]`
	p.beginOn(line)
	p.save("outside")
	p.wantEach(line+" + .threads .prose", "e.textContent.trim()", "outside")
	text := browsertest.Eval[string](p, fmt.Sprintf("document.querySelector(%q).textContent", line))
	p.open("")
	p.wantEach("[data-scroller] .thread .quote", "e.textContent", text)
}
