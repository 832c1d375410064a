//go:build wasip1

package main

import (
	"runtime"
	"runtime/debug"
)

// The guest collects garbage between calls. Left to itself, Go marks in the background, which a reactor
// never gives time to, so write barriers would stay on through most calls.
const (
	callsPerCheck = 4
	garbageBytes  = 6 << 20
	// maxSlack bounds the garbage of a large heap, so that the analysis of a giant patch fits its instance.
	maxSlack = 32 << 20
	// softLimit makes Go collect within a call that allocates very much.
	softLimit = 256 << 20
)

var (
	calls     int
	collectAt uint64 = garbageBytes
	stats     runtime.MemStats
)

func init() {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(softLimit)
}

func collectIfDue() {
	calls++
	if calls%callsPerCheck != 0 {
		return
	}
	runtime.ReadMemStats(&stats)
	if stats.HeapAlloc < collectAt {
		return
	}
	runtime.GC()
	runtime.ReadMemStats(&stats)
	collectAt = stats.HeapAlloc + min(stats.HeapAlloc/2, maxSlack) + garbageBytes
}
