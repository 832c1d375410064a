package main

import (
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

func scrollRows(b *bench, t *table) {
	review := b.storedReview(usualMiB)
	large := b.serveStored(review)
	defer large.stop()
	small := b.serveStored(b.storedReview(1))
	defer small.stop()
	browser := b.startBrowser()
	defer browser.close()
	browser.limit = scrollVisitLimit

	jumps := alternate(b.slowRuns(), browser.inReview(large.URL, b.timeJumps), browser.inReview(small.URL, b.timeJumps))
	t.compare("Jump to a random place: 128 against 1 MiB", elapsed, jumps[0], jumps[1], within(2))
	b.frameRows(t, browser, large.URL, review)
	b.flatRows(t, browser, large.URL)
}

// timeJumps goes to the same fractions of any review.
func (b *bench) timeJumps(t *tab) figures {
	random := rand.New(rand.NewPCG(1, 2))
	times := make([]float64, b.scaled(timedJumps))
	for i := range times {
		times[i] = t.jump(random.Float64())
	}
	return figures{elapsed: quantile(times, 0.5)}
}

func (b *bench) frameRows(t *table, br *browser, address string, review stored) {
	site := b.servePeers(review.Patch)
	defer site.close()
	frames := alternate(b.slowRuns(), br.inReview(address, b.scroll), br.inTab(pierre, func(t *tab) figures {
		t.navigate(site.URL + "/pierre.html")
		t.await("probe.firstRows")
		return b.scroll(t)
	}))
	quire, peer := frames[0], frames[1]
	t.compare("Scripted scroll: 95th-percentile frame time, against @pierre/diffs", slowFrame, quire, peer, within(1))
	t.note("Of the scroll's %d frames, %.0f showed no row in Quire and %.0f in @pierre/diffs.",
		b.scaled(scrollFrames), quire.get(blankFrames), peer.get(blankFrames))
}

// scroll starts halfway down, once the viewer has coloured the rows there.
func (b *bench) scroll(t *tab) figures {
	t.await("probe.jump(1 / 2).then(probe.coloured)")
	frames := awaitValue[struct {
		Times []float64
		Blank float64
	}](t, fmt.Sprintf("probe.scroll(%d, %d)", b.scaled(scrollFrames), pixelsPerFrame))
	if int(frames.Blank) > len(frames.Times)/2 {
		failf("most frames of the scroll showed no row, so their times say nothing; are the files there folded?")
	}
	return figures{slowFrame: quantile(frames.Times, 0.95), blankFrames: frames.Blank}
}

func (b *bench) flatRows(t *table, br *browser, address string) {
	var early figures
	late := br.inReview(address, func(t *tab) figures {
		random := rand.New(rand.NewPCG(3, 4))
		early = t.weighAfter(b.scaled(settlingJumps), random)
		return t.weighAfter(b.scaled(countedJumps-settlingJumps), random)
	})()
	t.compare("DOM nodes: after 1,000 jumps against 100", domNodes, late, early, flat)
	t.compare("Heap plus wasm memory: after 1,000 jumps against 100", pageMemory, late, early, flat)
	t.compare("Heap plus wasm memory after 1,000 jumps, with colour", pageMemory, late, early, underMiB(64))
}

// weighAfter ends its jumps at one fixed place, because the DOM's size depends on the rows that it holds.
func (t *tab) weighAfter(jumps int, random *rand.Rand) figures {
	for i := 1; i <= jumps; i++ {
		t.jump(random.Float64())
		if i%jumpsPerRest == 0 {
			t.await("probe.coloured()")
		}
	}
	t.jump(0)
	memory := t.memory() // its garbage collection must come before the count of nodes
	return figures{pageMemory: memory, domNodes: t.nodes()}
}

// inReview is a trial that starts once the engine is ready.
func (br *browser) inReview(address string, visit func(*tab) figures) trial {
	return br.inTab(quireViewer, func(t *tab) figures {
		t.openQuire(address)
		return visit(t)
	})
}

func (t *tab) jump(fraction float64) float64 { return t.await(fmt.Sprintf("probe.jump(%g)", fraction)) }
