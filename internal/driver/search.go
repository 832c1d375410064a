package driver

import (
	"context"
	"runtime"
	"sync"
	"unicode/utf16"

	"github.com/quire-review/quire/shared/search"
)

// Match is a line that a search found.
type Match struct {
	Path   string `json:"path"`
	File   int    `json:"file"`
	Offset int64  `json:"offset"`
	Kind   string `json:"kind"`
	Before *int64 `json:"before"`
	After  *int64 `json:"after"`
	// Text is only an excerpt of a very long line: from TextOffset on, of TextLength UTF-16 units in all.
	Text       string `json:"text"`
	TextOffset int64  `json:"text_offset"`
	TextLength int64  `json:"text_length"`
}

// Found is what one step of a search gives. Next is nil after the last.
type Found struct {
	Count   int64
	Matches []Match
	Next    *search.Cursor
}

// Cut reports whether the line goes on before and after Text.
func (m *Match) Cut() (before, after bool) {
	return m.TextOffset > 0, m.TextOffset+int64(len(utf16.Encode([]rune(m.Text)))) < m.TextLength
}

func (r request) query(q search.Query) request {
	return r.text("text", q.Text).flag("regexp", q.Regexp).flag("ignore_case", q.IgnoreCase).
		flag("added", q.Added).flag("deleted", q.Deleted)
}

// searching returns the review as a search for a query reads it.
func (r *Review) searching(q search.Query) *Review {
	if !q.Regexp {
		return r
	}
	return (&Driver{runner: r.driver.regexps}).Open(r.source)
}

// TrustingFilter returns a review whose searches skip frames by the archive's filter, if it has one.
func (r *Review) TrustingFilter() *Review {
	return &Review{driver: r.driver, source: r.source, filtered: true}
}

// Search takes one short step of a search.
func (r *Review) Search(ctx context.Context, view string, q search.Query, span search.Range) (Found, error) {
	return ask[Found](ctx, r.searching(q), r.request("search").text("view", view).query(q).flag("filter", r.filtered).
		number("row", span.From.Row).number("units", span.From.Units).number("to", span.To).
		number("skip", span.Skip).number("limit", span.Limit))
}

// SearchSpans returns where the matches in a line start and end in turn, in UTF-16 units.
func (r *Review) SearchSpans(ctx context.Context, q search.Query, line string) ([]int, error) {
	spans, err := ask[[1][]int](ctx, r.searching(q), request("search.spans").query(q).text("lines", line))
	return spans[0], err
}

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
func (r *Review) SearchAll(
	ctx context.Context, view ViewSummary, q search.Query, list bool, use func(Found) error,
) error {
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
			s := &share{found: make(chan Found, waitingSteps)}
			span := search.Range{From: search.Cursor{Row: from}, To: from + size}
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

func (r *Review) searchShare(
	ctx context.Context, view string, q search.Query, span search.Range, results chan<- Found,
) error {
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
