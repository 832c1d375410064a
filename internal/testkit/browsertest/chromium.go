package browsertest

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Tab is a page in Chromium, with cookies, storage and a cache of its own.
type Tab struct {
	base
	ctx context.Context
}

// New opens a tab that closes with the test. Without Chromium the test is skipped, or fails if
// QUIRE_REQUIRE_BROWSER is 1.
func New(t testing.TB) *Tab {
	t.Helper()
	path := executable(t, "Chromium", "QUIRE_CHROMIUM", chromiumNames)
	chromium.retain()
	t.Cleanup(chromium.release)
	browser, err := chromium.start(path)
	if err != nil {
		t.Fatalf("start %s: %v", path, err)
	}
	ctx, stopTimer := context.WithTimeout(browser, tabTimeout)
	t.Cleanup(stopTimer)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	tab := &Tab{base: base{t: t}, ctx: ctx}
	tab.Resize(1280, 800)
	tab.failOnFaults()
	return tab
}

// failOnFaults fails the test if a script throws what only a mistake in it would, and nothing catches that.
func (tab *Tab) failOnFaults() {
	var first atomic.Pointer[string]
	tab.check("listen", chromedp.Listen(tab.ctx, func(event any) {
		thrown, ok := event.(*runtime.EventExceptionThrown)
		if !ok || thrown.ExceptionDetails.Exception == nil {
			return
		}
		exception := thrown.ExceptionDetails.Exception
		if slices.Contains([]string{"RangeError", "ReferenceError", "TypeError"}, exception.ClassName) {
			first.CompareAndSwap(nil, &exception.Description)
		}
	}))
	tab.t.Cleanup(func() {
		if fault := first.Load(); fault != nil {
			tab.t.Errorf("a script threw %.500s", *fault)
		}
	})
}

// Sibling opens another tab with the same cookies and storage.
func (tab *Tab) Sibling() *Tab {
	tab.t.Helper()
	ctx, closeTab := chromedp.NewContext(tab.ctx)
	tab.t.Cleanup(closeTab)
	sibling := &Tab{base: base{t: tab.t}, ctx: ctx}
	sibling.Resize(1280, 800)
	return sibling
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
	params := emulation.SetScriptExecutionDisabledParams{Value: true}
	_, err := chromedp.Call(tab.ctx, emulation.SetScriptExecutionDisabled, params)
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
	params := network.EmulateNetworkConditionsByRuleParams{
		MatchedNetworkConditions: []*network.Conditions{{Offline: true, DownloadThroughput: -1, UploadThroughput: -1}},
	}
	_, err := chromedp.Call(tab.ctx, network.EmulateNetworkConditionsByRule, params)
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
