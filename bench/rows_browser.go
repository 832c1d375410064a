package main

import (
	"context"
	"errors"
)

func browserRows(b *bench, t *table) error {
	review, err := b.storedReview(comparedMiB)
	if err != nil {
		return err
	}
	browser, err := b.startBrowser()
	if err != nil {
		return err
	}
	defer browser.close()

	peer, err := b.pierreOnCompared(browser)
	if err != nil {
		return err
	}
	visits, err := b.timeStored(browser, review)
	if err != nil {
		return err
	}
	t.add("Stored review: navigation to first rows", asTime, visits[0].get(firstRows), peer.get(firstRows), faster(25))
	t.add("Stored review: navigation to engine ready", asTime, visits[0].get(engineReady), peer.get(firstRows), noTarget)

	weight, err := b.weighStored(browser, review)
	if err != nil {
		return err
	}
	t.add("Transferred until the engine is ready", asSize, weight.get(transferred), peer.get(transferred), underMiB(2))
	t.add("Heap plus wasm memory", asSize, weight.get(pageMemory), peer.get(pageMemory), underMiB(64))

	raw, err := repeat(b.runs, b.visitRaw(browser, review.Patch))
	if err != nil {
		return err
	}
	t.add("From the raw patch to the last file on screen", asTime, raw.get(lastFile), peer.get(lastFile), faster(5))
	return nil
}

// pierreOnCompared measures @pierre/diffs on the 112 MiB review, once in a run.
func (b *bench) pierreOnCompared(br *browser) (figures, error) {
	if b.pierreFigures != nil {
		return b.pierreFigures, nil
	}
	patch, err := b.review(comparedMiB)
	if err != nil {
		return nil, err
	}
	b.pierreFigures, err = repeat(b.slowRuns(), b.visitPeer(br, pierre, patch))
	return b.pierreFigures, err
}

// smallRows compares at a size that diff2html, which puts every row in the DOM, can show.
func smallRows(b *bench, t *table) error {
	patch, err := b.review(1)
	if err != nil {
		return err
	}
	browser, err := b.startBrowser()
	if err != nil {
		return err
	}
	defer browser.close()

	raw := b.visitRaw(browser, patch)
	if _, err := raw(); err != nil { // fills the compile cache
		return err
	}
	quire, err := repeat(b.runs, raw)
	if err != nil {
		return err
	}
	for _, v := range []viewer{pierre, diff2html} {
		peer, err := repeat(b.slowRuns(), b.visitPeer(browser, v, patch))
		if errors.Is(err, context.DeadlineExceeded) {
			t.note("%s did not finish within %s.", v.title, visitLimit)
		} else if err != nil {
			return err
		}
		t.add("Last file on screen: "+v.title, asTime, quire.get(lastFile), peer.get(lastFile), noTarget)
		t.add("Heap plus wasm memory: "+v.title, asSize, quire.get(pageMemory), peer.get(pageMemory), noTarget)
	}
	return nil
}
