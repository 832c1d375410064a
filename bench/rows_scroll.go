package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	timedJumps = 100
	// The first of the counted jumps fill the caches, and give the baseline.
	countedJumps, settlingJumps = 1000, 100
	// A reader stops now and then, and only then do rows get colour.
	jumpsPerRest = 20

	scrollFrames, pixelsPerFrame = 600, 100
	scrollVisitLimit             = 10 * time.Minute
)

var flat = target{"flat (within 1.25×)", within(1.25).limit}

func scrollRows(b *bench, t *table) error {
	var reviews [2]stored
	var addresses [2]string
	for i, size := range []int{comparedMiB, 1} {
		var err error
		if reviews[i], err = b.storedReview(size); err != nil {
			return err
		}
		server, err := b.serveStored(reviews[i])
		if err != nil {
			return err
		}
		defer server.stop()
		addresses[i] = server.URL
	}
	browser, err := b.startBrowser()
	if err != nil {
		return err
	}
	defer browser.close()
	browser.limit = scrollVisitLimit

	jumps, err := alternate(b.slowRuns(), b.timeJumps(browser, addresses[0]), b.timeJumps(browser, addresses[1]))
	if err != nil {
		return err
	}
	t.add("Jump to a random place: 112 against 1 MiB", asTime, jumps[0].get(elapsed), jumps[1].get(elapsed), within(2))
	if err := b.frameRows(t, browser, addresses[0], reviews[0]); err != nil {
		return err
	}
	return b.flatRows(t, browser, addresses[0])
}

// timeJumps is a trial whose jumps go to the same fractions of any review.
func (b *bench) timeJumps(br *browser, address string) trial {
	return br.inReview(address, func(t *tab) (figures, error) {
		random := rand.New(rand.NewPCG(1, 2))
		times := make([]float64, b.scaled(timedJumps))
		for i := range times {
			var err error
			if times[i], err = t.jump(random.Float64()); err != nil {
				return nil, err
			}
		}
		return figures{elapsed: quantile(times, 0.5)}, nil
	})
}

func (b *bench) frameRows(t *table, br *browser, address string, review stored) error {
	site, err := b.servePeers(review.Patch)
	if err != nil {
		return err
	}
	defer site.close()
	frames, err := alternate(b.slowRuns(), br.inReview(address, b.scroll), br.inTab(pierre, func(t *tab) (figures, error) {
		if err := t.navigate(site.url + "/pierre.html"); err != nil {
			return nil, err
		}
		if _, err := t.await("probe.firstRows"); err != nil {
			return nil, err
		}
		return b.scroll(t)
	}))
	if err != nil {
		return err
	}
	quire, peer := frames[0], frames[1]
	t.add("Scripted scroll: 95th-percentile frame time, against @pierre/diffs", asTime, quire.get(slowFrame), peer.get(slowFrame), within(1))
	t.note("Of the scroll's %d frames, %.0f showed no row in Quire and %.0f in @pierre/diffs.",
		b.scaled(scrollFrames), quire.get(blankFrames), peer.get(blankFrames))
	return nil
}

// scroll starts halfway down, once the viewer has coloured the rows there.
func (b *bench) scroll(t *tab) (figures, error) {
	if _, err := t.await("probe.jump(1 / 2).then(probe.coloured)"); err != nil {
		return nil, err
	}
	frames, err := awaitValue[struct {
		Times []float64
		Blank float64
	}](t, fmt.Sprintf("probe.scroll(%d, %d)", b.scaled(scrollFrames), pixelsPerFrame))
	if err != nil {
		return nil, err
	}
	if int(frames.Blank) > len(frames.Times)/2 {
		return nil, errors.New("most frames of the scroll showed no row, so their times say nothing; are the files there folded?")
	}
	return figures{slowFrame: quantile(frames.Times, 0.95), blankFrames: frames.Blank}, nil
}

func (b *bench) flatRows(t *table, br *browser, address string) error {
	var early figures
	late, err := br.inReview(address, func(t *tab) (_ figures, err error) {
		random := rand.New(rand.NewPCG(3, 4))
		if early, err = t.weighAfter(b.scaled(settlingJumps), random); err != nil {
			return nil, err
		}
		return t.weighAfter(b.scaled(countedJumps-settlingJumps), random)
	})()
	if err != nil {
		return err
	}
	t.add("DOM nodes: after 1,000 jumps against 100", asCount, late.get(domNodes), early.get(domNodes), flat)
	t.add("Heap plus wasm memory: after 1,000 jumps against 100", asSize, late.get(pageMemory), early.get(pageMemory), flat)
	t.add("Heap plus wasm memory after 1,000 jumps, with colour", asSize, late.get(pageMemory), early.get(pageMemory), underMiB(64))
	return nil
}

// weighAfter ends its jumps at one fixed place, because the DOM's size depends on the rows that it holds.
func (t *tab) weighAfter(jumps int, random *rand.Rand) (got figures, err error) {
	for i := 1; i <= jumps && err == nil; i++ {
		if _, err = t.jump(random.Float64()); err == nil && i%jumpsPerRest == 0 {
			_, err = t.await("probe.coloured()")
		}
	}
	if err != nil {
		return nil, err
	}
	if _, err := t.await("probe.jump(0)"); err != nil {
		return nil, err
	}
	got = figures{}
	if got[pageMemory], err = t.memory(); err != nil {
		return nil, err
	}
	got[domNodes], err = t.nodes()
	return got, err
}

// inReview is a trial that starts once the engine is ready.
func (br *browser) inReview(address string, visit func(*tab) (figures, error)) trial {
	return br.inTab(quireViewer, func(t *tab) (figures, error) {
		if _, err := t.openQuire(address); err != nil {
			return nil, err
		}
		return visit(t)
	})
}

func (t *tab) jump(fraction float64) (float64, error) {
	return t.await(fmt.Sprintf("probe.jump(%g)", fraction))
}
