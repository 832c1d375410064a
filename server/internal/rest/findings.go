package rest

import (
	"github.com/quire-review/quire/internal/check"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) findings(c *web.Context, stored *opened.Archive) error {
	failOn, err := check.ParseRules(c.QueryParams()["fail_on"]...)
	if err != nil {
		return model.BadRequest("fail_on: %v", err)
	}
	return s.replyFromAnalysis(c, stored, func(analysed driver.Source, view string, from, limit int) (any, error) {
		report, err := check.Run(c.Ctx, s.Hub.Driver, analysed, check.Options{View: view, FailOn: failOn})
		if err != nil {
			return nil, err
		}
		return report.Page(from, limit), nil
	})
}
