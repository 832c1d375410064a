package rest

import (
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) dependencies(c *web.Context, stored *opened.Archive) error {
	return s.replyFromReport(c, stored, func(of report.Of, from, limit int) (any, error) {
		all, err := explain.Read[packages.Report](of.Reader.Source(), of.View, packages.Part)
		return all.Page(from, limit), err
	})
}
