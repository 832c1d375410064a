package main

import (
	"context"
	"errors"
	"time"
)

func browserRows(b *bench, t *table) {
	review := b.storedReview(usualMiB)
	browser := b.startBrowser()
	defer browser.close()

	peer := b.pierreOnUsual(browser)
	visits := b.timeStored(browser, review)[0]
	t.compare("Stored review: navigation to first rows", firstRows, visits, peer, faster(30))
	t.add("Stored review: navigation to scrolling", asTime, visits.get(scrollable), peer.get(firstRows), noTarget)
	t.add("Stored review: navigation to engine ready", asTime, visits.get(engineReady), peer.get(firstRows), noTarget)

	weight := b.weighStored(browser, review)
	t.compare("Transferred until the engine is ready", transferred, weight, peer, underMiB(2))
	t.compare("Heap plus wasm memory", pageMemory, weight, peer, underMiB(64))

	raw := repeat(b.runs, b.visitRaw(browser, review.Patch))
	t.compare("From the raw patch to the last file on screen", lastFile, raw, peer, faster(5))
	b.busyRows(t, browser, review)
}

// busyRows compares visits to a `quire view` that has its background work ahead or in hand with visits at rest.
func (b *bench) busyRows(t *table, br *browser, review stored) {
	visit := func(server *viewServer) trial {
		return br.inTab(quireViewer, func(t *tab) figures { return t.goToLastFile(server.URL, review.Patch) })
	}
	atRest := b.serveStored(review)
	defer atRest.stop()
	visit(atRest)() // warms the server
	// The visits at rest come once the busy server has gone.
	after := func(wait time.Duration) trial {
		return func() figures {
			server := b.view(review.File)
			defer server.stop()
			time.Sleep(wait)
			return visit(server)()
		}
	}
	got := alternate(b.runs, after(0), after(analysisStart), visit(atRest))
	const last, against = "The last file ", ", against at rest"
	t.compare(last+"right after `quire view` starts"+against, lastFile, got[0], got[2], within(1.25))
	t.compare(last+"while it verifies and analyses"+against, lastFile, got[1], got[2], within(1.25))
}

// pierreOnUsual measures @pierre/diffs on the 128 MiB review, once in a run.
func (b *bench) pierreOnUsual(br *browser) figures {
	if b.pierreFigures == nil {
		b.pierreFigures = repeat(b.slowRuns(), b.visitPeer(br, pierre, b.review(usualMiB)))
	}
	return b.pierreFigures
}

// smallRows compares at a size that diff2html, which puts every row in the DOM, can show.
func smallRows(b *bench, t *table) {
	patch := b.review(1)
	browser := b.startBrowser()
	defer browser.close()

	quire := afterWarming(b.runs, b.visitRaw(browser, patch))[0]
	for _, v := range []viewer{pierre, diff2html} {
		var peer figures
		err := attempt(func() { peer = repeat(b.slowRuns(), b.visitPeer(browser, v, patch)) })
		if errors.Is(err, context.DeadlineExceeded) {
			t.note("%s did not finish within %s.", v.title, visitLimit)
		} else {
			check(err)
		}
		t.compare("Last file on screen: "+v.title, lastFile, quire, peer, noTarget)
		t.compare("Heap plus wasm memory: "+v.title, pageMemory, quire, peer, noTarget)
	}
}
