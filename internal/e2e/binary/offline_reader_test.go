package binary_test

import (
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

//go:embed testdata/offline.js
var offlineScript string

const engineReady = `document.documentElement.dataset.engine === "ready"`

// row is a line as a reader sees it. A number is 0 where it has none.
type row struct {
	Path, Kind    string
	Before, After int
	Text          string
}

// servedView is every row on every page that the server gives for a view.
type servedView struct {
	name string
	rows []row
}

// servedViews publishes a file and reads it back. Without names it reads the first view.
func servedViews(site *servertest.Site, content string, names ...string) (views []servedView) {
	site.T.Helper()
	review := "/api/v1/reviews/" + site.Publish(model.Publication{Room: "reference"}, []byte(content))
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		view := servedView{name: name}
		list := servertest.JSON[struct{ Files []struct{ Path string } }](
			site,
			http.StatusOK,
			http.MethodGet,
			review+"/files?view="+name,
			"",
		)
		for i, file := range list.Files {
			view.rows = append(
				view.rows,
				servedRows(site, fmt.Sprintf("%s/page?view=%s&file=%d", review, name, i), file.Path)...)
		}
		views = append(views, view)
	}
	return views
}

func servedRows(site *servertest.Site, pageURL, path string) (rows []row) {
	site.T.Helper()
	for offset := new(int); offset != nil; {
		page := servertest.JSON[struct {
			Lines      []row
			NextOffset *int
		}](site, http.StatusOK, http.MethodGet, fmt.Sprint(pageURL, "&offset=", *offset), "")
		for _, line := range page.Lines {
			line.Path = path
			rows = append(rows, line)
		}
		offset = page.NextOffset
	}
	return rows
}

// offlineReader has one file open in a browser that is offline.
type offlineReader struct {
	browsertest.Browser
	t   *testing.T
	url string
	// earlier counts the requests of the pages before this one.
	earlier int
}

func openOffline(t *testing.T, browser browsertest.Browser, path string) offlineReader {
	t.Helper()
	r := offlineReader{browser, t, browsertest.FileURL(path), len(browser.Requests())}
	r.Navigate(r.url)
	r.run(offlineScript)
	return r
}

func (r offlineReader) run(statements string) {
	r.t.Helper()
	browsertest.Eval[bool](r, "(async () => {"+statements+"\nreturn true; })()")
}

func (r offlineReader) pick(path string) {
	r.t.Helper()
	r.Wait(engineReady)
	r.Pick(`input[type="file"]`, path)
}

func (r offlineReader) awaitRows() {
	r.t.Helper()
	r.Wait(
		engineReady + ` && document.querySelector(".live") && reader.onScreen().length && !document.querySelector("[data-indexing]")`,
	)
}

func (r offlineReader) awaitText(text string) {
	r.t.Helper()
	r.Wait(fmt.Sprintf("reader.sees(%q)", text))
}

func (r offlineReader) complaint() string {
	r.t.Helper()
	r.Wait("reader.complaints()")
	return browsertest.Eval[string](r, "reader.complaints()")
}

// wantViews reads each view from top to bottom.
func (r offlineReader) wantViews(views []servedView) {
	r.t.Helper()
	for _, view := range views {
		r.awaitRows()
		if view.name != "" {
			r.Click(`[aria-label="Views"] a[href*="view=` + view.name + `"]`)
			r.Wait(`document.querySelector('.live[data-view="` + view.name + `"]')`)
			r.awaitRows()
		}
		r.Press(browsertest.End)
		r.awaitText(view.rows[len(view.rows)-1].Text)
		r.Press(browsertest.Home)
		r.Wait(`reader.scroller.scrollTop === 0 && reader.onScreen()[0]?.matches('[data-file="0"] [data-row="0"]')`)
		wantRows(r.t, view, browsertest.Eval[[]row](r, "reader.sweep()"))
		equal(r.t, "failures shown", browsertest.Eval[string](r, "reader.complaints()"), "")
	}
}

func wantRows(t *testing.T, view servedView, got []row) {
	t.Helper()
	for i := range min(len(got), len(view.rows)) {
		if got[i] != view.rows[i] {
			t.Fatalf("view %q, row %d: got %.200v, the server has %.200v", view.name, i, got[i], view.rows[i])
		}
	}
	if len(got) != len(view.rows) {
		t.Fatalf("view %q has %d rows, the server has %d", view.name, len(got), len(view.rows))
	}
}

// wantNoTrace checks that the page asked for nothing, ran no review text and stored none.
func (r offlineReader) wantNoTrace() {
	r.t.Helper()
	policy := browsertest.Eval[string](
		r,
		`document.querySelector('meta[http-equiv="Content-Security-Policy" i]')?.content ?? ""`,
	)
	if !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "http") ||
		strings.Contains(policy, "*") {
		r.t.Errorf("the policy allows requests: %q", policy)
	}
	if blocked := browsertest.Eval[[]string](r, "reader.blocked"); len(blocked) > 0 {
		r.t.Errorf("the page broke its own policy with %q", blocked)
	}
	if browsertest.Eval[bool](r, `"ran" in window || document.querySelector("#planted") !== null`) {
		r.t.Error("review text became markup")
	}
	stored := browsertest.Eval[struct {
		Text       string
		Containers []string
	}](r, "reader.stored()")
	if strings.Contains(stored.Text, reviewWord) || len(stored.Containers) > 0 {
		r.t.Errorf("the browser stores %.300v", stored)
	}
	others := slices.DeleteFunc(r.Requests()[r.earlier:], func(url string) bool { return url == r.url })
	if len(others) > 0 {
		r.t.Errorf("the page requested %q", others)
	}
}
