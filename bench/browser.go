package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/page"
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

func (b *bench) startBrowser() (*browser, error) {
	path := findChromium()
	if path == "" {
		return nil, errors.New("no Chromium or Chrome on PATH, and QUIRE_CHROMIUM is not set")
	}
	flags := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	allocator, release := chromedp.NewExecAllocator(b.ctx, flags...)
	ctx, cancel := chromedp.NewContext(allocator)
	started := &browser{ctx, func() { cancel(); release() }, visitLimit}
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		started.close()
		return nil, fmt.Errorf("starting %s: %w", path, err)
	}
	return started, nil
}

// A tab is a page in a browser context of its own, so its caches and cookies start empty.
type tab struct {
	viewer viewer
	// ctx ends after the browser's limit.
	ctx   context.Context
	close func()
}

// newTab opens a blank tab whose next documents carry the probe, set to the viewer's markup.
func (br *browser) newTab(v viewer) (*tab, error) {
	ctx, closeTab := chromedp.NewContext(br.ctx, chromedp.WithNewBrowserContext())
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1440, 900), stopInspecting()); err != nil {
		closeTab()
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, br.limit)
	t := &tab{v, limited, func() { cancel(); closeTab() }}
	source := fmt.Sprintf("(() => { %s\nglobalThis.probe = startProbe(%q); })()", probeScript, v.name)
	if _, err := chromedp.Call(t.ctx, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: source}); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// stopInspecting turns off DevTools' records of responses and nodes, which would slow a heavy page most.
func stopInspecting() chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		for _, method := range []string{"Network.disable", "CSS.disable", "DOM.disable"} {
			if err := target.Call(ctx, method, struct{}{}, nil); err != nil {
				return fmt.Errorf("%s: %w", method, err)
			}
		}
		return nil
	})
}

// navigate returns as soon as the new document exists, without waiting for it to load.
func (t *tab) navigate(address string) error {
	result, err := chromedp.Call(t.ctx, page.Navigate, page.NavigateParams{URL: address})
	if err == nil && result.ErrorText != "" {
		err = fmt.Errorf("navigating: %s", result.ErrorText)
	}
	return err
}

// await returns the number that a script's promise resolves to.
func (t *tab) await(script string) (float64, error) { return awaitValue[float64](t, script) }

func awaitValue[T any](t *tab, script string) (T, error) {
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		return value, fmt.Errorf("waiting for %s: %w", script, cmp.Or(t.ctx.Err(), err))
	}
	return value, nil
}
