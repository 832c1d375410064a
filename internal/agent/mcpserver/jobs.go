package mcpserver

import (
	"context"
	"sync"
	"time"

	"github.com/quire-review/quire/internal/agent/capture"
)

// jobs runs publishes apart from the calls that ask for them, so that a client's time-out loses no work.
type jobs struct {
	lifetime context.Context
	running  sync.WaitGroup

	mutex     sync.Mutex
	byCapture map[string]*job
}

// A job is kept until a call has taken its outcome.
type job struct {
	done   chan struct{}
	result capture.Result
	err    error
}

func newJobs(lifetime context.Context) *jobs {
	return &jobs{lifetime: lifetime, byCapture: map[string]*job{}}
}

// start returns the job of a capture, and runs work only if there is none.
func (j *jobs) start(id string, work func(context.Context) (capture.Result, error)) *job {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if earlier := j.byCapture[id]; earlier != nil {
		return earlier
	}
	started := &job{done: make(chan struct{})}
	j.byCapture[id] = started
	j.running.Go(func() {
		defer close(started.done)
		started.result, started.err = work(j.lifetime)
	})
	return started
}

// await reports whether the job ended within wait.
func (j *jobs) await(ctx context.Context, id string, awaited *job, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return false
	case <-awaited.done:
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.byCapture[id] == awaited {
		delete(j.byCapture, id)
	}
	return true
}
