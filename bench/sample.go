package main

import (
	"math"
	"slices"
)

// A metric is one thing that a trial measures. Times are in milliseconds and sizes in bytes.
type metric int

const (
	elapsed metric = iota
	peakRSS
	archiveSize
	firstRows
	engineReady
	lastFile
	transferred
	pageMemory
	turnBegin
	slowFrame
	blankFrames
	domNodes
	slowAnswer
)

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
type trial func() (figures, error)

// repeat returns the medians of a trial over several runs.
func repeat(runs int, t trial) (figures, error) {
	medians, err := alternate(runs, t)
	if err != nil {
		return nil, err
	}
	return medians[0], nil
}

// alternate returns each trial's medians. The trials take turns, so that a busy spell hits them alike.
func alternate(runs int, trials ...trial) ([]figures, error) {
	samples := make([]map[metric][]float64, len(trials))
	for i := range samples {
		samples[i] = map[metric][]float64{}
	}
	for turn := range runs * len(trials) {
		i := turn % len(trials)
		got, err := trials[i]()
		if err != nil {
			return nil, err
		}
		for m, value := range got {
			samples[i][m] = append(samples[i][m], value)
		}
	}
	medians := make([]figures, len(trials))
	for i, sample := range samples {
		medians[i] = figures{}
		for m, values := range sample {
			medians[i][m] = quantile(values, 0.5)
		}
	}
	return medians, nil
}

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	whole, fraction := math.Modf(q * float64(len(sorted)-1))
	low := int(whole)
	high := min(low+1, len(sorted)-1)
	return sorted[low] + fraction*(sorted[high]-sorted[low])
}
