package pages

import (
	"errors"
	"strconv"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/views"
)

const maxUnseenCards = 50

// stageTurn shows a turn that has its contents. After a turn that the reader has seen, it offers what changed since.
func (t *turnTab) stageTurn(review model.StoredReview) error {
	seen, err := t.Hub.LastSeenBefore(t.c.Ctx, t.c.Caller, review)
	switch {
	case err != nil:
		return err
	case t.at.view == archive.Since && seen == nil:
		const note = "You have marked no earlier turn of this workspace as seen, so there is nothing to compare with."
		return t.listUnseen(review, 0, note)
	case t.at.view == archive.Since:
		err = t.stageComparison(*seen, review)
	default:
		t.Review, err = t.viewer(t.c, review, t.at)
	}
	if err == nil && seen != nil && t.Review != nil {
		t.Review.Tabs = nil
		for _, view := range review.Views {
			t.Review.Tabs = append(t.Review.Tabs, t.tab(view.Name))
		}
		t.Review.Tabs = append(t.Review.Tabs, t.tab(archive.Since))
	}
	return err
}

func (t *turnTab) tab(view string) views.Tab {
	at := t.at
	at.view = view
	return views.Tab{View: view, Link: at.String()}
}

func (t *turnTab) stageComparison(seen, review model.StoredReview) error {
	if seen.Status != model.StatusReady {
		return t.listUnseen(
			review,
			seen.Sequence,
			"The last turn that you saw was purged. These are the turns after it.",
		)
	}
	comparison, err := t.Hub.Since(t.c.Ctx, t.c.Caller, seen.ID, review)
	if refusal, ok := errors.AsType[*model.Error](err); ok && refusal.Code == model.CodeNotComparable {
		return t.listUnseen(review, seen.Sequence, sentence(refusal.Message)+" These are the turns after it.")
	}
	if err != nil {
		return err
	}
	if t.Review, err = t.viewer(t.c, comparison, t.at); err != nil {
		return err
	}
	t.Review.Turn = new(cardOf(t.c.Caller, &review.Review, t.at))
	t.Review.Turn.Headline = "Changes since you last looked"
	t.Review.Turn.Since = seen.CreatedAt
	t.Review.Turn.Summary = ""
	return nil
}

// listUnseen lists the turns of a review's workspace after a sequence number, up to that review.
func (t *turnTab) listUnseen(review model.StoredReview, after int64, note string) error {
	t.Unseen = &views.Unseen{Note: note}
	turns, err := t.Hub.Reviews(t.c.Ctx, t.c.Caller, model.ReviewFilter{
		Room: review.Room, Agent: &review.Agent, Repository: &review.Repository,
		Cursor: strconv.FormatInt(review.Sequence+1, 10), After: after, Limit: maxUnseenCards,
	})
	for i := range turns.Reviews {
		t.Unseen.Cards = append(t.Unseen.Cards, cardOf(t.c.Caller, &turns.Reviews[i], t.at))
	}
	if turns.NextCursor != nil {
		t.Unseen.Note += " Only the latest " + strconv.Itoa(maxUnseenCards) + " are listed; the history has the rest."
	}
	return err
}
