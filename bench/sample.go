package main

import (
	"math"
	"slices"
	"time"
)

// A metric is one thing that a trial measures. Times are in milliseconds and sizes in bytes.
type metric int

const (
	elapsed metric = iota
	firstRows
	scrollable
	engineReady
	lastFile
	turnBegin
	slowFrame
	slowAnswer
	processorTime

	peakRSS
	archiveSize
	transferred
	pageMemory

	blankFrames
	domNodes
)

func (m metric) unit() unit {
	switch m {
	case peakRSS, archiveSize, transferred, pageMemory:
		return asSize
	case blankFrames, domNodes:
		return asCount
	default:
		return asTime
	}
}

// figures are the results of one trial, or the medians of several.
type figures map[metric]float64

// get returns NaN for what was not measured, which a table prints as such.
func (f figures) get(m metric) float64 {
	if value, ok := f[m]; ok {
		return value
	}
	return math.NaN()
}

// A trial measures something once.
type trial func() figures

func timed(steps func()) trial {
	return func() figures {
		start := time.Now()
		steps()
		return figures{elapsed: millisecondsSince(start)}
	}
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

// repeat returns the medians of a trial over several runs.
func repeat(runs int, t trial) figures { return alternate(runs, t)[0] }

// afterWarming is alternate after one run of each trial, which fills the caches of servers and of compiled engines.
func afterWarming(runs int, trials ...trial) []figures {
	alternate(1, trials...)
	return alternate(runs, trials...)
}

// alternate returns each trial's medians. The trials take turns, so that a busy spell hits them alike.
func alternate(runs int, trials ...trial) []figures {
	samples := make([][]figures, len(trials))
	for range runs {
		for i, t := range trials {
			samples[i] = append(samples[i], t())
		}
	}
	medians := make([]figures, len(trials))
	for i, sample := range samples {
		medians[i] = figures{}
		for m := range sample[0] {
			var values []float64
			for _, got := range sample {
				values = append(values, got[m])
			}
			medians[i][m] = quantile(values, 0.5)
		}
	}
	return medians
}

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	whole, fraction := math.Modf(q * float64(len(sorted)-1))
	low := int(whole)
	high := min(low+1, len(sorted)-1)
	return sorted[low] + fraction*(sorted[high]-sorted[low])
}
