package rest

import (
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

func (s *API) dependencies(c *web.Context, stored *opened.Archive) error {
	return s.replyFromAnalysis(c, stored, func(analysed driver.Source, view string, from, limit int) (any, error) {
		all, err := explain.Read[packages.Report](analysed, view, packages.Part)
		return all.Page(from, limit), err
	})
}
