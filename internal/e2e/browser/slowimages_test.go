package browser_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestHoldsRowsStillWhileAnImageAboveThemLoads(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write("a.txt", "a\n")
	repo.Commit("before")
	repo.Write("b.png", patchtest.PNG(40, 300))
	repo.Write("c.txt", patchtest.Counted(300, ""))
	archive := patchtest.PackCommit(t, repo)

	for name, engine := range map[string]bool{"while scrolling": true, "before the engine starts": false} {
		t.Run(name, func(t *testing.T) {
			tab := browsertest.New(t)
			release := make(chan struct{})
			s := servertest.Start(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
				next = withLateImages(next, release)
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if engine || !strings.Contains(r.URL.Path, "/engine") { // its module, and the relay
						next.ServeHTTP(w, r)
					}
				})
			}})
			id := s.Publish(model.Publication{Room: "shop", Agent: "ada"}, archive)
			address := s.ReviewLink(id)
			tab.Navigate(address)
			tab.Wait(`document.documentElement.dataset.engine`)
			browsertest.Eval[chromedp.Void](tab, readerScript+`
				const row = document.querySelector('[data-path="c.txt"] [data-after="20"]');
				window.top20 = () => row.getBoundingClientRect().top;
				reader.scroller.scrollTop += 300;
				reader.settle()`)
			before := browsertest.Eval[float64](tab, "top20()")
			if engine {
				// In a frame, scroll events come before the news of changed sizes.
				browsertest.Eval[chromedp.Void](tab, `(function sway(step) {
					reader.scroller.scrollTop += step;
					requestAnimationFrame(() => sway(-step));
				})(1)`)
			}
			close(release)
			tab.Wait(`document.querySelector(".images img").offsetHeight > 300`)
			moved := browsertest.Eval[float64](tab, "reader.settle().then(top20)") - before
			if moved < -2 || moved > 2 {
				t.Errorf("the image moved the rows by %v pixels", moved)
			}
		})
	}
}
