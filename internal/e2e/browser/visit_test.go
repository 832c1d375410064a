package browser_test

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/server"
)

//go:embed testdata/surface.js
var surfaceScript string

// A visit is a review that is open in a browser.
type visit struct {
	*browsertest.Tab
	t    *testing.T
	load func()
}

// inEachForm runs a test on a served page, on an export and in the offline viewer.
func inEachForm(t *testing.T, packed []byte, test func(*visit)) {
	save := func(t *testing.T, name string, content []byte) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for name, prepare := range map[string]func(*testing.T, *browsertest.Tab) func(){
		"served": func(t *testing.T, tab *browsertest.Tab) func() {
			s := servertest.Serve(t, packed)
			return func() { openReview(tab, s, "") }
		},
		"export": func(t *testing.T, tab *browsertest.Tab) func() {
			page := save(t, "review.html", servertest.Export(t, packed))
			return func() { tab.Navigate(browsertest.FileURL(page)) }
		},
		"viewer": func(t *testing.T, tab *browsertest.Tab) func() {
			var viewer bytes.Buffer
			if err := server.WriteViewer(t.Context(), &viewer); err != nil {
				t.Fatal(err)
			}
			page, review := save(t, "viewer.html", viewer.Bytes()), save(t, "review.quire", packed)
			return func() {
				tab.Navigate(browsertest.FileURL(page))
				tab.Pick(`input[type="file"]`, review)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			tab := browsertest.New(t)
			v := &visit{tab, t, prepare(t, tab)}
			v.open()
			test(v)
		})
	}
}

func (v *visit) open() {
	v.t.Helper()
	v.load()
	v.Wait(`document.querySelector(".live [data-entry]")`)
	v.run(readerScript + surfaceScript)
}

func (v *visit) run(script string) {
	v.t.Helper()
	browsertest.Eval[chromedp.Void](v.Tab, script)
}

// until waits for an expression to be true while no rows are being read.
func (v *visit) until(format string, values ...any) {
	v.t.Helper()
	v.Wait(`reader.scroller.ariaBusy !== "true" && (` + fmt.Sprintf(format, values...) + ")")
}

func (v *visit) press(keys string) {
	v.t.Helper()
	v.Do(chromedp.KeyEvent(keys))
}

func (v *visit) goToFile(position int, path string) {
	v.t.Helper()
	v.run(
		fmt.Sprintf(
			`window.earlier = document.querySelector("[data-path]"); document.querySelector('[data-entry="%d"]').click()`,
			position,
		),
	)
	v.until(`!earlier.isConnected && document.querySelector('[data-path=%q]')`, path)
}

func (v *visit) want(expression, want string) {
	v.t.Helper()
	if got := browsertest.Eval[string](v.Tab, "String("+expression+")"); got != want {
		v.t.Errorf("%s: got %q, want %q", expression, got, want)
	}
}
