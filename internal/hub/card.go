package hub

import (
	"cmp"
	"context"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
)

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
	return model.StoredReview{Review: card, Blob: source.Key, Size: source.Size}, nil
}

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
