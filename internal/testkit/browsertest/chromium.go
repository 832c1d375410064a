package browsertest

import (
	"context"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var chromiumNames = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`,
}

// Tab is a page in a Chromium of its own.
type Tab struct {
	base
	ctx context.Context
}

// New starts a Chromium that ends with the test. Without Chromium the test is skipped, or fails if
// QUIRE_REQUIRE_BROWSER is 1.
func New(t testing.TB) *Tab {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(executable(t, "Chromium", "QUIRE_CHROMIUM", chromiumNames)), chromedp.DisableGPU, chromedp.WSURLReadTimeout(waitTimeout),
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
	tab := &Tab{base{t: t}, ctx}
	tab.Resize(1280, 800)
	return tab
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

// Navigate loads a page.
func (tab *Tab) Navigate(url string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate(url))
}

// Click clicks an element with the mouse.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Pick chooses a file in a file input.
func (tab *Tab) Pick(selector, path string) {
	tab.t.Helper()
	tab.Do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}, chromedp.NodeReady))
}

// Press presses and releases a key.
func (tab *Tab) Press(key Key) {
	tab.t.Helper()
	tab.Do(chromedp.KeyEvent(key.chromium))
}

// GoOffline makes every request fail, and starts the list that Requests returns.
func (tab *Tab) GoOffline() {
	tab.t.Helper()
	tab.check("listen", chromedp.Listen(tab.ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			tab.record(sent.Request.URL)
		}
	}))
	_, err := chromedp.Call(tab.ctx, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{
		MatchedNetworkConditions: []*network.Conditions{{Offline: true, DownloadThroughput: -1, UploadThroughput: -1}},
	})
	tab.check("go offline", err)
}

// Wait returns once a JavaScript expression is true.
func (tab *Tab) Wait(expression string) {
	tab.t.Helper()
	wait(tab, expression)
}

func (tab *Tab) evaluate(expression string) ([]byte, error) {
	params := runtime.EvaluateParams{Expression: expression}
	chromedp.EvalAwaitPromise(&params)
	chromedp.EvalAsValue(&params)
	reply, err := chromedp.Call(tab.ctx, runtime.Evaluate, params)
	if err != nil {
		return nil, err
	}
	if thrown := reply.ExceptionDetails; thrown != nil {
		return nil, &chromedp.ExceptionError{ExceptionDetails: thrown}
	}
	return reply.Result.Value, nil
}
