package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// clickAround makes a double click, whose second half comes once between has returned.
func clickAround(tab *browsertest.Tab, selector string, between func()) {
	tab.Wait(fmt.Sprintf("document.querySelector(%q)", selector))
	at := browsertest.Eval[[2]float64](tab, fmt.Sprintf(`{
		const box = document.querySelector(%q).getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2] }`, selector))
	tab.Do(chromedp.MouseClickXY(at[0], at[1]))
	between()
	tab.Do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
}

func TestDeleteReviewSaysWhatGoesAndTakesASecondClick(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	tab.DisableScripts()
	var answered atomic.Bool
	deleted := make(chan struct{})
	s := servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/delete") || answered.Swap(true) {
				next.ServeHTTP(w, r)
				return
			}
			// The page stays, as it does while the answer to the first click is on its way.
			next.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusNoContent)
			close(deleted)
		})
	}})
	page := model.ReviewPath(s.PublishTurn("r", "ada", "A turn"))
	s.Submit(page+"/comments", "body", "Mine")
	tab.Navigate(s.Origin + page + "/delete?room=r&key=" + s.Key)
	tab.Wait(says("1 thread of comments") + " && " + says("Purge its contents"))
	clickAround(tab, ".confirm button", func() { <-deleted })
	tab.Wait(`location.pathname === "/r/r" && ` + says("No turns yet"))
}

func TestASecondClickDoesNotReachTheNextCard(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Start(t, servertest.Options{})
	s.PublishTurn("r", "ada", "Earlier")
	s.PublishTurn("r", "ada", "Later")
	tab.Navigate(s.Origin + "/?key=" + s.Key)
	tab.Wait(listening)
	browsertest.Eval[int](tab, `addEventListener("submit", () => window.submits++); window.submits = 0`)
	clickAround(tab, ".card .seen", func() { tab.Wait("!" + says("Later")) })
	if submits := browsertest.Eval[int](tab, "submits"); submits != 1 {
		t.Errorf("a double click marked %d turns as seen", submits)
	}
}

func TestASecondClickDoesNotReopenAThreadWithoutScripts(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	tab.DisableScripts()
	s := servertest.Start(t, servertest.Options{})
	page := model.ReviewPath(s.PublishTurn("r", "ada", "A turn")) + "/comments"
	s.Submit(page, "body", "Mine")
	tab.Navigate(s.Origin + page + "?key=" + s.Key)
	const box = `document.querySelector(".thread > header button").getBoundingClientRect()`
	resolve := browsertest.Eval[float64](tab, box+".left")
	tab.Follow(`[data-action="resolve"]`)
	if reopen := browsertest.Eval[float64](tab, box+".right"); reopen > resolve {
		t.Errorf("Reopen reaches to %v, under a pointer on Resolve at %v", reopen, resolve)
	}
}
