package web

import (
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
)

// MaxOffset is the largest integer that JSON readers hold exactly.
const MaxOffset = 1<<53 - 1

// PositionOf reads a place in a review. A position wins over a path, since one path can occur several times.
func PositionOf(query url.Values) (driver.Position, error) {
	place := driver.Position{View: query.Get("view")}
	if query.Get("file") == "" {
		place.Path = query.Get("path")
	}
	var err error
	if place.File, err = Index(query, "file"); err != nil {
		return place, err
	}
	if place.Offset, err = Number(query, "offset", MaxOffset); err != nil {
		return place, err
	}
	place.TextOffset, err = Number(query, "text_offset", MaxOffset)
	return place, err
}

// PathParam undoes the escapes that Echo leaves in when a path has an escaped slash.
func (c *Context) PathParam(name string) string {
	if text, err := url.PathUnescape(c.Param(name)); err == nil && c.Request().URL.RawPath != "" {
		return text
	}
	return c.Param(name)
}

// RoomInPath returns the room that the path of a room's page names.
func (c *Context) RoomInPath() string { return strings.TrimSuffix(c.PathParam("*"), "/") }

func Index(query url.Values, name string) (int, error) {
	n, err := Number(query, name, math.MaxInt32)
	return int(n), err
}

func Number(query url.Values, name string, limit int64) (int64, error) {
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

func Flag(query url.Values, name string) (bool, error) {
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
