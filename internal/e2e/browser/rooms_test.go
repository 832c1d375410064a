package browser_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/binarytest"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

const listening = `document.documentElement.dataset.live === "open"`

func says(text string) string { return fmt.Sprintf("document.body.innerText.includes(%q)", text) }

// pushCommand returns a function that publishes with the built program to the site's data folder.
func pushCommand(s *servertest.Site) func(summary string, input []byte) {
	program, path := binarytest.Path(s.T), filepath.Join(s.T.TempDir(), "input")
	return func(summary string, input []byte) {
		s.T.Helper()
		s.Must(os.WriteFile(path, input, 0o600))
		push := exec.CommandContext(
			s.T.Context(),
			program,
			"push",
			"--room",
			"team/app",
			"--agent",
			"ada",
			"--summary",
			summary,
			path,
		)
		push.Env = append(os.Environ(), "QUIRE_DATA="+string(s.Dir), "QUIRE_URL=", "QUIRE_TOKEN=")
		if output, err := push.CombinedOutput(); err != nil {
			s.T.Fatalf("quire push: %v\n%s", err, output)
		}
	}
}

func awaitViewer(tab *browsertest.Tab) {
	tab.Wait(`document.documentElement.dataset.engine === "ready" && ` + listening)
	browsertest.Eval[chromedp.Void](tab, readerScript+"reader.settle()")
}

func TestFollowsATurnFromAnotherProcess(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Start(t, servertest.Options{})
	push := pushCommand(s)
	s.PublishTurn("team/app", "bo", "Earlier")
	tab.Do(chromedp.Navigate(s.Origin + "/r/team/app?key=" + s.Key))
	tab.Wait(listening)

	turn, turnLines := patchtest.Numbered(patchtest.Shape{Lines: 5})
	whole, lines := patchtest.Numbered(patchtest.Shape{Lines: 5}, patchtest.Shape{Lines: 30_000})
	push("Add the **tide** table", patchtest.PackViews(
		t,
		pack.ViewSpec{Patch: bytes.NewReader(turn)},
		pack.ViewSpec{
			Info:  archive.View{Name: archive.Workspace, Branch: "tides", BaseRevision: "abc1234"},
			Patch: bytes.NewReader(whole),
		},
	))
	tab.Wait(`document.querySelector(".card .prose strong")?.textContent === "tide"`)

	tab.Follow(`.sections a[href$="tab=workspace"]`)
	awaitViewer(tab)
	tab.Wait(sees(turnLines-1) + ` && !document.querySelector(".turn.unseen")`)
	tab.Follow(`.tabs a[href$="view=workspace"]`)
	awaitViewer(tab)
	tab.Do(chromedp.KeyEvent(kb.End))
	tab.Wait(
		sees(lines-1) + " && " + says("abc1234") +
			` && /^\/r\/team\/app\?.*turn=.*offset=/.test(location.pathname + location.search)`,
	)

	const place = `reader.settle().then(() => JSON.stringify([reader.scroller.getBoundingClientRect(), reader.visible()]))`
	before := browsertest.Eval[string](tab, place)
	push("A later turn", []byte(servertest.Patch))
	tab.Wait(says("New turn from ada") + ` && document.querySelectorAll(".turn").length === 2`)
	if after := browsertest.Eval[string](tab, place); after != before {
		t.Errorf("a new turn moved the rows from %s to %s", before, after)
	}
	tab.Follow("[data-notice]")
	tab.Wait(`document.querySelector('[data-path="a.txt"]')`)
}

func TestHoldsItsCardAndCatchesUp(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	var refusals atomic.Int32
	s := servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/api/v1/events" && refusals.Add(-1) >= 0 {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	for range 21 {
		s.PublishTurn("r", "ada", "Old")
	}
	token, err := s.Store.CreateToken(t.Context(), model.TokenRequest{Room: "r", Role: model.RoleRead})
	s.Must(err)
	tab.Do(chromedp.Navigate(s.Origin + "/r/r?key=" + token.Secret))
	tab.Wait(listening)
	const top = "Math.round(last.getBoundingClientRect().top)"
	before := browsertest.Eval[int](
		tab,
		`window.last = [...document.querySelectorAll(".card")].pop(); last.scrollIntoView(); `+top,
	)
	s.PublishTurn("r", "ada", "While reading")
	tab.Wait(says("While reading") + " && " + says("New turns"))
	if after := browsertest.Eval[int](tab, top); after != before {
		t.Errorf("the card being read moved from %d to %d", before, after)
	}

	setHidden := func(hidden bool) {
		browsertest.Eval[bool](tab, fmt.Sprintf(
			`Object.defineProperty(document, "hidden", {value: %t, configurable: true}).dispatchEvent(new Event("visibilitychange"))`,
			hidden,
		))
	}
	setHidden(true)
	tab.Wait(`document.documentElement.dataset.live === "closed"`)
	s.PublishTurn("r", "ada", "While hidden")
	refusals.Store(1)
	setHidden(false)
	tab.Wait(says("While hidden") + " && " + listening)
	s.PublishTurn("r", "ada", "After a reconnect")
	tab.Wait(says("After a reconnect"))

	expect(t, s.Do(http.MethodDelete, "/api/v1/tokens/"+token.ID, ""), "204")
	tab.Wait(says("Your access has ended"))
}

func TestSendsFormsWithoutScripts(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	tab.DisableScripts()
	s := servertest.Start(t, servertest.Options{})
	s.PublishTurn("r", "ada", "A turn")
	tab.Do(chromedp.Navigate(s.Origin + "/?key=" + s.Key))
	tab.Follow(".card .seen")
	tab.Wait(says("You are up to date"))
	tab.Do(chromedp.Click(chromedp.CSS(".bar summary")))
	tab.Follow(`[action="/sign-out"] button`)
	tab.Do(chromedp.Navigate(s.Origin + "/r/r"))
	tab.Wait(says("quire link") + " && !" + says("A turn"))
}
