package browser_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

// plottedNotebook has its count on line 3, its image on line 4, and its source on line 6.
func plottedNotebook(number int) string {
	image, _ := json.Marshal([]byte(patchtest.PNG(10*number, 10)))
	return fmt.Sprintf(`{"nbformat": 4, "cells": [
{"cell_type": "code",
"execution_count": %d,
"outputs": [{"output_type": "display_data", "data": {"image/png": %s}}],
"source": [
"plot(%[1]d)"
]}]}
`, number, image)
}

func plottedChange(t *testing.T) []byte {
	return patchtest.PackChange(t, map[string][2]string{
		"a.ipynb": {plottedNotebook(1), plottedNotebook(2)}, "b.txt": {"", patchtest.Lines("b", 100)},
	})
}

func analysedWith(t *testing.T, packed []byte, forged ...archive.Extension) []byte {
	t.Helper()
	source, err := pack.Analyse(t.Context(), driver.New(driver.Native()), patchtest.Source(packed), nil)
	if err == nil {
		source, err = pack.Extend(source, forged...)
	}
	whole := make([]byte, source.Size)
	if n, _ := source.Bytes.ReadAt(whole, 0); err != nil || n < len(whole) {
		t.Fatal(err)
	}
	return whole
}

func TestSwitchesBetweenANotebookAndItsRows(t *testing.T) {
	t.Parallel()
	const pressed = `document.querySelector('.form-switch [aria-pressed="true"]').textContent`
	inEachForm(t, analysedWith(t, plottedChange(t)), func(v *visit) {
		v.until(`[...document.querySelectorAll(".form img")].map((image) => image.naturalWidth).join() === "10,20"`)
		v.want(pressed, "Readable")
		v.Click(`.form-switch [aria-pressed="false"]`)
		v.until(`document.querySelector('[data-path="a.ipynb"] [data-after="3"]')`)
		v.want(pressed, "Raw")
	})
}

func TestCommentsAndSearchesInAReadableForm(t *testing.T) {
	t.Parallel()
	p := newCommentsTab(t, servertest.Options{}, string(plottedChange(t)))
	p.draft(p.site, "a.ipynb", 3, "On a line that the form leaves out")
	p.open("&layout=split")
	p.wantEach(".form-label + .threads .prose", "e.textContent.trim()", "On a line that the form leaves out")
	p.beginOn(`.form [data-new="6"]`)
	p.save("On the source")
	p.wantStored("a.ipynb after 3-3: On a line that the form leaves out", "a.ipynb after 6-6: On the source")
	p.wantEach(`.form [data-new="6"] + .threads .prose`, "e.textContent.trim()", "On the source")

	p.key("/")
	p.press("plot(2)\r")
	p.wantEach(".chosen > code", "e.textContent", `"plot(2)"`)
}

func TestLeavesAFileRawUnderItsReader(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	p := newCommentsTab(t, servertest.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/analysis") {
				select {
				case <-release:
				case <-r.Context().Done():
				}
			}
			next.ServeHTTP(w, r)
		})
	}}, string(plottedChange(t)))
	p.open("")
	p.Click(`[data-after="3"] > code`)
	close(release)
	p.wantEach(`.form-switch [aria-pressed="true"]`, "e.textContent", "Raw")
	p.key("d") // which would do the opposite if the form were on its way
	p.wantEach(".form-label", "e.textContent", "Notebook, by cell")
}

func TestCleansAForgedReadableForm(t *testing.T) {
	t.Parallel()
	forged, _ := json.Marshal(`<div class="form"><p class="form-label" id="x" onclick="1">Forged</p>` +
		`<img src="other.png" onerror="1"><a href="other.html">a</a><script>1</script></div>`)
	packed := analysedWith(t, plottedChange(t), archive.Extension{Name: "explanation/0/readable/0", Data: forged})
	inEachForm(t, packed, func(v *visit) {
		v.until(`document.querySelector(".form")`)
		if !strings.HasSuffix(v.t.Name(), "served") {
			v.want(`document.querySelector(".form").innerHTML`, `<p class="form-label">Forged</p><img>a1`)
		} else { // a server makes its own
			v.want(`document.querySelector(".form-label").textContent`, "Notebook, by cell")
		}
	})
}
