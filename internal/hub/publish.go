package hub

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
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
	// DefaultAgent is the agent of a review that names none.
	DefaultAgent = "anonymous"
	// viewLifetime is how long quire view keeps a review after it was last opened, unless someone marks it.
	viewLifetime = 7 * 24 * time.Hour

	cardFiles = 5
	cardNotes = 20
)

// Outcome is the result of a publish.
type Outcome struct {
	Review store.Review
	// Created is false for a repeat.
	Created bool
}

// Check completes a publication and refuses one that a caller may not make.
func Check(caller model.Caller, p *model.Publication) error {
	p.Room, p.Agent = cmp.Or(p.Room, caller.Room), cmp.Or(p.Agent, caller.Agent, DefaultAgent)
	err := cmp.Or(model.CheckRoom(p.Room), model.CheckName("the agent", p.Agent), model.CheckText("the summary", p.Summary, model.MaxSummaryBytes))
	if p.Repository != "" {
		err = cmp.Or(err, model.CheckName("the repository", p.Repository))
	}
	if p.IdempotencyKey != "" {
		err = cmp.Or(err, model.CheckName("the idempotency key", p.IdempotencyKey))
	}
	switch {
	case err != nil:
		return err
	case !caller.In(p.Room):
		return model.Forbidden("this token is for the room %q only", caller.Room)
	case caller.Agent != "" && caller.Agent != p.Agent:
		return model.Forbidden("this token may publish only as the agent %q", caller.Agent)
	}
	return nil
}

// Publish stores an archive, or anything that intake reads, as a turn. The publication must have passed Check.
// An archive's index is derived again; the rest is indexed as it streams in.
func (h *Hub) Publish(ctx context.Context, p model.Publication, body io.Reader) (Outcome, error) {
	return h.ingest(ctx, p, store.Addition{}, h.reading(p, body))
}

// PublishReview is Publish for a review that the caller has taken apart.
func (h *Hub) PublishReview(ctx context.Context, p model.Publication, review pack.Spec) (Outcome, error) {
	return h.ingest(ctx, p, store.Addition{}, func(ctx context.Context, draft *blob.Draft) (pack.Result, error) {
		return h.pack(ctx, draft, p, review)
	})
}

// A filler writes an archive into a draft.
type filler func(context.Context, *blob.Draft) (pack.Result, error)

func (h *Hub) ingest(ctx context.Context, p model.Publication, addition store.Addition, fill filler) (outcome Outcome, err error) {
	if err := h.Store.Admit(ctx, p); err != nil {
		return outcome, err
	}
	end, err := h.startIngest()
	if err != nil {
		return outcome, err
	}
	defer end()
	err = h.stage(ctx, p, fill, func(review store.Review, hold store.Hold) error {
		addition.Review, addition.Hold, addition.IdempotencyKey = review, hold, p.IdempotencyKey
		outcome.Review, outcome.Created, err = h.Store.AddReview(ctx, addition)
		return err
	})
	return outcome, err
}

// KeepView stores the archive that write writes, for quire view. write returns what identifies its change.
func (h *Hub) KeepView(ctx context.Context, write func(io.Writer) (pack.Result, error)) (kept store.Review, err error) {
	fill := func(_ context.Context, draft *blob.Draft) (pack.Result, error) {
		result, err := write(draft)
		return pack.Result{Digest: cmp.Or(result.Digest, draft.Key())}, err
	}
	err = h.stage(ctx, model.Publication{}, fill, func(review store.Review, hold store.Hold) error {
		kept, err = h.Store.KeepView(ctx, review, hold, viewLifetime)
		return err
	})
	return kept, err
}

// stage fills a draft, stores it, and passes its card to record.
func (h *Hub) stage(ctx context.Context, p model.Publication, fill filler, record func(store.Review, store.Hold) error) error {
	draft, err := blob.NewDraft(h.Scratch)
	if err != nil {
		return err
	}
	defer draft.Discard()
	result, err := fill(ctx, draft)
	if err != nil {
		return err
	}
	review, err := h.card(ctx, sourceOf(draft), p)
	if err != nil {
		return err
	}
	review.Fingerprint = string(store.CredentialOf(strings.Join([]string{result.Digest, p.Repository, p.Summary}, "\x00")))
	return h.keep(ctx, draft, func(hold store.Hold) error { return record(review, hold) })
}

func sourceOf(draft *blob.Draft) driver.Source {
	return driver.Source{Key: draft.Key(), Size: draft.Size(), Bytes: draft}
}

func (h *Hub) reading(p model.Publication, body io.Reader) filler {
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
		review, done, err := ingest.Open(ctx, stream, ingest.Options{Scratch: h.Scratch, MaxBytes: h.MaxPatchBytes})
		if err != nil {
			return pack.Result{}, driver.Classify(err)
		}
		defer done()
		return h.pack(ctx, draft, p, review)
	}
}

func (h *Hub) pack(ctx context.Context, draft *blob.Draft, p model.Publication, review pack.Spec) (pack.Result, error) {
	m := &review.Manifest
	m.Agent, m.Repository, m.Summary = p.Agent, cmp.Or(p.Repository, m.Repository), cmp.Or(p.Summary, m.Summary)
	review.MaxBytes = h.MaxPatchBytes
	result, err := pack.Write(ctx, h.Driver, draft, review)
	return result, driver.Classify(err)
}

// card reads what a room shows of an archive, so that listing reviews never opens one.
func (h *Hub) card(ctx context.Context, source driver.Source, p model.Publication) (store.Review, error) {
	reader := h.Driver.Open(source)
	description, err := reader.Describe(ctx)
	if err != nil {
		return store.Review{}, err
	}
	first, err := reader.Files(ctx, "", 0, cardFiles)
	if err != nil {
		return store.Review{}, err
	}
	card := model.Review{
		Room: p.Room, Agent: p.Agent, Repository: cmp.Or(p.Repository, model.FitName(description.Repository)),
		Summary: cmp.Or(p.Summary, model.Fit(description.Summary, model.MaxSummaryBytes)),
		Outline: model.Outline{Title: model.FitName(description.Title), Notes: []string{}, FirstFiles: []model.ListedFile{}},
	}
	for _, note := range description.Notes[:min(len(description.Notes), cardNotes)] {
		card.Notes = append(card.Notes, model.Fit(note, maxNoteBytes))
	}
	for _, view := range description.Views {
		card.Views = append(card.Views, cardView(view))
	}
	for _, file := range first.Files {
		card.FirstFiles = append(card.FirstFiles, driver.Listed(file))
	}
	return store.Review{Review: card, Blob: source.Key, Size: source.Size}, nil
}

const maxNoteBytes = 1000

func cardView(view driver.View) model.View {
	info, totals := view.View, view.Totals
	for _, name := range []*string{&info.State, &info.Branch, &info.BaseRevision, &info.CapturedAt} {
		*name = model.FitName(*name)
	}
	info.Reason = model.Fit(info.Reason, maxNoteBytes)
	return model.View{
		ViewInfo: model.ViewInfo(info), Omitted: totals.Omitted, Warnings: len(totals.Warnings),
		Totals: model.Totals{Files: totals.Files, Additions: totals.Additions, Deletions: totals.Deletions},
	}
}
