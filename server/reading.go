package server

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
)

const filesPerReply = 1000

type filesReply struct {
	Files      []model.ListedFile `json:"files"`
	Total      int                `json:"total"`
	Additions  int64              `json:"additions"`
	Deletions  int64              `json:"deletions"`
	Warnings   []string           `json:"warnings"`
	NextCursor *string            `json:"next_cursor"`
}

func (s *server) files(c echo.Context, stored *storedReview) error {
	from, err := position(c.QueryParams(), "cursor")
	if err != nil {
		return err
	}
	v, err := openViewOf(c, stored)
	if err != nil {
		return err
	}
	files, err := v.files(c.Request().Context(), from, filesPerReply)
	if err != nil {
		return err
	}
	totals := v.view.Totals
	reply := filesReply{
		Files: make([]model.ListedFile, len(files)), Total: totals.Files,
		Additions: totals.Additions, Deletions: totals.Deletions, Warnings: append([]string{}, totals.Warnings...),
	}
	for i := range files {
		reply.Files[i] = driver.Listed(files[i])
	}
	if next := from + len(files); next < totals.Files {
		reply.NextCursor = new(strconv.Itoa(next))
	}
	return c.JSON(http.StatusOK, reply)
}

func (s *server) page(c echo.Context, stored *storedReview) error {
	query := c.QueryParams()
	if query.Get("path") == "" && query.Get("file") == "" {
		return model.BadRequest("name a file with path or file")
	}
	place, err := placeOf(query)
	if err != nil {
		return err
	}
	if place.SingleLine, err = flag(query, "single_line"); err != nil {
		return err
	}
	page, err := stored.reader.Page(c.Request().Context(), place)
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, page)
}

func (s *server) archive(c echo.Context, stored *storedReview) error {
	analysis, analysisErr := flag(c.QueryParams(), "analysis")
	comments, commentsErr := flag(c.QueryParams(), "comments")
	if err := cmp.Or(analysisErr, commentsErr); err != nil {
		return err
	}
	send := func(c echo.Context, stored *storedReview) error {
		return serveRanges(c, stored.ID+".quire", stored.source)
	}
	if analysis || comments {
		send = s.forOffline(send)
	}
	return send(c, stored)
}
