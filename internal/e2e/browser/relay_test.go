package browser_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// serveWith serves a patch, and lets intercept answer a request instead, or hold it up.
func serveWith(t *testing.T, patch []byte, intercept func(path string) (answered bool)) *servertest.KeptReview {
	return servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if intercept(r.URL.Path) {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
	}}).Serve(patchtest.Pack(t, patch))
}

func TestTheServerDrawsRowsUntilTheEngineHasCome(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, lines := patchtest.Mixed()
	var relayed atomic.Int64
	engineMayCome := make(chan struct{})
	s := serveWith(t, patch, func(path string) bool {
		if strings.HasSuffix(path, ".wasm") {
			select {
			case <-engineMayCome:
			case <-t.Context().Done():
			}
		} else if strings.Contains(path, "/engine/") {
			relayed.Add(1)
		}
		return false
	})
	tab.Navigate(s.ReviewLink(s.ID))
	tab.Wait(`document.querySelector("[data-viewer].live")`)
	browsertest.Eval[chromedp.Void](tab, readerScript+"reader.settle()")
	tab.Do(chromedp.KeyEvent(kb.End))
	tab.Wait(sees(lines - 1))

	close(engineMayCome)
	tab.Wait(`document.documentElement.dataset.engine === "ready"`)
	browsertest.Eval[chromedp.Void](tab, "reader.settle()")
	before := relayed.Load()
	patchtest.WantEachOnce(t, "up", browsertest.Eval[[]int](tab, "reader.sweep(-600)"), lines)
	if more := relayed.Load() - before; before == 0 || more > 0 {
		t.Errorf("the server answered %d calls before the engine came, and %d after", before, more)
	}
}

func TestEveryRowCanBeReadWithOnlyOneOfTheTwoEngines(t *testing.T) {
	t.Parallel()
	for missing, state := range map[string]string{".wasm": "relayed", "/engine/": "ready"} {
		t.Run(state, func(t *testing.T) {
			tab := browsertest.New(t)
			patch, lines := patchtest.Mixed()
			s := serveWith(t, patch, func(path string) bool { return strings.Contains(path, missing) })
			tab.Navigate(s.ReviewLink(s.ID))
			tab.Wait(`document.documentElement.dataset.engine === "` + state + `"`)
			alert := browsertest.Eval[string](tab, `document.querySelector("[data-alert]").textContent`)
			if strings.Contains(alert, "search and the Overview are off") != (state == "relayed") {
				t.Errorf("got the alert %q", alert)
			}
			browsertest.Eval[chromedp.Void](tab, readerScript+"reader.settle()")
			patchtest.WantEachOnce(t, "down", browsertest.Eval[[]int](tab, "reader.sweep(600)"), lines)
		})
	}
}
