package pack_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/search"
)

// searchSteps returns how many lines hold "needle", and how many steps the search took.
func searchSteps(t *testing.T, reader *driver.Review) (lines int64, steps int) {
	t.Helper()
	for from := new(search.Cursor); from != nil; steps++ {
		found, err := reader.Search(
			t.Context(),
			"",
			search.Query{Text: "needle"},
			search.Range{From: *from, To: 1 << 30},
		)
		if err != nil {
			t.Fatal(err)
		}
		lines, from = lines+found.Count, found.Next
	}
	return lines, steps
}

func analysisTail(t *testing.T, packed []byte) []byte {
	t.Helper()
	tail, err := pack.AnalysisTail(t.Context(), native, patchtest.Source(packed), nil)
	if err != nil {
		t.Fatal(err)
	}
	return tail
}

func TestAFilterShortensASearchUnlessItIsDamaged(t *testing.T) {
	t.Parallel()
	packed := patchtest.Pack(t, patchtest.Barn())
	analysis := analysisTail(t, packed)
	tail, err := pack.WithFilters(patchtest.Source(packed), analysis)
	if err != nil {
		t.Fatal(err)
	}
	filtered := slices.Concat(packed, tail)
	if _, err := pack.CheckAnalysis(t.Context(), native, patchtest.Source(filtered)); err != nil {
		t.Error(err)
	}
	_, plainSteps := searchSteps(t, native.Open(patchtest.Source(filtered)))
	if lines, steps := searchSteps(t, native.Open(patchtest.Source(filtered)).TrustingFilter()); lines != 1 ||
		steps >= plainSteps {
		t.Errorf("found %d lines in %d steps, where a plain scan takes %d", lines, steps, plainSteps)
	}

	clear(filtered[len(packed)+len(analysis)+8:][:256<<10])
	if lines, _ := searchSteps(t, native.Open(patchtest.Source(filtered)).TrustingFilter()); lines != 1 {
		t.Errorf("found %d lines beside a damaged filter", lines)
	}
}

func TestAForgedFilterIsFoundOutAndVoidedByANewAnalysis(t *testing.T) {
	t.Parallel()
	forged := patchtest.WithEmptyFilter(t, patchtest.Pack(t, []byte(patchtest.AddedLines("a.txt", "a needle"))))
	if lines, _ := searchSteps(t, native.Open(patchtest.Source(forged)).TrustingFilter()); lines != 0 {
		t.Fatal("the forgery hides nothing")
	}
	_, err := pack.CheckAnalysis(t.Context(), native, patchtest.Source(forged))
	if err == nil || !strings.Contains(err.Error(), "the search filter of the contribution view is not the one") {
		t.Errorf("got %v", err)
	}
	again := patchtest.Source(slices.Concat(forged, analysisTail(t, forged)))
	if lines, _ := searchSteps(t, native.Open(again).TrustingFilter()); lines != 1 {
		t.Errorf("found %d lines after a new analysis", lines)
	}
}

func TestASmallPatchGetsNoFilter(t *testing.T) {
	t.Parallel()
	packed := patchtest.Pack(t, []byte(turnPatch))
	analysis := analysisTail(t, packed)
	if tail, err := pack.WithFilters(patchtest.Source(packed), analysis); err != nil || len(tail) != len(analysis) {
		t.Errorf("the tail grew from %d to %d bytes: %v", len(analysis), len(tail), err)
	}
}
