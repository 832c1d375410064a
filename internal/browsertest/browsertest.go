// Package browsertest drives a headless Chromium for tests.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const (
	tabTimeout  = 5 * time.Minute
	waitTimeout = time.Minute
)

// Tab is a page in a browser of its own. Its methods fail the test on an error.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// New starts a browser that ends with the test. Without Chromium the test is skipped, or fails if
// QUIRE_REQUIRE_BROWSER is 1.
func New(t testing.TB) *Tab {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(executable(t)), chromedp.DisableGPU, chromedp.WSURLReadTimeout(waitTimeout),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root with its sandbox
	})
	ctx, stopTimer := context.WithTimeout(context.Background(), tabTimeout)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopTimer()
	})
	tab := &Tab{t, ctx}
	tab.Resize(1280, 800)
	return tab
}

func executable(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("QUIRE_CHROMIUM"); path != "" {
		return path
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const message = "no Chromium found: put chromium or chrome on PATH, or set QUIRE_CHROMIUM"
	if os.Getenv("QUIRE_REQUIRE_BROWSER") == "1" {
		t.Fatal(message)
	}
	t.Skip(message)
	return ""
}

// Do runs actions in order.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	tab.check("browser action", chromedp.Do(tab.ctx, actions...))
}

// Resize sets the size of the viewport.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	tab.Do(chromedp.EmulateViewport(width, height))
}

// DisableScripts turns off the scripts of pages. Eval still works.
func (tab *Tab) DisableScripts() {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	tab.check("disable scripts", err)
}

// Follow clicks a link and waits for the page that it leads to.
func (tab *Tab) Follow(selector string) {
	tab.t.Helper()
	_, err := chromedp.RunResponse(tab.ctx, chromedp.Click(chromedp.CSS(selector)))
	tab.check("follow "+selector, err)
}

// Wait returns once a JavaScript expression is true.
func (tab *Tab) Wait(expression string) {
	tab.t.Helper()
	for deadline := time.Now().Add(waitTimeout); !Eval[bool](tab, "Boolean("+expression+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tab.t.Fatalf("still false after %v: %s", waitTimeout, expression)
		}
	}
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	tab.check(expression[:min(len(expression), 120)], err)
	return value
}

func (tab *Tab) check(step string, err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatalf("%s: %v", step, err)
	}
}
