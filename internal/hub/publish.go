package hub

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/shared/archive"
)

const (
	// viewLifetime is how long quire view keeps a review after it was last opened, unless someone marks it.
	viewLifetime = 7 * 24 * time.Hour
)

// Outcome is the result of a publish.
type Outcome struct {
	Review model.StoredReview
	// Created is false for a repeat.
	Created bool
}

// Publish stores an archive, or anything that ingest reads, as a turn. An archive's index is derived again; the rest
// is indexed as it streams in.
func (h *Hub) Publish(ctx context.Context, caller model.Caller, p model.Publication, body io.Reader) (Outcome, error) {
	p, err := caller.Authorize(p)
	if err != nil {
		return Outcome{}, err
	}
	return h.addTurn(ctx, p, store.ReviewAddition{}, h.fromStream(p, body))
}

// An archiveWriter writes an archive into a draft.
type archiveWriter func(context.Context, *blob.Draft) (pack.Result, error)

// addTurn stores the archive of a publication that has been authorized.
func (h *Hub) addTurn(ctx context.Context, p model.Publication, addition store.ReviewAddition, write archiveWriter) (outcome Outcome, err error) {
	if err := h.store.Admit(ctx, p); err != nil {
		return outcome, err
	}
	end, err := h.startIngest()
	if err != nil {
		return outcome, err
	}
	defer end()
	addition.IdempotencyKey = p.IdempotencyKey
	addition.StoredReview, addition.Lease, err = h.storeArchive(ctx, p, write)
	if err != nil {
		return outcome, err
	}
	outcome.Review, outcome.Created, err = h.store.AddReview(ctx, addition)
	return outcome, h.releaseAfter(ctx, addition.Lease, err)
}

// KeepView stores the archive that write writes, for quire view. write returns what identifies its change.
func (h *Hub) KeepView(ctx context.Context, write func(io.Writer) (pack.Result, error)) (model.StoredReview, error) {
	review, lease, err := h.storeArchive(ctx, model.Publication{}, func(_ context.Context, draft *blob.Draft) (pack.Result, error) {
		result, err := write(draft)
		return pack.Result{Digest: cmp.Or(result.Digest, draft.Key())}, err
	})
	if err != nil {
		return review, err
	}
	review, err = h.store.KeepView(ctx, review, lease, viewLifetime)
	return review, h.releaseAfter(ctx, lease, err)
}

// storeArchive makes an archive durable, and returns its card and its lease.
func (h *Hub) storeArchive(ctx context.Context, p model.Publication, write archiveWriter) (review model.StoredReview, lease store.Lease, err error) {
	draft, err := blob.NewDraft(h.Scratch)
	if err != nil {
		return review, "", err
	}
	defer draft.Discard()
	result, err := write(ctx, draft)
	if err != nil {
		return review, "", err
	}
	review, err = h.card(ctx, sourceOf(draft), p)
	if err != nil {
		return review, "", err
	}
	review.Fingerprint = model.Hash(result.Digest + "\x00" + p.Repository + "\x00" + p.Summary)
	lease, err = h.storeBlob(ctx, draft)
	return review, lease, err
}

func sourceOf(draft *blob.Draft) driver.Source {
	return driver.Source{Key: draft.Key(), Size: draft.Size(), Bytes: draft}
}

func (h *Hub) fromStream(p model.Publication, body io.Reader) archiveWriter {
	return func(ctx context.Context, draft *blob.Draft) (pack.Result, error) {
		stream := bufio.NewReader(body)
		head, err := stream.Peek(archive.HeadSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return pack.Result{}, err
		}
		if archive.Is(head) {
			if _, err := stream.WriteTo(draft); err != nil {
				return pack.Result{}, err
			}
			return pack.Check(ctx, h.Driver, sourceOf(draft), h.MaxPatchBytes)
		}
		review, done, err := ingest.Open(ctx, stream, h.ingestOptions())
		if err != nil {
			return pack.Result{}, driver.Classify(err)
		}
		defer done()
		return h.pack(ctx, draft, p, review)
	}
}

func (h *Hub) ingestOptions() ingest.Options {
	return ingest.Options{Driver: h.Driver, Scratch: h.Scratch, MaxBytes: h.MaxPatchBytes}
}

func (h *Hub) pack(ctx context.Context, draft *blob.Draft, p model.Publication, review pack.Spec) (pack.Result, error) {
	review.Manifest.Agent = p.Agent
	review.Manifest.Repository = cmp.Or(p.Repository, review.Manifest.Repository)
	review.Manifest.Summary = cmp.Or(p.Summary, review.Manifest.Summary)
	review.MaxBytes = h.MaxPatchBytes
	result, err := pack.Write(ctx, h.Driver, draft, review)
	return result, driver.Classify(err)
}
