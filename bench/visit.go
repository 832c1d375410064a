package main

import (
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

// timeStored serves each review and times visits to it, after one visit that warms the server.
func (b *bench) timeStored(br *browser, reviews ...stored) []figures {
	var trials []trial
	for _, review := range reviews {
		server := b.serveStored(review)
		defer server.stop()
		trials = append(trials, br.opening(server.URL))
	}
	return afterWarming(b.runs, trials...)
}

// weighStored measures bytes and memory. Its visits pass through a counting proxy, so they are not timed.
func (b *bench) weighStored(br *browser, review stored) figures {
	server := b.serveStored(review)
	defer server.stop()
	return repeat(b.slowRuns(), br.inTab(quireViewer, func(t *tab) figures {
		proxy := t.openCounted(server)
		defer proxy.close()
		sent := float64(proxy.sent.Load())
		t.pressEnd(review.LastPath)
		return figures{transferred: sent, pageMemory: t.memory()}
	}))
}

// openCounted opens a server's review through a proxy that counts what is sent.
func (t *tab) openCounted(server *viewServer) *site {
	origin := must(url.Parse(server.Origin))
	proxy := serveCounted(&httputil.ReverseProxy{ErrorLog: silent, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(origin)
		if r.In.Header.Get("Origin") != "" {
			r.Out.Header.Set("Origin", server.Origin)
		}
	}})
	t.openQuire(proxy.URL + strings.TrimPrefix(server.URL, server.Origin))
	if awaitValue[string](t, "location.origin") != proxy.URL {
		failf("the page left the counting proxy")
	}
	return proxy
}

// visitRaw is a trial from the start of `quire view PATCH` to the last file on screen.
func (b *bench) visitRaw(br *browser, patch inputs.Patch) trial {
	return br.inTab(quireViewer, func(t *tab) figures {
		start := time.Now()
		server := b.view(patch.File)
		defer server.stop()
		t.goToLastFile(server.URL, patch)
		shown := millisecondsSince(start)
		t.await("probe.engineReady")
		return figures{lastFile: shown, pageMemory: t.memory()}
	})
}

// visitPeer is a trial from the navigation to a peer's page to its first rows, then to the last file.
func (b *bench) visitPeer(br *browser, v viewer, patch inputs.Patch) trial {
	return func() figures {
		site := b.servePeers(patch)
		defer site.close()
		return br.inTab(v, func(t *tab) figures {
			start := time.Now()
			t.navigate(site.URL + "/" + v.name + ".html")
			got := figures{firstRows: t.await("probe.firstRows")}
			got[transferred] = float64(site.sent.Load())
			t.await(fmt.Sprintf("showLastFile(), probe.fileShown(%q)", patch.LastPath))
			got[lastFile] = millisecondsSince(start)
			got[pageMemory] = t.memory()
			return got
		})()
	}
}

// opening is a trial from the navigation to a review until its engine is ready.
func (br *browser) opening(address string) trial {
	return br.inTab(quireViewer, func(t *tab) figures { return t.openQuire(address) })
}

func (t *tab) openQuire(address string) figures {
	t.navigate(address)
	got := figures{firstRows: t.await("probe.firstRows"), scrollable: t.await("probe.scrollable")}
	got[engineReady] = t.await("probe.engineReady")
	return got
}

// goToLastFile navigates to a review, and presses End as soon as that works.
func (t *tab) goToLastFile(address string, patch inputs.Patch) figures {
	start := time.Now()
	t.navigate(address)
	got := figures{firstRows: t.await("probe.firstRows"), scrollable: t.await("probe.scrollable")}
	t.pressEnd(patch.LastPath)
	got[lastFile] = millisecondsSince(start)
	return got
}

func (t *tab) pressEnd(lastPath string) {
	check(chromedp.Do(t.ctx, chromedp.KeyEvent(kb.End)))
	t.await(fmt.Sprintf("probe.fileShown(%q)", lastPath))
}
