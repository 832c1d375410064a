package rest

import (
	"net/http"

	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/outline"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
)

// outline is not paged, since the limits of an outline bound it.
func (s *API) outline(c *web.Context, stored *opened.Archive) error {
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
	found, err := explain.Read[outline.Outline](analysed.Source, v.View.Name, outline.Part)
	return reply(c, http.StatusOK, found, err)
}
