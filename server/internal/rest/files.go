package rest

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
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

func (s *handlers) files(c echo.Context, stored *opened.Archive) error {
	from, err := web.Position(c.QueryParams(), "cursor")
	if err != nil {
		return err
	}
	v, err := stored.QueriedView(c)
	if err != nil {
		return err
	}
	files, err := v.Files(c.Request().Context(), from, filesPerReply)
	if err != nil {
		return err
	}
	totals := v.View.Totals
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

func (s *handlers) page(c echo.Context, stored *opened.Archive) error {
	query := c.QueryParams()
	if query.Get("path") == "" && query.Get("file") == "" {
		return model.BadRequest("name a file with path or file")
	}
	place, err := web.PlaceOf(query)
	if err != nil {
		return err
	}
	if place.SingleLine, err = web.Flag(query, "single_line"); err != nil {
		return err
	}
	page, err := stored.Reader.Page(c.Request().Context(), place)
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, page)
}

func (s *handlers) archive(c echo.Context, stored *opened.Archive) error {
	analysis, analysisErr := web.Flag(c.QueryParams(), "analysis")
	comments, commentsErr := web.Flag(c.QueryParams(), "comments")
	if err := cmp.Or(analysisErr, commentsErr); err != nil {
		return err
	}
	send := func(c echo.Context, stored *opened.Archive) error {
		return serveRanges(c, stored.ID+".quire", stored.Source)
	}
	if analysis || comments {
		send = s.forOffline(send)
	}
	return send(c, stored)
}
