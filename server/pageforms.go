package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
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

func (s *server) submitSeen(c echo.Context) error {
	review, err := s.review(c, c.Param("id"))
	if err != nil {
		return err
	}
	form, err := c.FormParams()
	if err != nil {
		return errUnreadableForm
	}
	err = s.store.SetSeen(c.Request().Context(), callerOf(c), review.ID, form.Get("seen") != "false")
	return goTo(c, returnAddress(c.QueryParams()), err)
}

// submitAllSeen marks the list that the form stood above: the inbox, a room, or one workspace's history.
func (s *server) submitAllSeen(c echo.Context) error {
	at := returnAddress(c.QueryParams())
	newest, err := s.store.Review(c.Request().Context(), callerOf(c), c.QueryParam("newest"))
	if err != nil {
		return err
	}
	filter := store.Filter{Room: at.room}
	if at.tab == workspaceTab {
		filter.Agent, filter.Repository = &newest.Agent, &newest.Repository
	}
	return goTo(c, at, s.store.SeeAll(c.Request().Context(), callerOf(c), filter, newest.ID))
}

func (s *server) confirmPage(step string) echo.HandlerFunc {
	return func(c echo.Context) error {
		review, err := s.review(c, c.Param("id"))
		if err != nil {
			return err
		}
		at := returnAddress(c.QueryParams())
		card := cardOf(callerOf(c), &review.Review, at)
		return render(c, http.StatusOK, views.ConfirmPage(&card, step == deleting, at.action(card.Permalink+step), at.String(), s.assets))
	}
}

func (s *server) submitPurge(c echo.Context) error {
	return goTo(c, returnAddress(c.QueryParams()), s.hub.Purge(c.Request().Context(), model.FitName(c.Param("id"))))
}

func (s *server) submitDelete(c echo.Context) error {
	review, err := s.store.Review(c.Request().Context(), callerOf(c), c.Param("id"))
	if err != nil {
		return err
	}
	at := returnAddress(c.QueryParams())
	if at.review != "" || at.turn != "" { // that page is about to be gone
		at = address{room: review.Room, tab: at.tab}
	}
	return goTo(c, at, s.hub.Delete(c.Request().Context(), review.ID))
}

func (s *server) submitArchived(archived bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		at := returnAddress(c.QueryParams())
		if _, err := s.store.Room(c.Request().Context(), callerOf(c), at.room); err != nil {
			return err
		}
		return goTo(c, at, s.store.SetArchived(c.Request().Context(), at.room, archived))
	}
}

func (s *server) submitSignOut(c echo.Context) error {
	if err := s.guard.endSession(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/signed-out")
}

func (s *server) signedOutPage(c echo.Context) error {
	return render(c, http.StatusOK, views.MessagePage("You are signed out", "To sign in again, open your link. The owner's is printed by quire link.", false, s.assets))
}
