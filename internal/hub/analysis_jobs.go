package hub

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/quire-review/quire/internal/model"
)

const (
	// analysisHeadStart leaves the processor to the start of a browser, the first page and the engine.
	analysisHeadStart = 4 * time.Second
	// A small archive is analysed before anyone could notice, so it waits only this long for each KiB.
	headStartPerKiB = time.Millisecond
	// unkeptFailureLifetime is how long a failure stands that the database could not take.
	unkeptFailureLifetime = time.Minute
)

// analysisQueue runs one analysis at a time. Processes do not agree on who runs which: all derive the same bytes,
// and the first to finish is recorded.
type analysisQueue struct {
	ctx     context.Context
	stop    context.CancelFunc
	slot    chan struct{}
	running sync.WaitGroup

	mu   sync.Mutex
	jobs map[string]*analysisJob // by the key of the archive
}

func newAnalysisQueue() *analysisQueue {
	ctx, stop := context.WithCancel(context.Background())
	return &analysisQueue{ctx: ctx, stop: stop, slot: make(chan struct{}, 1), jobs: map[string]*analysisJob{}}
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
		if j.err != nil {
			return j.err
		}
	default:
	}
	return otherwise
}

// startAnalysis returns the job of a review's archive, which it starts if there is none.
func (h *Hub) startAnalysis(review model.StoredReview) *analysisJob {
	q := h.analyses
	q.mu.Lock()
	defer q.mu.Unlock()
	if job := q.jobs[review.Blob]; job != nil {
		return job
	}
	wait := min(analysisHeadStart, time.Duration(review.Size>>10)*headStartPerKiB)
	headStart, hurry := context.WithTimeout(q.ctx, wait)
	job := &analysisJob{hurry: hurry, done: make(chan struct{})}
	if q.ctx.Err() != nil {
		close(job.done)
		return job
	}
	q.jobs[review.Blob] = job
	q.running.Go(func() {
		defer close(job.done)
		<-headStart.Done()
		select {
		case q.slot <- struct{}{}:
			job.err = h.analyse(q.ctx, review)
			<-q.slot
		case <-q.ctx.Done():
		}
		if job.err == nil || errors.Is(job.err, model.ErrUnavailable) {
			q.forget(review.Blob)
		} else {
			time.AfterFunc(unkeptFailureLifetime, func() { q.forget(review.Blob) })
		}
	})
	return job
}

func (q *analysisQueue) forget(archive string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.jobs, archive)
}

func (q *analysisQueue) close() {
	q.mu.Lock()
	q.stop()
	q.mu.Unlock()
	q.running.Wait()
}

// Analyse analyses a review unless that has been done, and returns when it has ended or ctx has.
func (h *Hub) Analyse(ctx context.Context, review model.StoredReview) {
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
	failing := false
	for ctx.Err() == nil {
		events, err := h.store.Events(ctx, "", after)
		for _, event := range events {
			after = event.ID
			if event.Type != model.EventPublished {
				continue
			}
			if review, err := h.store.Review(ctx, model.Owner, event.Review); err == nil && review.Blob != "" {
				h.Analyse(ctx, review)
			}
		}
		if !failing && ctx.Err() == nil { // once for each outage
			h.report("look for reviews to analyse", err)
		}
		failing = err != nil
		if len(events) == 0 {
			_ = sleep(ctx, pollEvery) // the loop ends with ctx
		}
	}
}
