package binary_test

import (
	"fmt"
	"testing"

	"github.com/quire-review/quire/internal/testkit/browsertest"
)

func openView(t *testing.T, tab *browsertest.Tab, v viewer) offlineReader {
	t.Helper()
	r := offlineReader{Browser: tab, t: t}
	r.Navigate(v.URL)
	r.run(offlineScript)
	r.Wait(`document.querySelector('[data-comments="ready"]')`)
	return r
}

func (r offlineReader) awaitBar(words string) {
	r.t.Helper()
	r.Wait(fmt.Sprintf(`document.querySelector("[data-send-bar]:not([hidden])").innerText.includes(%q)`, words))
}

func TestViewComesBackOnItsAddressWithUnsavedText(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := newShell(t)
	s.Write("a.txt", "kept\nnew\n")
	first := s.view(s.command("--json", "--no-open"))
	r := openView(t, tab, first)
	r.beginOn(`[data-after="2"]`)
	r.fill("textarea", "precious")
	_, warning := s.firstWarning()
	contains(t, warning, first.Origin[len("http://"):]+" is taken")
	first.kill()
	r.awaitBar("The command has ended")

	cmd := s.command("--json", "--no-open")
	stdout, stderr := s.started(cmd)
	second := decode[viewer](t, s.line(stdout))
	equal(t, "the address", second.Origin, first.Origin)
	r.Wait(`!document.querySelector("[data-ended]")`)
	r = openView(t, tab, second)
	r.wantEach("textarea", "e.value", "precious")
	r.Click(`[data-action="save"]`)
	r.awaitBar("1 draft")
	r.Click(`[data-action="send"]`)
	collect := "quire feedback --review " + second.Review
	r.awaitBar(collect)
	contains(t, s.line(stderr), collect)
	contains(t, s.quire("feedback", "--review", second.Review), "> precious")
	r.wantEach("[data-standing]", "e.textContent", "")
}

func TestThePageOfAWaitingCommandFinishesIt(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := newShell(t)
	s.Write("a.txt", "kept\nnew\n")
	cmd := s.command("view", "--wait", "--json", "--no-open")
	stdout, _ := s.started(cmd)
	r := openView(t, tab, decode[viewer](t, s.line(stdout)))
	r.awaitBar("Finish without comments")
	r.Click(`[data-action="send"]`)
	contains(t, s.rest(cmd, stdout), `"comments":[]`)
	r.awaitBar("The command has your answer, and has ended")
	r.run(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "C", bubbles: true }))`)
	r.wantEach(".composer, [data-sends] button", "1", "")
}
