package pages

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/search"
	"github.com/quire-review/quire/views"
)

// searchForm carries the page's address, so that hits lead back into the same tab.
func (v *linkedView) searchForm() *views.SearchForm {
	at := v.at
	at.view = v.View.Name
	hidden, _ := url.ParseQuery(strings.TrimPrefix(at.action(""), "?")) // action has just encoded it
	hidden.Del("review")
	return &views.SearchForm{Action: model.ReviewPath(v.id) + "/search", Hidden: hidden}
}

// returnTo makes links lead to the page whose address searchForm put in the query.
func (v *linkedView) returnTo(query url.Values) {
	v.at = returnAddress(query).page("")
	if v.at.room == "" {
		v.at = address{review: v.id}
	}
	v.link = v.linkToView(v.View.Name)
}

func (s *Site) searchPage(c *web.Context, stored *opened.Archive) error {
	query := c.QueryParams()
	request, err := opened.SearchRequestOf(query)
	if err != nil {
		return err
	}
	v, err := openViewOf(c, stored)
	if err != nil {
		return err
	}
	v.returnTo(query)
	page := &views.Search{Title: v.Description.Title, Back: v.link, Form: v.searchForm(), Query: request.Query}
	if page.Earlier, err = web.Number(query, "earlier", web.MaxOffset); err != nil {
		return err
	}
	if request.Text != "" {
		err = v.fillSearch(c.Ctx, stored, page, request, maps.Clone(query))
	}
	if refusal, ok := errors.AsType[*driver.Error](err); ok && refusal.Code == "bad_request" {
		page.Refusal = strings.ToUpper(refusal.Message[:1]) + refusal.Message[1:]
		return render(c, http.StatusBadRequest, views.SearchPage(page, s.Assets))
	} else if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.SearchPage(page, s.Assets))
}

// fillSearch changes query to make the links to other pages.
func (v *linkedView) fillSearch(
	ctx context.Context, stored *opened.Archive, page *views.Search, request opened.SearchRequest, query url.Values,
) error {
	found, err := stored.Search(ctx, v.View, request)
	if err != nil {
		return err
	}
	if query.Has("cursor") {
		query.Del("cursor")
		query.Del("earlier")
		page.First = page.Form.Action + "?" + query.Encode()
	}
	if found.NextCursor != nil {
		query.Set("cursor", *found.NextCursor)
		query.Set("earlier", strconv.FormatInt(page.Earlier+int64(len(found.Matches)), 10))
		page.Next = page.Form.Action + "?" + query.Encode()
	}
	page.Hits, err = v.hits(ctx, request.Query, found.Matches)
	return err
}

func (v *linkedView) hits(ctx context.Context, q search.Query, matches []driver.Match) ([]views.Hit, error) {
	hits := make([]views.Hit, len(matches))
	for i, m := range matches {
		hit := views.Hit{File: m.File, Path: m.Path, Kind: m.Kind, Before: m.Before, After: m.After}
		hit.Text = strings.TrimSuffix(m.Text, "\r")
		hit.CutBefore, hit.CutAfter = m.Cut()
		hit.Link = prerender.Permalink(v.link, m.Path, m.File, m.Offset)
		if hit.CutBefore {
			hit.Link += "&text_offset=" + strconv.FormatInt(m.TextOffset, 10)
		}
		hit.Link += "#line"
		var err error
		if hit.Spans, err = v.Reader.SearchSpans(ctx, q, hit.Text); err != nil {
			return nil, err
		}
		hits[i] = hit
	}
	return hits, nil
}
