package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/shared/patterns"
)

// failureLifetime is how long a failed analysis stands before a request may start it again.
const failureLifetime = time.Hour

// Analysed is the archive of a review with the analysis that this server derived. The caller closes it.
type Analysed struct {
	Source driver.Source
	// Tail is what Source has after the stored archive.
	Tail    driver.Source
	closers [2]io.Closer
}

// Close closes both blobs.
func (a *Analysed) Close() error { return errors.Join(a.closers[0].Close(), a.closers[1].Close()) }

// Analysed opens a review with its analysis. One that is missing or outdated is started, and awaited for patience
// at most. The error is then model.ErrAnalysing, or after a failure has the code model.CodeAnalysisFailed.
func (h *Hub) Analysed(ctx context.Context, review store.Review, patience time.Duration) (*Analysed, error) {
	if err := contentsError(review.Status); err != nil {
		return nil, err
	}
	kept, err := h.awaitAnalysis(ctx, review, patience)
	if err != nil {
		return nil, err
	}
	return h.openAnalysed(ctx, review, kept)
}

func (h *Hub) openAnalysed(ctx context.Context, review store.Review, kept *store.Analysis) (*Analysed, error) {
	source, archive, err := h.Source(ctx, review)
	if err != nil {
		return nil, err
	}
	reader, err := h.Blobs.Open(ctx, kept.Blob)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the analysis of review %s: %w", review.ID, err), archive.Close())
	}
	tail := driver.Source{Key: kept.Blob, Size: kept.Size, Bytes: reader}
	return &Analysed{pack.Join(source, tail), tail, [2]io.Closer{archive, reader}}, nil
}

// AwaitAnalysis is the wait of Analysed alone. It leaves a review without contents for Analysed to refuse.
func (h *Hub) AwaitAnalysis(ctx context.Context, review store.Review, patience time.Duration) (err error) {
	if contentsError(review.Status) == nil {
		_, err = h.awaitAnalysis(ctx, review, patience)
	}
	return err
}

func (h *Hub) awaitAnalysis(ctx context.Context, review store.Review, patience time.Duration) (*store.Analysis, error) {
	if kept, err := h.keptAnalysis(ctx, review); kept != nil || err != nil {
		return kept, err
	}
	job := h.startAnalysis(review)
	if patience <= 0 {
		return nil, job.outcome(model.ErrAnalysing)
	}
	job.hurry()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(patience):
		return nil, model.ErrAnalysing
	case <-job.done:
	}
	if kept, err := h.keptAnalysis(ctx, review); kept != nil || err != nil {
		return kept, err
	}
	return nil, job.outcome(model.ErrAnalysing)
}

// keptAnalysis returns nothing at all for one that is yet to be made, or to be made again.
func (h *Hub) keptAnalysis(ctx context.Context, review store.Review) (*store.Analysis, error) {
	kept, err := h.Store.Analysis(ctx, review.Blob)
	if err != nil {
		return nil, err
	}
	return h.usableAnalysis(ctx, review, kept)
}

// usableAnalysis is keptAnalysis for what the store has given, which may be nil.
func (h *Hub) usableAnalysis(ctx context.Context, review store.Review, kept *store.Analysis) (*store.Analysis, error) {
	switch {
	case kept == nil:
		return nil, nil
	case kept.Failure != "" && h.Store.Now().Sub(kept.CreatedAt) < failureLifetime:
		return nil, analysisFailed(kept.Failure)
	case kept.Failure != "":
		return nil, nil
	}
	if outdated, err := h.isOutdated(ctx, review, kept); outdated || err != nil {
		return nil, err
	}
	return kept, nil
}

func analysisFailed(reason string) error {
	return model.Errorf(model.CodeAnalysisFailed, "this review could not be analysed: %s", reason)
}

// analyse keeps the analysis of a review, or why there is none. It returns an error if it could keep neither.
func (h *Hub) analyse(ctx context.Context, review store.Review) error {
	// A review may wait long for its turn: it may be gone by now, or another process may have analysed it.
	current, err := h.Store.Review(ctx, model.Owner, review.ID)
	if errors.Is(err, model.ErrUnavailable) {
		return err
	} else if err != nil || current.Blob != review.Blob {
		return nil
	}
	previous, err := h.Store.Analysis(ctx, review.Blob)
	if err != nil {
		return err
	}
	if kept, err := h.usableAnalysis(ctx, review, previous); kept != nil || err != nil {
		return err
	}
	outdated := ""
	if previous != nil {
		outdated = previous.Blob
	}
	if err = h.deriveAnalysis(ctx, review, outdated); err == nil || ctx.Err() != nil {
		return nil
	}
	h.Log.Warn("analyse a review", "review", review.ID, "error", err)
	if errors.Is(err, model.ErrUnavailable) { // no fault of the review, so the next request starts again
		return err
	}
	reason := "the server's log has the cause"
	if refusal, ok := errors.AsType[*driver.Error](err); ok {
		reason = model.Fit(refusal.Message, maxNoteBytes)
	}
	if h.Store.KeepAnalysis(ctx, review.Blob, outdated, store.Analysis{Failure: reason}, "") != nil {
		return analysisFailed(reason)
	}
	return nil
}

func (h *Hub) deriveAnalysis(ctx context.Context, review store.Review, outdated string) error {
	source, archive, err := h.Source(ctx, review)
	if err != nil {
		return err
	}
	defer archive.Close()
	tail, err := h.Driver.Open(source).AnalysisTail(ctx, nil)
	if err != nil {
		return err
	}
	draft, err := blob.NewDraft(h.Scratch)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(tail); err != nil {
		return err
	}
	h.analysisRules.add(draft.Key(), patterns.Rules)
	err = h.keep(ctx, draft, func(hold store.Hold) error {
		return h.Store.KeepAnalysis(ctx, review.Blob, outdated, store.Analysis{Blob: draft.Key(), Size: draft.Size()}, hold)
	})
	if err != nil {
		return err
	}
	if kept, err := h.Store.Analysis(ctx, review.Blob); kept == nil { // purged meanwhile
		return h.letGo(ctx, err)
	}
	return nil
}
