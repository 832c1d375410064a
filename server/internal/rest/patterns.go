package rest

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

const (
	// reportPatience ends before the time limits of most clients and proxies.
	reportPatience = 25 * time.Second
	// downloadPatience is long, since a browser does not ask for a download again.
	downloadPatience = 10 * time.Minute
)

func (s *handlers) patternRoutes() []web.Route {
	const one = "/api/v1/reviews/:id"
	return []web.Route{
		web.Get(one+"/analysis", model.RoleRead, s.analysisTail),
		web.Get(one+"/patterns", model.RoleRead, s.WithArchive(s.patterns)).With(web.Compressed),
		web.Get(one+"/patterns/:pattern/places", model.RoleRead, s.WithArchive(s.patternPlaces)).With(web.Compressed),
		web.Get(one+"/patterns/:pattern/uses", model.RoleRead, s.WithArchive(s.patternUses)).With(web.Compressed),
	}
}

func (s *handlers) analysisTail(c echo.Context) error {
	review, err := s.FindReview(c, c.Param("id"))
	if err != nil {
		return err
	}
	header := c.Response().Header()
	analysed, err := s.hub.Analysed(c.Request().Context(), review, 0)
	if errors.Is(err, model.ErrAnalysing) {
		header.Set("Retry-After", "1")
		return c.JSON(http.StatusAccepted, map[string]string{"status": "analysing"})
	} else if err != nil {
		return err
	}
	defer analysed.Close()
	return serveRanges(c, review.ID+".analysis", analysed.Tail)
}

func (s *handlers) patterns(c echo.Context, stored *opened.Archive) error {
	return s.replyFromReport(c, stored, func(of report.Of, from, limit int) (any, error) {
		return of.Page(c.Request().Context(), from, limit)
	})
}

func (s *handlers) patternPlaces(c echo.Context, stored *opened.Archive) error {
	pattern, err := patternIndex(c)
	if err != nil {
		return err
	}
	return s.replyFromReport(c, stored, func(of report.Of, from, limit int) (any, error) {
		return of.Places(c.Request().Context(), pattern, from, limit)
	})
}

func (s *handlers) patternUses(c echo.Context, stored *opened.Archive) error {
	pattern, err := patternIndex(c)
	if err != nil {
		return err
	}
	return s.replyFromReport(c, stored, func(of report.Of, from, limit int) (any, error) {
		return of.Uses(c.Request().Context(), pattern, from, limit)
	})
}

func patternIndex(c echo.Context) (int, error) {
	return web.Position(url.Values{"pattern": {c.Param("pattern")}}, "pattern")
}

// replyFromReport refuses a bad request before it waits for the analysis.
func (s *handlers) replyFromReport(c echo.Context, stored *opened.Archive, read func(of report.Of, from, limit int) (any, error)) error {
	from, err := web.Number(c.QueryParams(), "cursor", math.MaxInt32-report.MaxItems)
	if err != nil {
		return model.BadRequest("cursor must be the next_cursor of an earlier reply")
	}
	limit, err := web.Number(c.QueryParams(), "limit", report.MaxItems)
	if err != nil {
		return err
	}
	v, err := stored.QueriedView(c)
	if err != nil {
		return err
	}
	if err := v.NeedPatch(); err != nil {
		return err
	}
	analysed, err := s.analysed(c, stored.StoredReview, reportPatience)
	if err != nil {
		return err
	}
	defer analysed.Close()
	answer, err := read(report.Of{Reader: s.hub.Driver.Open(analysed.Source), View: v.View.Name}, int(from), cmp.Or(int(limit), report.MaxItems))
	return reply(c, http.StatusOK, answer, err)
}

// forOffline extends the archive by its analysis, and by comments if the query asks for them.
func (s *handlers) forOffline(handle func(echo.Context, *opened.Archive) error) func(echo.Context, *opened.Archive) error {
	return func(c echo.Context, stored *opened.Archive) error {
		analysed, err := s.analysed(c, stored.StoredReview, downloadPatience)
		if refusal, ok := errors.AsType[*model.Error](err); ok && refusal.Code == model.CodeAnalysisFailed && !claimsAnalysis(c, stored) {
			return s.withComments(handle)(c, stored) // the offline page analyses such a review itself
		} else if err != nil {
			return err
		}
		defer analysed.Close()
		stored.Source, stored.Reader = analysed.Source, s.hub.Driver.Open(analysed.Source)
		return s.withComments(handle)(c, stored)
	}
}

// claimsAnalysis reports whether a download of the stored bytes would show an analysis that came from the sender.
func claimsAnalysis(c echo.Context, stored *opened.Archive) bool {
	description, _ := stored.Reader.Describe(c.Request().Context()) // the download reports what cannot be read
	return slices.ContainsFunc(description.Views, func(view driver.View) bool { return view.Analysed })
}
