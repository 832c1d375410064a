package server_test

import (
	"bytes"
	_ "embed"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/server"
)

//go:embed testdata/surface.js
var surfaceScript string

const scriptedSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><script>top.ran = true</script></svg>`

func pngOf(width int) string { return pngOfSize(width, 5) }

func pngOfSize(width, height int) string {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))) // writing to a buffer cannot fail
	return encoded.String()
}

// counted returns lines that say their numbers. Those named end in a word.
func counted(lines int, word string, named ...int) string {
	text := make([]string, lines)
	for i := range text {
		text[i] = fmt.Sprint("line ", i+1)
	}
	for _, number := range named {
		text[number-1] += " is " + word
	}
	return strings.Join(text, "\n") + "\n"
}

// sample returns the archive of a real working tree with one change of each kind.
func sample(t *testing.T) []byte {
	t.Helper()
	repo := gittest.New(t)
	var many []int
	for number := 1; number <= 600; number += 2 {
		many = append(many, number)
	}
	files := map[string][2]string{
		"a.txt":      {counted(200, "old", 50, 150), counted(200, "new", 50, 150)},
		"b.lock":     {"locked 1\n", "locked 2\n"},
		"c.txt":      {"if x {\ny\n}\n", "if x {\n\ty\n}\n"},
		"d.txt":      {"short\n", strings.Repeat("long ", 1000) + "end\n"},
		"e.png":      {pngOf(7), pngOf(9)},
		"f.svg":      {"<svg xmlns=\"http://www.w3.org/2000/svg\"/>", scriptedSVG},
		"g.bin":      {"\x00a", "\x00abc"},
		"h.txt":      {"a\r\n", "a\n"},
		"i.html":     {"a\n", "a\u202e\n"},
		"z-many.txt": {counted(700, "old", many...), counted(700, "new", many...)},
	}
	for name, sides := range files {
		repo.Write(name, sides[0])
	}
	repo.Commit("before")
	for name, sides := range files {
		repo.Write(name, sides[1])
	}
	return packCommit(t, repo)
}

// packCommit commits what was written, and returns the archive of that commit.
func packCommit(t *testing.T, repo *gittest.Repo) []byte {
	t.Helper()
	t.Chdir(repo.Dir)
	repo.Commit("after")
	in, err := input.Open(t.Context(), input.Request{Name: "HEAD"})
	repo.Must(err)
	defer in.Close()
	var packed bytes.Buffer
	_, err = in.Pack(t.Context(), driver.New(driver.Native()), &packed, input.Options{})
	repo.Must(err)
	return packed.Bytes()
}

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
			s := serve(t, packed)
			return func() { s.open(tab, "") }
		},
		"export": func(t *testing.T, tab *browsertest.Tab) func() {
			page := save(t, "review.html", exportOf(t, packed))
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
	v.run(fmt.Sprintf(`window.earlier = document.querySelector("[data-path]"); document.querySelector('[data-entry="%d"]').click()`, position))
	v.until(`!earlier.isConnected && document.querySelector('[data-path=%q]')`, path)
}

func (v *visit) want(expression, want string) {
	v.t.Helper()
	if got := browsertest.Eval[string](v.Tab, "String("+expression+")"); got != want {
		v.t.Errorf("%s: got %q, want %q", expression, got, want)
	}
}
