package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/views"
)

// The steps that need confirming, as they end a review's path.
const (
	purging  = "/purge"
	deleting = "/delete"
)

// goTo ends a form, unless its step failed.
func goTo(c echo.Context, at address, err error) error {
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, at.String())
}

func (s *handlers) submitSeen(c echo.Context) error {
	review, err := s.FindReview(c, c.Param("id"))
	if err != nil {
		return err
	}
	form, err := c.FormParams()
	if err != nil {
		return errUnreadableForm
	}
	err = s.hub.SetSeen(c.Request().Context(), access.CallerOf(c), review, form.Get("seen") != "false")
	return goTo(c, returnAddress(c.QueryParams()), err)
}

// submitAllSeen marks the list that the form stood above: the inbox, a room, or one workspace's history.
func (s *handlers) submitAllSeen(c echo.Context) error {
	at := returnAddress(c.QueryParams())
	err := s.hub.SeeAll(c.Request().Context(), access.CallerOf(c), at.room, c.QueryParam("newest"), at.tab == workspaceTab)
	return goTo(c, at, err)
}

func (s *handlers) confirmPage(step string) echo.HandlerFunc {
	return func(c echo.Context) error {
		review, err := s.FindReview(c, c.Param("id"))
		if err != nil {
			return err
		}
		at := returnAddress(c.QueryParams())
		card := cardOf(access.CallerOf(c), &review.Review, at)
		return render(c, http.StatusOK, views.ConfirmPage(&card, step == deleting, at.action(card.Permalink+step), at.String(), s.assets))
	}
}

func (s *handlers) submitPurge(c echo.Context) error {
	return goTo(c, returnAddress(c.QueryParams()), s.hub.Purge(c.Request().Context(), access.CallerOf(c), c.Param("id")))
}

func (s *handlers) submitDelete(c echo.Context) error {
	review, err := s.hub.Review(c.Request().Context(), access.CallerOf(c), c.Param("id"))
	if err != nil {
		return err
	}
	at := returnAddress(c.QueryParams())
	if at.review != "" || at.turn != "" { // that page is about to be gone
		at = address{room: review.Room, tab: at.tab}
	}
	return goTo(c, at, s.hub.Delete(c.Request().Context(), access.CallerOf(c), review.ID))
}

func (s *handlers) submitArchived(archived bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		at := returnAddress(c.QueryParams())
		return goTo(c, at, s.hub.SetArchived(c.Request().Context(), access.CallerOf(c), at.room, archived))
	}
}

func (s *handlers) submitSignOut(c echo.Context) error {
	if err := s.guard.EndSession(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/signed-out")
}

func (s *handlers) signedOutPage(c echo.Context) error {
	return render(c, http.StatusOK, views.MessagePage("You are signed out", "To sign in again, open your link. The owner's is printed by quire link.", false, s.assets))
}
