package hub

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestBackgroundWorkWaitsUntilReadersAreQuiet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var read *time.Time
		p := &pacer{lastRead: func() *time.Time { return read }, allowed: maxPause, resumed: time.Now()}
		for _, want := range []time.Duration{0, readerQuiet} {
			start := time.Now()
			p.pause(t.Context())
			if got := time.Since(start); got != want {
				t.Errorf("paused for %v, want %v", got, want)
			}
			read = new(time.Now())
		}
	})
}

func TestBackgroundWorkGetsHalfOfABusyServersTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		p := &pacer{lastRead: func() *time.Time { return new(time.Now()) }, allowed: maxPause, resumed: start}
		const steps, step = 100, 100 * time.Millisecond
		for range steps {
			time.Sleep(step)
			p.pause(t.Context())
		}
		if got := time.Since(start); got < 2*steps*step || got > 2*steps*step+maxPause {
			t.Errorf("%v of work took %v", steps*step, got)
		}
	})
}
