package driver

import (
	"context"
	"runtime"
	"sync"

	"github.com/quire-review/quire/shared/search"
)

const (
	// A share is about this much of the patch: small enough to keep all cores busy to the end.
	shareBytes     = 8 << 20
	matchesPerStep = 1000
	waitingSteps   = 16
)

// A share is the rows that one goroutine searches. err is set before found is closed.
type share struct {
	found chan Found
	err   error
}

// SearchAll searches a view on all cores, and calls use for each step that found something, in patch order.
// Without list the steps have only counts.
func (r *Review) SearchAll(ctx context.Context, view View, q search.Query, list bool, use func(Found) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	rows := view.Totals.Rows
	size := rows/(view.Totals.Bytes/shareBytes+1) + 1
	shares := make(chan *share, runtime.GOMAXPROCS(0))
	running.Go(func() {
		defer close(shares)
		for from := int64(0); from < rows && ctx.Err() == nil; from += size {
			s, span := &share{found: make(chan Found, waitingSteps)}, search.Range{From: search.Cursor{Row: from}, To: from + size}
			if list {
				span.Limit = matchesPerStep
			}
			select {
			case shares <- s:
				running.Go(func() {
					defer close(s.found)
					s.err = r.searchShare(ctx, view.Name, q, span, s.found)
				})
			case <-ctx.Done():
			}
		}
	})
	for s := range shares {
		for found := range s.found {
			if err := use(found); err != nil {
				return err
			}
		}
		if s.err != nil {
			return s.err
		}
	}
	return ctx.Err()
}

func (r *Review) searchShare(ctx context.Context, view string, q search.Query, span search.Range, results chan<- Found) error {
	for {
		found, err := r.Search(ctx, view, q, span)
		if err != nil {
			return err
		}
		if found.Count > 0 {
			select {
			case results <- found:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if found.Next == nil {
			return nil
		}
		span.From = *found.Next
	}
}
