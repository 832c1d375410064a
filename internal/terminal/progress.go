package terminal

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	quietPeriod = 400 * time.Millisecond // work that ends sooner shows no bar
	redrawEvery = 100 * time.Millisecond
)

// Progress counts the bytes written to it, and shows them as a bar once the work has proved long.
type Progress struct {
	done    atomic.Int64
	stop    chan struct{}
	drawing sync.WaitGroup
}

// StartProgress draws on out, if that is a terminal. A total of 0 means that it is unknown.
func StartProgress(out io.Writer, label string, total int64) *Progress {
	p := &Progress{stop: make(chan struct{})}
	if Is(out) {
		p.drawing.Go(func() { p.draw(out, label, total) })
	}
	return p
}

func (p *Progress) Write(data []byte) (int, error) {
	p.done.Add(int64(len(data)))
	return len(data), nil
}

// Set says how much is done, for work that writes nothing.
func (p *Progress) Set(done int64) { p.done.Store(done) }

// Stop erases the bar.
func (p *Progress) Stop() {
	close(p.stop)
	p.drawing.Wait()
}

// draw ignores failures: the work matters more than its bar.
func (p *Progress) draw(out io.Writer, label string, total int64) {
	if !p.wait(quietPeriod) {
		return
	}
	if total == 0 {
		total = -1 // a spinner
	}
	bar := progressbar.NewOptions64(total, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(label),
		progressbar.OptionSetWidth(20), progressbar.OptionShowBytes(true), progressbar.OptionUseIECUnits(true),
		progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	for more := true; more; more = p.wait(redrawEvery) {
		_ = bar.Set64(p.done.Load())
	}
	_ = bar.Clear()
}

// wait reports whether the work still goes on after a pause.
func (p *Progress) wait(pause time.Duration) bool {
	select {
	case <-p.stop:
		return false
	case <-time.After(pause):
		return true
	}
}
