package rest

import (
	"cmp"
	"net/http"
	"path"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/traits"
)

const filesPerReply = 1000

type filesReply struct {
	Files      []model.ListedFile `json:"files"`
	Total      int                `json:"total"`
	Additions  int64              `json:"additions"`
	Deletions  int64              `json:"deletions"`
	Warnings   []string           `json:"warnings"`
	Notes      []string           `json:"notes"`
	NextCursor *string            `json:"next_cursor"`
}

func (s *API) files(c *web.Context, stored *opened.Archive) error {
	from, err := web.Index(c.QueryParams(), "cursor")
	if err != nil {
		return err
	}
	v, err := stored.QueriedView(c)
	if err != nil {
		return err
	}
	files, err := v.Files(c.Ctx, from, filesPerReply)
	if err != nil {
		return err
	}
	totals := v.View.Totals
	reply := filesReply{
		Files: make([]model.ListedFile, len(files)), Total: totals.Files,
		Additions: totals.Additions, Deletions: totals.Deletions, Warnings: append([]string{}, totals.Warnings...),
		Notes: append([]string{}, v.Description.Notes...),
	}
	for i := range files {
		reply.Files[i] = driver.Listed(files[i])
	}
	if next := from + len(files); next < totals.Files {
		reply.NextCursor = new(strconv.Itoa(next))
	}
	return c.JSON(http.StatusOK, reply)
}

func (s *API) page(c *web.Context, stored *opened.Archive) error {
	query := c.QueryParams()
	if query.Get("path") == "" && query.Get("file") == "" {
		return model.BadRequest("name a file with path or file")
	}
	place, err := web.PositionOf(query)
	if err != nil {
		return err
	}
	if place.SingleLine, err = web.Flag(query, "single_line"); err != nil {
		return err
	}
	page, err := stored.Reader.Page(c.Ctx, place)
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, page)
}

func (s *API) search(c *web.Context, stored *opened.Archive) error {
	request, err := opened.SearchRequestOf(c.QueryParams())
	if err != nil {
		return err
	}
	v, err := stored.QueriedView(c)
	if err != nil {
		return err
	}
	found, err := stored.Search(c.Ctx, v.View, request)
	return reply(c, http.StatusOK, found, err)
}

// content serves one side of a file. Its bytes are a stranger's, so a browser may draw them as an image or save them,
// and never opens them as a page.
func (s *API) content(c *web.Context, stored *opened.Archive) error {
	ctx, side := c.Ctx, c.QueryParam("side")
	if side != "before" && side != "after" {
		return model.BadRequest("side must be before or after")
	}
	place, err := web.PositionOf(c.QueryParams())
	if err != nil {
		return err
	}
	file, err := stored.Reader.File(ctx, place)
	if err != nil {
		return err
	}
	data, err := stored.Reader.Content(ctx, place, side == "before")
	if err != nil {
		return err
	}
	contentType, header := cmp.Or(traits.MediaType(file.Path), echo.MIMEOctetStream), c.Response().Header()
	attach(header, path.Base(file.Path), contentType)
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'")
	return c.Blob(http.StatusOK, contentType, data)
}
