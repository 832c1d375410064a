package main

import (
	"math"
	"testing"
)

func TestVerdicts(t *testing.T) {
	absent := figures(nil).get(elapsed)
	for _, c := range []struct {
		quire, other float64
		goal         target
		want         verdict
	}{
		{100, 600, faster(6), met},
		{101, 600, faster(6), missed},
		{100, absent, faster(6), unmeasured},
		{150, 100, within(1.5), met},
		{151, 100, within(1.5), missed},
		{63 * mib, absent, underMiB(64), met},
		{64 * mib, 900 * mib, underMiB(64), missed},
		{absent, 900 * mib, underMiB(64), unmeasured},
		{11, 10, noLarger, missed},
		{11, 10, noTarget, ""},
	} {
		if got := (row{quire: c.quire, other: c.other, target: c.goal}).verdict(); got != c.want {
			t.Errorf("%g against %g, %q: got %q, want %q", c.quire, c.other, c.goal.text, got, c.want)
		}
	}
}

func TestAlternateTakesTurnsAndMedians(t *testing.T) {
	values := []float64{9, 10, 1, 30, 2, 20}
	next := func() figures {
		value := values[0]
		values = values[1:]
		return figures{elapsed: value}
	}
	got := alternate(3, next, next)
	if got[0].get(elapsed) != 2 || got[1].get(elapsed) != 20 || !math.IsNaN(got[0].get(peakRSS)) {
		t.Errorf("got %v, want medians 2 and 20", got)
	}
}
