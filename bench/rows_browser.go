package main

import (
	"context"
	"errors"
)

func browserRows(b *bench, t *table) {
	review := b.storedReview(comparedMiB)
	browser := b.startBrowser()
	defer browser.close()

	peer := b.pierreOnCompared(browser)
	visits := b.timeStored(browser, review)[0]
	t.compare("Stored review: navigation to first rows", firstRows, visits, peer, faster(25))
	t.add("Stored review: navigation to engine ready", asTime, visits.get(engineReady), peer.get(firstRows), noTarget)

	weight := b.weighStored(browser, review)
	t.compare("Transferred until the engine is ready", transferred, weight, peer, underMiB(2))
	t.compare("Heap plus wasm memory", pageMemory, weight, peer, underMiB(64))

	raw := repeat(b.runs, b.visitRaw(browser, review.Patch))
	t.compare("From the raw patch to the last file on screen", lastFile, raw, peer, faster(5))
}

// pierreOnCompared measures @pierre/diffs on the 112 MiB review, once in a run.
func (b *bench) pierreOnCompared(br *browser) figures {
	if b.pierreFigures == nil {
		b.pierreFigures = repeat(b.slowRuns(), b.visitPeer(br, pierre, b.review(comparedMiB)))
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
