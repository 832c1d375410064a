package rest

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"net/url"
	"time"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

// reportPatience ends before the time limits of most clients and proxies.
const reportPatience = 25 * time.Second

func (s *API) analysisTail(c *web.Context, review model.StoredReview) error {
	header := c.Response().Header()
	analysed, err := s.Hub.Analysed(c.Ctx, review, 0)
	if errors.Is(err, model.ErrAnalysing) {
		header.Set("Retry-After", "1")
		return c.JSON(http.StatusAccepted, map[string]string{"status": "analysing"})
	} else if err != nil {
		return err
	}
	defer analysed.Close()
	return serveRanges(c, review.ID+".analysis", analysed.Tail, analysed.Verify)
}

func (s *API) patterns(c *web.Context, stored *opened.Archive) error {
	return s.replyFromReport(c, stored, func(of report.Of, from, limit int) (any, error) {
		return of.Page(c.Ctx, from, limit)
	})
}

func (s *API) patternPlaces(c *web.Context, stored *opened.Archive) error {
	pattern, err := patternIndex(c)
	if err != nil {
		return err
	}
	return s.replyFromReport(c, stored, func(of report.Of, from, limit int) (any, error) {
		return of.Places(c.Ctx, pattern, from, limit)
	})
}

func (s *API) patternUses(c *web.Context, stored *opened.Archive) error {
	pattern, err := patternIndex(c)
	if err != nil {
		return err
	}
	return s.replyFromReport(c, stored, func(of report.Of, from, limit int) (any, error) {
		return of.Uses(c.Ctx, pattern, from, limit)
	})
}

func patternIndex(c *web.Context) (int, error) {
	return web.Index(url.Values{"pattern": {c.Param("pattern")}}, "pattern")
}

// A reportReader reads a page of a report.
type reportReader func(of report.Of, from, limit int) (any, error)

func (s *API) replyFromReport(c *web.Context, stored *opened.Archive, read reportReader) error {
	return s.replyFromAnalysis(c, stored, func(analysed driver.Source, view string, from, limit int) (any, error) {
		return read(report.Of{Reader: s.Hub.Driver.Open(analysed), View: view}, from, limit)
	})
}

// An analysisReader reads a page of a list from an analysed archive.
type analysisReader func(analysed driver.Source, view string, from, limit int) (any, error)

// replyFromAnalysis refuses a bad request before it waits for the analysis.
func (s *API) replyFromAnalysis(c *web.Context, stored *opened.Archive, read analysisReader) error {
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
	answer, err := read(analysed.Source, v.View.Name, int(from), cmp.Or(int(limit), report.MaxItems))
	return reply(c, http.StatusOK, answer, err)
}
