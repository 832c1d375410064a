package hub

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/shared/archive"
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
	return h.addTurn(ctx, p, store.ReviewAddition{}, h.fromStream(ctx, p, body))
}

// An archiveWriter writes an archive into a draft.
type archiveWriter func(*blob.Draft) (pack.Result, error)

// addTurn stores the archive of a publication that has been authorized.
func (h *Hub) addTurn(
	ctx context.Context, p model.Publication, addition store.ReviewAddition, write archiveWriter,
) (outcome Outcome, err error) {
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

// storeArchive makes an archive durable, and returns its card and its lease.
func (h *Hub) storeArchive(
	ctx context.Context, p model.Publication, write archiveWriter,
) (review model.StoredReview, lease store.Lease, err error) {
	draft, err := blob.NewDraft(h.Scratch)
	if err != nil {
		return review, "", err
	}
	defer draft.Discard()
	result, err := write(draft)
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

func (h *Hub) fromStream(ctx context.Context, p model.Publication, body io.Reader) archiveWriter {
	return func(draft *blob.Draft) (pack.Result, error) {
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

const (
	cardFiles    = 5
	cardNotes    = 20
	maxNoteBytes = 1000
)

// card reads what a room shows of an archive, so that listing reviews never opens one.
func (h *Hub) card(ctx context.Context, source driver.Source, p model.Publication) (model.StoredReview, error) {
	reader := h.Driver.Open(source)
	description, err := reader.Describe(ctx)
	if err != nil {
		return model.StoredReview{}, err
	}
	first, err := reader.Files(ctx, "", 0, cardFiles)
	if err != nil {
		return model.StoredReview{}, err
	}
	card := model.Review{
		Room: p.Room, Agent: p.Agent, Repository: cmp.Or(p.Repository, model.FitName(description.Repository)),
		Summary: cmp.Or(p.Summary, model.Fit(description.Summary, model.MaxSummaryBytes)),
		Outline: model.Outline{Notes: []string{}, FirstFiles: []model.ListedFile{}},
	}
	card.Title = model.FitName(description.Title)
	for _, note := range description.Notes[:min(len(description.Notes), cardNotes)] {
		card.Notes = append(card.Notes, model.Fit(note, maxNoteBytes))
	}
	for _, view := range description.Views {
		card.Views = append(card.Views, cardView(view))
	}
	for _, file := range first.Files {
		card.FirstFiles = append(card.FirstFiles, driver.Listed(file))
	}
	return model.StoredReview{Review: card, Blob: source.Key, Size: source.Size}, nil
}

func cardView(view driver.ViewSummary) model.ViewTotals {
	info, totals := view.View, view.Totals
	for _, name := range []*string{&info.State, &info.Branch, &info.BaseRevision, &info.CapturedAt} {
		*name = model.FitName(*name)
	}
	info.Reason = model.Fit(info.Reason, maxNoteBytes)
	return model.ViewTotals{
		ViewInfo: model.ViewInfo(info), Omitted: totals.Omitted, Warnings: len(totals.Warnings),
		Totals: model.Totals{Files: totals.Files, Additions: totals.Additions, Deletions: totals.Deletions},
	}
}
