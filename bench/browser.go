package main

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const visitLimit = 90 * time.Second

//go:embed probe.js
var probeScript string

func findChromium() string {
	found := ""
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		path, _ := exec.LookPath(name)
		found = cmp.Or(found, path)
	}
	return cmp.Or(os.Getenv("QUIRE_CHROMIUM"), found)
}

// A browser is a running headless Chromium.
type browser struct {
	ctx   context.Context
	close func()
	limit time.Duration // of one visit
}

func (b *bench) startBrowser() *browser {
	path := findChromium()
	if path == "" {
		failf("no Chromium or Chrome on PATH, and QUIRE_CHROMIUM is not set")
	}
	flags := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	allocator, release := chromedp.NewExecAllocator(b.ctx, flags...)
	ctx, cancel := chromedp.NewContext(allocator)
	started := &browser{ctx: ctx, close: func() { cancel(); release() }, limit: visitLimit}
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		started.close()
		failf("starting %s: %w", path, err)
	}
	return started
}

// A tab is a page in a browser context of its own, so its caches and cookies start empty.
type tab struct {
	viewer viewer
	// ctx ends after the browser's limit.
	ctx context.Context
}

// inTab is a trial in a new tab each time. Its documents carry the probe, set to the viewer's markup.
func (br *browser) inTab(v viewer, visit func(*tab) figures) trial {
	return func() (got figures) {
		ctx, closeTab := chromedp.NewContext(br.ctx, chromedp.WithNewBrowserContext())
		defer closeTab()
		check(chromedp.Do(ctx, chromedp.EmulateViewport(1440, 900), chromedp.Func(stopInspecting)))
		ctx, cancel := context.WithTimeout(ctx, br.limit)
		defer cancel()
		source := fmt.Sprintf("(() => { %s\nglobalThis.probe = startProbe(%q); })()", probeScript, v.name)
		script := page.AddScriptToEvaluateOnNewDocumentParams{Source: source}
		must(chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, script))
		labelled(v.title, func() { got = visit(&tab{viewer: v, ctx: ctx}) })
		return got
	}
}

// stopInspecting turns off DevTools' records of responses and nodes, which would slow a heavy page most.
func stopInspecting(ctx context.Context, target *chromedp.Target) error {
	for _, method := range []string{"Network.disable", "CSS.disable", "DOM.disable"} {
		if err := target.Call(ctx, method, struct{}{}, nil); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
	}
	return nil
}

// navigate returns as soon as the new document exists, without waiting for it to load.
func (t *tab) navigate(address string) {
	result := must(chromedp.Call(t.ctx, page.Navigate, page.NavigateParams{URL: address}))
	if result.ErrorText != "" {
		failf("navigating: %s", result.ErrorText)
	}
}

// await returns the number that a script's promise resolves to.
func (t *tab) await(script string) float64 { return awaitValue[float64](t, script) }

func awaitValue[T any](t *tab, script string) T {
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil && t.ctx.Err() != nil {
		err = t.ctx.Err()
	}
	if err != nil {
		failf("waiting for %s: %w", script, err)
	}
	return value
}

// objectOf returns a handle on the value of an expression.
func objectOf(ctx context.Context, expression string) runtime.RemoteObjectID {
	return must(chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: expression})).Result.ObjectID
}
