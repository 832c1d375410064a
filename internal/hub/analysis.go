package hub

import (
	"bytes"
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
	hub     *Hub
}

// Verify reads all of the tail. After a failure, the next request makes the analysis again.
func (a *Analysed) Verify() error {
	err := verify(a.Tail)
	if err != nil {
		a.hub.analysisRules.Remove(a.Tail.Key)
	}
	return explainLoss("the analysis of this review", err)
}

// Close closes both blobs.
func (a *Analysed) Close() error { return errors.Join(a.closers[0].Close(), a.closers[1].Close()) }

// Analysed opens a review with its analysis. One that is missing, lost or outdated is started, and awaited for
// patience at most. The error is then model.ErrAnalysing, or after a failure has the code model.CodeAnalysisFailed.
func (h *Hub) Analysed(ctx context.Context, review model.StoredReview, patience time.Duration) (*Analysed, error) {
	if err := model.CheckContents(review.Status); err != nil {
		return nil, err
	}
	kept, err := h.awaitAnalysis(ctx, review, patience)
	if err != nil {
		return nil, err
	}
	return h.openAnalysed(ctx, review, kept)
}

func (h *Hub) openAnalysed(ctx context.Context, review model.StoredReview, kept *store.Analysis) (*Analysed, error) {
	source, archive, err := h.Source(ctx, review)
	if err != nil {
		return nil, err
	}
	reader, err := h.Blobs.Open(ctx, kept.Blob)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the analysis of review %s: %w", review.ID, err), archive.Close())
	}
	tail := driver.Source{Key: kept.Blob, Size: kept.Size, Bytes: reader}
	closers := [2]io.Closer{archive, reader}
	return &Analysed{Source: pack.Join(source, tail), Tail: tail, closers: closers, hub: h}, nil
}

// AwaitAnalysis is the wait of Analysed alone. It leaves a review without contents for Analysed to refuse.
func (h *Hub) AwaitAnalysis(ctx context.Context, review model.StoredReview, patience time.Duration) (err error) {
	if model.CheckContents(review.Status) == nil {
		_, err = h.awaitAnalysis(ctx, review, patience)
	}
	return err
}

func (h *Hub) awaitAnalysis(
	ctx context.Context, review model.StoredReview, patience time.Duration,
) (*store.Analysis, error) {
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
func (h *Hub) keptAnalysis(ctx context.Context, review model.StoredReview) (*store.Analysis, error) {
	kept, err := h.store.Analysis(ctx, review.Blob)
	if err != nil {
		return nil, err
	}
	return h.usableAnalysis(ctx, review, kept)
}

// usableAnalysis is keptAnalysis for what the store has given, which may be nil.
func (h *Hub) usableAnalysis(
	ctx context.Context, review model.StoredReview, kept *store.Analysis,
) (*store.Analysis, error) {
	switch {
	case kept == nil:
		return nil, nil
	case kept.Failure != "" && h.store.Now().Sub(kept.CreatedAt) < failureLifetime:
		return nil, analysisFailed(kept.Failure)
	case kept.Failure != "":
		return nil, nil
	}
	if lost, err := h.isLost(ctx, kept); lost || err != nil {
		return nil, err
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
func (h *Hub) analyse(ctx context.Context, review model.StoredReview) error {
	// A review may wait long for its turn: it may be gone by now, or another process may have analysed it.
	current, err := h.store.Review(ctx, model.Owner, review.ID)
	if errors.Is(err, model.ErrUnavailable) {
		return err
	} else if err != nil || current.Blob != review.Blob {
		return nil
	}
	previous, err := h.store.Analysis(ctx, review.Blob)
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
	err = driver.Recovering(func() error { return h.deriveAnalysis(ctx, review, outdated) })
	if err == nil || ctx.Err() != nil {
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
	if h.store.KeepAnalysis(ctx, review.Blob, outdated, store.Analysis{Failure: reason}, "") != nil {
		return analysisFailed(reason)
	}
	return nil
}

func (h *Hub) deriveAnalysis(ctx context.Context, review model.StoredReview, outdated string) error {
	source, archive, err := h.Source(ctx, review)
	if err != nil {
		return err
	}
	defer archive.Close()
	tail, err := pack.TailToKeep(ctx, h.Background(), source)
	if err != nil {
		return err
	}
	draft, err := h.draftOf(bytes.NewReader(tail))
	if err != nil {
		return err
	}
	defer draft.Discard()
	h.analysisRules.Add(draft.Key(), patterns.Rules)
	lease, err := h.storeBlob(ctx, draft)
	if err != nil {
		return err
	}
	analysis := store.Analysis{Blob: draft.Key(), Size: draft.Size()}
	if err := h.store.KeepAnalysis(ctx, review.Blob, outdated, analysis, lease); err != nil {
		return h.releaseAfter(ctx, lease, err)
	}
	if kept, err := h.store.Analysis(ctx, review.Blob); kept == nil { // purged meanwhile
		return h.collectAfter(ctx, err)
	}
	return nil
}

// smallAnalysisBytes can be verified for each request.
const smallAnalysisBytes = 1 << 20

// isLost reports whether the blob of an analysis is missing or damaged. Of a large one that this process has found
// sound before, it reads only the end.
func (h *Hub) isLost(ctx context.Context, kept *store.Analysis) (bool, error) {
	var err error
	if kept.Size > smallAnalysisBytes && h.analysisRules.Contains(kept.Blob) {
		err = h.touchBlob(ctx, kept.Blob, kept.Size-1)
	} else {
		_, err = blob.Copy(ctx, io.Discard, h.Blobs, kept.Blob)
	}
	if blob.IsLost(err) || errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}

// maxKnownRules keeps the cache of rules to about 2 MiB.
const maxKnownRules = 8192

// isOutdated reports whether an earlier release's rules made an analysis. One by later rules stands, or the servers
// of two releases would keep replacing each other's.
func (h *Hub) isOutdated(ctx context.Context, review model.StoredReview, kept *store.Analysis) (bool, error) {
	if rules, ok := h.analysisRules.Get(kept.Blob); ok {
		return rules < patterns.Rules, nil
	}
	analysed, err := h.openAnalysed(ctx, review, kept)
	if err != nil {
		return false, err
	}
	defer analysed.Close()
	rules, err := pack.AnalysisRules(analysed.Source)
	if err != nil {
		return false, fmt.Errorf("read the analysis of review %s: %w", review.ID, driver.Classify(err))
	}
	h.analysisRules.Add(kept.Blob, rules)
	return rules < patterns.Rules, nil
}
