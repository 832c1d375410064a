package pages

import (
	"errors"
	"net/http"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// The steps that need confirming, as they end a review's path.
const (
	purging  = "/purge"
	deleting = "/delete"
)

// goTo ends a form, unless its step failed.
func goTo(c *web.Context, at address, err error) error {
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, at.String())
}

func (s *Site) submitSeen(c *web.Context, review model.StoredReview) error {
	form, err := c.FormParams()
	if err != nil {
		return errUnreadableForm
	}
	err = s.Hub.SetSeen(c.Ctx, c.Caller, review, form.Get("seen") != "false")
	return goTo(c, returnAddress(c.QueryParams()), err)
}

// submitAllSeen marks the list that the form stood above: the inbox, a room, or one workspace's history.
func (s *Site) submitAllSeen(c *web.Context) error {
	at := returnAddress(c.QueryParams())
	err := s.Hub.SeeAll(c.Ctx, c.Caller, at.room, c.QueryParam("newest"), at.tab == workspaceTab)
	return goTo(c, at, err)
}

func (s *Site) submitDismiss(c *web.Context) error {
	query := c.QueryParams()
	err := s.Hub.Dismiss(c.Ctx, c.Caller, c.Param("id"), query.Has("earlier"))
	return goTo(c, returnAddress(query), err)
}

func (s *Site) confirmPage(step string) web.Handler {
	return func(c *web.Context) error {
		review, err := s.Hub.ReviewOrDeleted(c.Ctx, c.Caller, c.Param("id"))
		if err != nil || review.Status == model.StatusDeleted { // whose own page says so
			return goTo(c, address{review: review.ID}, err)
		}
		at := returnAddress(c.QueryParams())
		card := cardOf(c.Caller, &review.Review, at)
		if card.Threads, err = s.Hub.CountThreadsBegunIn(c.Ctx, c.Caller, review.ID); err != nil {
			return err
		}
		page := views.ConfirmPage(&card, step == deleting, at.action(card.Permalink+step), at.String(), s.Assets)
		return render(c, http.StatusOK, page)
	}
}

func (s *Site) submitPurge(c *web.Context) error {
	return goTo(c, returnAddress(c.QueryParams()), s.Hub.Purge(c.Ctx, c.Caller, c.Param("id")))
}

// submitDelete takes a review that is deleted already as done, since a double click sends a form twice.
func (s *Site) submitDelete(c *web.Context) error {
	review, err := s.Hub.ReviewOrDeleted(c.Ctx, c.Caller, c.Param("id"))
	if err != nil {
		return err
	}
	at := returnAddress(c.QueryParams())
	if at.review != "" || at.turn != "" { // that page is about to be gone
		at = address{room: review.Room, tab: at.tab}
	}
	if err = s.Hub.Delete(c.Ctx, c.Caller, review.ID); errors.Is(err, model.ErrDeleted) {
		err = nil
	}
	return goTo(c, at, err)
}

func (s *Site) submitArchived(archived bool) web.Handler {
	return func(c *web.Context) error {
		at := returnAddress(c.QueryParams())
		return goTo(c, at, s.Hub.SetArchived(c.Ctx, c.Caller, at.room, archived))
	}
}

func (s *Site) submitSignOut(c *web.Context) error {
	if err := s.Guard.EndSession(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/signed-out")
}

func (s *Site) signedOutPage(c *web.Context) error {
	const advice = "To sign in again, open your link. The owner's is printed by quire link."
	return render(c, http.StatusOK, views.MessagePage("You are signed out", advice, false, s.Assets))
}
