package server

import (
	"math"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

// maxOffset is the largest integer that JSON readers hold exactly.
const maxOffset = 1<<53 - 1

// placeOf reads a place in a review. A position wins over a path, since one path can occur several times.
func placeOf(query url.Values) (driver.Place, error) {
	place := driver.Place{View: query.Get("view")}
	if query.Get("file") == "" {
		place.Path = query.Get("path")
	}
	var err error
	if place.File, err = position(query, "file"); err != nil {
		return place, err
	}
	if place.Offset, err = number(query, "offset", maxOffset); err != nil {
		return place, err
	}
	place.TextOffset, err = number(query, "text_offset", maxOffset)
	return place, err
}

// pathParam undoes the escapes that Echo leaves in when a path has an escaped slash.
func pathParam(c echo.Context, name string) string {
	if text, err := url.PathUnescape(c.Param(name)); err == nil && c.Request().URL.RawPath != "" {
		return text
	}
	return c.Param(name)
}

func position(query url.Values, name string) (int, error) {
	n, err := number(query, name, math.MaxInt32)
	return int(n), err
}

func number(query url.Values, name string, limit int64) (int64, error) {
	text := query.Get(name)
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 || n > limit {
		return 0, model.BadRequest("%s must be a whole number from 0 to %d", name, limit)
	}
	return n, nil
}

func flag(query url.Values, name string) (bool, error) {
	text := query.Get(name)
	if text == "" {
		return false, nil
	}
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, model.BadRequest("%s must be true or false", name)
	}
	return on, nil
}

func viewLink(id, view string) string { return model.ReviewPath(id) + "?view=" + url.QueryEscape(view) }

// permalink extends the link of a view to a row.
func permalink(link string, file *diff.File, offset int64) string {
	link += "&path=" + url.QueryEscape(file.Path) + "&file=" + strconv.Itoa(file.Index)
	if offset > 0 {
		link += "&offset=" + strconv.FormatInt(offset, 10)
	}
	return link
}
