package main

import (
	"fmt"

	"github.com/quire-review/quire/bench/inputs"
)

// usualMiB is the size of review that Quire promises to open as fast as a small one.
const usualMiB = 128

func growthRows(b *bench, t *table) error {
	var reviews []stored
	for _, size := range []int{1, usualMiB, 10 * usualMiB} {
		review, err := b.storedReview(size)
		if err != nil {
			return err
		}
		reviews = append(reviews, review)
	}
	small, usual, huge := reviews[0], reviews[1], reviews[2]

	packs, err := alternate(b.slowRuns(), b.pack(usual), b.pack(huge))
	if err != nil {
		return err
	}
	t.add("Pack time: 1,280 against 128 MiB", asPace, pace(packs[1], huge), pace(packs[0], usual), linear)
	t.add("Pack peak RSS: 1,280 against 128 MiB", asSize, packs[1].get(peakRSS), packs[0].get(peakRSS), within(2))

	pages, err := alternate(b.briefRuns(), b.firstPage(small), b.firstPage(usual), b.firstPage(huge))
	if err != nil {
		return err
	}
	addGrowth(t, "`quire page`", pages, elapsed, within(1.5), within(3))

	visits, err := b.visitStored(reviews...)
	if err != nil {
		return err
	}
	addGrowth(t, "First rows in the browser", visits, firstRows, within(1.5), within(3))
	addGrowth(t, "Engine ready in the browser", visits, engineReady, noTarget, noTarget)
	return nil
}

func addGrowth(t *table, name string, bySize []figures, m metric, usual, huge target) {
	t.add(name+": 128 against 1 MiB", asTime, bySize[1].get(m), bySize[0].get(m), usual)
	t.add(name+": 1,280 against 1 MiB", asTime, bySize[2].get(m), bySize[0].get(m), huge)
}

// pace is milliseconds per MiB of patch.
func pace(got figures, review stored) float64 {
	return got.get(elapsed) / (float64(review.Bytes) / mib)
}

type shape struct {
	name string
	spec func(int) inputs.Spec
	size int
}

func extremeRows(b *bench, t *table) error {
	usual, err := b.storedReview(usualMiB)
	if err != nil {
		return err
	}
	for _, s := range []shape{
		{"One 100 MiB line", inputs.LongLine, 100 * mib},
		{"One file of 4 million rows", inputs.TallFile, 4_000_000},
		{"200,000 tiny files", inputs.TinyFiles, 200_000},
	} {
		if err := shapeRows(b, t, s, usual); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	t.note("Pack time and memory are compared with the same shape at a quarter of the size, " +
		"and pages with `quire page` on the 128 MiB review.")
	return nil
}

func shapeRows(b *bench, t *table, s shape, usual stored) error {
	full, err := b.store(s.spec(b.scaled(s.size)))
	if err != nil {
		return err
	}
	quarter, err := b.store(s.spec(b.scaled(s.size / 4)))
	if err != nil {
		return err
	}
	packs, err := alternate(b.runs, b.pack(full), b.pack(quarter))
	if err != nil {
		return err
	}
	t.add(s.name+": pack time", asPace, pace(packs[0], full), pace(packs[1], quarter), linear)
	t.add(s.name+": pack peak RSS", asSize, packs[0].get(peakRSS), packs[1].get(peakRSS), noTarget)

	pages, err := alternate(b.briefRuns(), b.firstPage(usual), b.firstPage(full), b.deepestPage(full))
	if err != nil {
		return err
	}
	if full.Files > 1 {
		t.add(s.name+": page of the last file", asTime, pages[1].get(elapsed), pages[0].get(elapsed), within(3))
		return nil
	}
	t.add(s.name+": first page", asTime, pages[1].get(elapsed), pages[0].get(elapsed), within(3))
	t.add(s.name+": last page", asTime, pages[2].get(elapsed), pages[0].get(elapsed), within(3))
	return nil
}
