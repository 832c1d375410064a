package capture

import (
	"errors"
	"os"
	"strings"
	"time"
)

const (
	// keepRecords is how long a repeat of a publish still finds its capture, and how long one may stay begun.
	keepRecords = 30 * 24 * time.Hour
	sweepEvery  = 24 * time.Hour
)

// sweepIfDue removes old records and whatever a crash left behind. What waits in the spool is never removed.
// A failure only leaves files for the next time.
func (r *Recorder) sweepIfDue() {
	stamp := r.path("", "swept")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < sweepEvery {
		return
	}
	if os.WriteFile(stamp, []byte("\n"), 0o600) != nil {
		return
	}
	r.sweep(recordsFolder, keepRecords, Spooled)
	r.sweep(baselinesFolder, sweepEvery, Begun)
	r.sweep(spoolFolder, sweepEvery, Spooled)
}

// sweep removes the entries of a folder that are older than age, unless their capture has the status needed.
func (r *Recorder) sweep(folder string, age time.Duration, needed Status) {
	entries, _ := os.ReadDir(r.path(folder, ""))
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < age {
			continue
		}
		id, _, _ := strings.Cut(entry.Name(), ".")
		if rec, err := r.loadRecord(id); errors.Is(err, ErrUnknown) || err == nil && rec.Status != needed {
			_ = os.RemoveAll(r.path(folder, entry.Name()))
		}
	}
}
