// Package browsertest drives a headless Chromium or Firefox for tests.
package browsertest

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	tabTimeout   = 10 * time.Minute
	waitTimeout  = 2 * time.Minute
	longestPause = 80 * time.Millisecond
)

// Browser is what a test can do in both Chromium and Firefox. Its methods fail the test on an error.
type Browser interface {
	Navigate(url string)
	Resize(width, height int64)
	Click(selector string)
	Pick(selector, path string)
	Press(key Key)
	Wait(expression string)
	GoOffline()
	Requests() []string

	evaluate(expression string) (encoded []byte, err error)
	test() testing.TB
}

// Key is a key of the keyboard, as each protocol spells it.
type Key struct{ chromium, webDriver string }

// The keys that tests press.
var (
	Home = Key{kb.Home, "\uE011"}
	End  = Key{kb.End, "\uE010"}
)

// Each runs a test once in each browser.
func Each(t *testing.T, test func(*testing.T, Browser)) {
	t.Run("Chromium", func(t *testing.T) { test(t, New(t)) })
	t.Run("Firefox", func(t *testing.T) { test(t, NewFirefox(t)) })
}

// FileURL returns the address of a file, given its absolute path.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](browser Browser, expression string) (value T) {
	browser.test().Helper()
	encoded, err := browser.evaluate(expression)
	if _, unwanted := any(value).(chromedp.Void); err == nil && !unwanted {
		err = json.Unmarshal(encoded, &value)
	}
	if err != nil {
		browser.test().Fatalf("%.120s: %v", expression, err)
	}
	return value
}

// wait also outlasts errors, since the page may be loading or may lack an element yet. It asks less and less often,
// to leave the processor to a page that is slow.
func wait(browser Browser, expression string) {
	browser.test().Helper()
	deadline := time.Now().Add(waitTimeout)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, longestPause) {
		value, err := browser.evaluate("Boolean(" + expression + ")")
		if err == nil && string(value) == "true" {
			return
		}
		if time.Now().After(deadline) {
			shown := Eval[string](browser, `document.body?.innerText ?? ""`)
			browser.test().Fatalf("not true after %v: %s\nError: %v\nThe page shows %.500q",
				waitTimeout, expression, err, shown)
		}
		time.Sleep(pause)
	}
}

// base is what the two browsers share.
type base struct {
	t        testing.TB
	mutex    sync.Mutex
	requests []string
}

func (b *base) test() testing.TB { return b.t }

func (b *base) check(step string, err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatalf("%s: %v", step, err)
	}
}

// Requests returns the URLs that pages asked for since GoOffline, but for those that a page holds in its own memory.
func (b *base) Requests() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Clone(b.requests)
}

func (b *base) record(url string) {
	if scheme, _, _ := strings.Cut(url, ":"); scheme == "blob" || scheme == "data" || scheme == "about" {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.requests = append(b.requests, url)
}

func executable(t testing.TB, browser, variable string, names []string) string {
	t.Helper()
	if os.Getenv("QUIRE_SKIP_BROWSER") == "1" {
		t.Skip("QUIRE_SKIP_BROWSER=1")
	}
	if path := os.Getenv(variable); path != "" {
		return path
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	message := "no " + browser + " found: put " + names[0] + " on PATH, or set " + variable
	if os.Getenv("QUIRE_REQUIRE_BROWSER") == "1" {
		t.Fatal(message)
	}
	t.Skip(message)
	return ""
}
