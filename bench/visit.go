package main

import (
	"errors"
	"fmt"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/quire-review/quire/bench/inputs"
)

// A viewer is Quire or a peer. Its name selects its markup in probe.js, and a peer's page.
type viewer struct{ name, title string }

var (
	quireViewer = viewer{"quire", "Quire"}
	pierre      = viewer{"pierre", "@pierre/diffs"}
	diff2html   = viewer{"diff2html", "diff2html"}
)

// visitStored times the opening of stored reviews in a new browser.
func (b *bench) visitStored(reviews ...stored) ([]figures, error) {
	browser, err := b.startBrowser()
	if err != nil {
		return nil, err
	}
	defer browser.close()
	return b.timeStored(browser, reviews...)
}

// timeStored serves each review and times visits to it, after one visit that warms the server.
func (b *bench) timeStored(br *browser, reviews ...stored) ([]figures, error) {
	var trials []trial
	for _, review := range reviews {
		server, err := b.serveStored(review)
		if err != nil {
			return nil, err
		}
		defer server.stop()
		trials = append(trials, br.inTab(quireViewer, func(t *tab) (figures, error) { return t.openQuire(server.URL) }))
	}
	if _, err := alternate(1, trials...); err != nil {
		return nil, err
	}
	return alternate(b.runs, trials...)
}

// weighStored measures bytes and memory. Its visits pass through a counting proxy, so they are not timed.
func (b *bench) weighStored(br *browser, review stored) (figures, error) {
	server, err := b.serveStored(review)
	if err != nil {
		return nil, err
	}
	defer server.stop()
	origin, err := url.Parse(server.Origin)
	if err != nil {
		return nil, err
	}
	return repeat(b.slowRuns(), br.inTab(quireViewer, func(t *tab) (figures, error) {
		proxy := serveCounted(&httputil.ReverseProxy{ErrorLog: silent, Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(origin)
			if r.In.Header.Get("Origin") != "" {
				r.Out.Header.Set("Origin", server.Origin)
			}
		}})
		defer proxy.close()
		if _, err := t.openQuire(proxy.url + strings.TrimPrefix(server.URL, server.Origin)); err != nil {
			return nil, err
		}
		sent := proxy.sent()
		if host, err := chromedp.Run(t.ctx, chromedp.Evaluate[string]("location.origin")); err != nil || host != proxy.url {
			return nil, errors.Join(err, errors.New("the page left the counting proxy"))
		}
		if err := t.pressEnd(review.LastPath); err != nil {
			return nil, err
		}
		memory, err := t.memory()
		return figures{transferred: sent, pageMemory: memory}, err
	}))
}

// visitRaw is a trial from the start of `quire view PATCH` to the last file on screen.
func (b *bench) visitRaw(br *browser, patch inputs.Patch) trial {
	return br.inTab(quireViewer, func(t *tab) (figures, error) {
		start := time.Now()
		server, err := b.view(patch.File)
		if err != nil {
			return nil, err
		}
		defer server.stop()
		if _, err := t.openQuire(server.URL); err != nil {
			return nil, err
		}
		if err := t.pressEnd(patch.LastPath); err != nil {
			return nil, err
		}
		got := figures{lastFile: millisecondsSince(start)}
		got[pageMemory], err = t.memory()
		return got, err
	})
}

// visitPeer is a trial from the navigation to a peer's page to its first rows, then to the last file.
func (b *bench) visitPeer(br *browser, v viewer, patch inputs.Patch) trial {
	return func() (figures, error) {
		site, err := b.servePeers(patch)
		if err != nil {
			return nil, err
		}
		defer site.close()
		return br.inTab(v, func(t *tab) (got figures, err error) {
			got, start := figures{}, time.Now()
			if err := t.navigate(site.url + "/" + v.name + ".html"); err != nil {
				return nil, err
			}
			if got[firstRows], err = t.await("probe.firstRows"); err != nil {
				return nil, err
			}
			got[transferred] = site.sent()
			if _, err := t.await(fmt.Sprintf("showLastFile(), probe.fileShown(%q)", patch.LastPath)); err != nil {
				return nil, err
			}
			got[lastFile] = millisecondsSince(start)
			got[pageMemory], err = t.memory()
			return got, err
		})()
	}
}

// inTab is a trial that runs in a new tab each time.
func (br *browser) inTab(v viewer, visit func(*tab) (figures, error)) trial {
	return func() (figures, error) {
		t, err := br.newTab(v)
		if err != nil {
			return nil, err
		}
		defer t.close()
		got, err := visit(t)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", v.title, err)
		}
		return got, nil
	}
}

func (t *tab) openQuire(address string) (got figures, err error) {
	if err := t.navigate(address); err != nil {
		return nil, err
	}
	got = figures{}
	if got[firstRows], err = t.await("probe.firstRows"); err != nil {
		return nil, err
	}
	got[engineReady], err = t.await("probe.engineReady")
	return got, err
}

func (t *tab) pressEnd(lastPath string) error {
	if err := chromedp.Do(t.ctx, chromedp.KeyEvent(kb.End)); err != nil {
		return err
	}
	_, err := t.await(fmt.Sprintf("probe.fileShown(%q)", lastPath))
	return err
}
