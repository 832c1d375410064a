package pages

import (
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/views"
)

// commenter tells a review's scripts who reads it, and where the events since this page was drawn begin.
func (s *handlers) commenter(c echo.Context, review store.Review) (views.Commenter, error) {
	ctx, caller := c.Request().Context(), access.CallerOf(c)
	if review.Room != "" {
		room, err := s.store.Room(ctx, caller, review.Room)
		if err != nil {
			return views.Commenter{}, err
		}
		if room.Archived {
			caller.Role = model.RoleRead
		}
	}
	last, err := s.store.LastEvent(ctx, review.Room)
	query := url.Values{"review": {review.ID}, "after": {strconv.FormatInt(last, 10)}}
	return views.Commenter{ID: caller.ID, Role: string(caller.Role), Events: "/api/v1/events?" + query.Encode()}, err
}
