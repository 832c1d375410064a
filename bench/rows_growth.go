package main

import (
	"github.com/quire-review/quire/bench/inputs"
)

func growthRows(b *bench, t *table) {
	small, usual, huge := b.storedReview(1), b.storedReview(usualMiB), b.storedReview(10*usualMiB)

	packs := alternate(b.slowRuns(), b.pack(usual), b.pack(huge))
	t.add("Pack time: 1,280 against 128 MiB", asPace, pace(packs[1], huge), pace(packs[0], usual), linear)
	t.compare("Pack peak RSS: 1,280 against 128 MiB", peakRSS, packs[1], packs[0], within(2))

	pages := alternate(b.briefRuns(), b.firstPage(small), b.firstPage(usual), b.firstPage(huge))
	addGrowth(t, "`quire page`", pages, elapsed, within(1.5), within(3))

	browser := b.startBrowser()
	defer browser.close()
	visits := b.timeStored(browser, small, usual, huge)
	addGrowth(t, "First rows in the browser", visits, firstRows, within(1.5), within(3))
	addGrowth(t, "Engine ready in the browser", visits, engineReady, noTarget, noTarget)
}

func addGrowth(t *table, name string, bySize []figures, m metric, usual, huge target) {
	t.compare(name+": 128 against 1 MiB", m, bySize[1], bySize[0], usual)
	t.compare(name+": 1,280 against 1 MiB", m, bySize[2], bySize[0], huge)
}

// pace is milliseconds per MiB of patch.
func pace(got figures, review stored) float64 {
	return got.get(elapsed) / (float64(review.Bytes) / mib)
}

func extremeRows(b *bench, t *table) {
	b.shapeRows(t, "One 100 MiB line", inputs.LongLine, 100*mib)
	b.shapeRows(t, "One file of 4 million rows", inputs.TallFile, 4_000_000)
	b.shapeRows(t, "200,000 tiny files", inputs.TinyFiles, 200_000)
	t.note("Pack time and memory are compared with the same shape at a quarter of the size, " +
		"and pages with `quire page` on the 128 MiB review.")
}

func (b *bench) shapeRows(t *table, name string, shape func(size int) inputs.Spec, size int) {
	usual := b.storedReview(usualMiB)
	full := b.store(b.input(shape(b.scaled(size))))
	quarter := b.store(b.input(shape(b.scaled(size / 4))))
	packs := alternate(b.runs, b.pack(full), b.pack(quarter))
	t.add(name+": pack time", asPace, pace(packs[0], full), pace(packs[1], quarter), linear)
	t.compare(name+": pack peak RSS", peakRSS, packs[0], packs[1], noTarget)

	deepestPage := b.page(full, full.LastRow, full.LastText)
	pages := alternate(b.briefRuns(), b.firstPage(usual), b.firstPage(full), deepestPage)
	if full.Files > 1 {
		t.compare(name+": page of the last file", elapsed, pages[1], pages[0], within(3))
		return
	}
	t.compare(name+": first page", elapsed, pages[1], pages[0], within(3))
	t.compare(name+": last page", elapsed, pages[2], pages[0], within(3))
}
