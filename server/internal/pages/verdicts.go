package pages

import (
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// addVerdicts gives a page of rows the verdicts that stand, and the way to give one.
func (s *Site) addVerdicts(c *web.Context, review model.StoredReview, at address, viewer *views.Review) error {
	turn, err := s.Hub.Turn(c.Ctx, review)
	if err != nil {
		return err
	}
	if model.Role(viewer.Commenter.Role).Includes(model.RoleComment) {
		viewer.Finish = at.action(model.ReviewPath(turn.ID) + submitting)
	}
	err = s.Hub.AddVerdicts(c.Ctx, c.Caller, &turn.Review)
	viewer.Verdicts = verdictsOf(&turn.Review, at)
	return err
}

// verdictsOf links each verdict to its thread, on a page that leads back to at.
func verdictsOf(turn *model.Review, at address) (all []views.Verdict) {
	at.view, at.from, at.commit = "", "", ""
	for _, given := range turn.Verdicts {
		verdict := views.Verdict{
			Kind: string(given.Verdict), Words: given.Verdict.Words(), Stale: given.Stale, Revision: given.Revision,
			Link: commentsAddressOf(turn.ID, at, "").only(given.Comment).with(),
		}
		if given.Author.Kind == model.AuthorGuest {
			verdict.Guest = given.Author.Name
		}
		all = append(all, verdict)
	}
	return all
}
