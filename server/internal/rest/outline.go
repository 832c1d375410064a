package rest

import (
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/outline"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

// outline is not paged, since the limits of an outline bound it.
func (s *API) outline(c *web.Context, stored *opened.Archive) error {
	return s.replyFromAnalysis(c, stored, func(analysed driver.Source, view string, _, _ int) (any, error) {
		return explain.Read[outline.Outline](analysed, view, outline.Part)
	})
}
