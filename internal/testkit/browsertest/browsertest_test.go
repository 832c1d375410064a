package browsertest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/testkit/browsertest"
)

// Tests that find no request rely on this.
func TestOfflineStopsAndListsRequests(t *testing.T) {
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		var arrived atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrived.Add(1) }))
		defer server.Close()
		page := filepath.Join(t.TempDir(), "page.html")
		if err := os.WriteFile(page, []byte("<!doctype html><p>Text"), 0o600); err != nil {
			t.Fatal(err)
		}
		fetches := func(path string) bool {
			return browsertest.Eval[bool](
				browser,
				fmt.Sprintf(`fetch(%q, { mode: "no-cors" }).then(() => true, () => false)`, server.URL+path),
			)
		}
		browser.Navigate(browsertest.FileURL(page))
		if !fetches("/online") {
			t.Fatal("a request failed while online")
		}
		browser.GoOffline()
		browser.Navigate(browsertest.FileURL(page))
		if fetches("/offline") || arrived.Load() != 1 {
			t.Error("a request got through while offline")
		}
		if got := browser.Requests(); !slices.Contains(got, server.URL+"/offline") {
			t.Errorf("the request is not among %q", got)
		}
	})
}
