package pages

import (
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/views"
)

// commenter tells a review's scripts who reads it, and where the events since this page was drawn begin.
func (s *handlers) commenter(c echo.Context, review model.StoredReview) (views.Commenter, error) {
	ctx, caller := c.Request().Context(), access.CallerOf(c)
	role, err := s.hub.RoleIn(ctx, caller, review)
	if err != nil {
		return views.Commenter{}, err
	}
	last, err := s.hub.LastEvent(ctx, review.Room)
	query := url.Values{"review": {review.ID}, "after": {strconv.FormatInt(last, 10)}}
	return views.Commenter{ID: caller.ID, Role: string(role), Events: "/api/v1/events?" + query.Encode()}, err
}
