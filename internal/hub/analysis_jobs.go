package hub

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

const (
	// analysisHeadStart leaves the processor to the start of a browser, the first page and the engine.
	analysisHeadStart = 4 * time.Second
	// A small archive is analysed before anyone could notice, so it waits only this long for each KiB.
	headStartPerKiB = time.Millisecond
	// unkeptFailureLifetime is how long a failure stands that the database could not take.
	unkeptFailureLifetime = time.Minute
)

// analyst runs one analysis at a time. Processes do not agree on who runs which: all derive the same bytes,
// and the first to finish is recorded.
type analyst struct {
	ctx     context.Context
	stop    context.CancelFunc
	turn    chan struct{}
	running sync.WaitGroup

	mu   sync.Mutex
	jobs map[string]*analysisJob // by the key of the archive
}

func newAnalyst() *analyst {
	ctx, stop := context.WithCancel(context.Background())
	return &analyst{ctx: ctx, stop: stop, turn: make(chan struct{}, 1), jobs: map[string]*analysisJob{}}
}

type analysisJob struct {
	// hurry ends the head start.
	hurry context.CancelFunc
	done  chan struct{}
	err   error // set before done is closed
}

// outcome returns the error of a job that has ended with one, and otherwise the given.
func (j *analysisJob) outcome(otherwise error) error {
	select {
	case <-j.done:
		return cmp.Or(j.err, otherwise)
	default:
		return otherwise
	}
}

// startAnalysis returns the job of a review's archive, which it starts if there is none.
func (h *Hub) startAnalysis(review store.Review) *analysisJob {
	a := h.analyst
	a.mu.Lock()
	defer a.mu.Unlock()
	if job := a.jobs[review.Blob]; job != nil {
		return job
	}
	headStart, hurry := context.WithTimeout(a.ctx, min(analysisHeadStart, time.Duration(review.Size>>10)*headStartPerKiB))
	job := &analysisJob{hurry: hurry, done: make(chan struct{})}
	if a.ctx.Err() != nil {
		close(job.done)
		return job
	}
	a.jobs[review.Blob] = job
	a.running.Go(func() {
		defer close(job.done)
		<-headStart.Done()
		select {
		case a.turn <- struct{}{}:
			job.err = h.analyse(a.ctx, review)
			<-a.turn
		case <-a.ctx.Done():
		}
		if job.err == nil || errors.Is(job.err, model.ErrUnavailable) {
			a.forget(review.Blob)
		} else {
			time.AfterFunc(unkeptFailureLifetime, func() { a.forget(review.Blob) })
		}
	})
	return job
}

func (a *analyst) forget(archive string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.jobs, archive)
}

// Close abandons the analyses under way, each at its next step, and closes the store.
func (h *Hub) Close() error {
	h.analyst.mu.Lock()
	h.analyst.stop()
	h.analyst.mu.Unlock()
	h.analyst.running.Wait()
	return h.Store.Close()
}

// Analyse analyses a review unless that has been done, and returns when it has ended or ctx has.
func (h *Hub) Analyse(ctx context.Context, review store.Review) {
	if kept, err := h.keptAnalysis(ctx, review); kept != nil || err != nil {
		return
	}
	select {
	case <-h.startAnalysis(review).done:
	case <-ctx.Done():
	}
}

// AnalysePublished analyses each review that any process publishes after the event with an id, until ctx ends.
// It queues one at a time, so that an analysis which someone asks for waits for no more than that.
func (h *Hub) AnalysePublished(ctx context.Context, after int64) {
	for failing := false; ctx.Err() == nil; {
		events, err := h.Store.Events(ctx, "", after)
		for _, event := range events {
			if after = event.ID; event.Type != model.EventPublished {
				continue
			}
			if review, err := h.Store.Review(ctx, model.Owner, event.Review); err == nil && review.Blob != "" {
				h.Analyse(ctx, review)
			}
		}
		if !failing && ctx.Err() == nil { // once for each outage
			h.report("look for reviews to analyse", err)
		}
		failing = err != nil
		if len(events) == 0 {
			select {
			case <-ctx.Done():
			case <-time.After(pollEvery):
			}
		}
	}
}
