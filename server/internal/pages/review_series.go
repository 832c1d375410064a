package pages

import (
	"errors"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/views"
)

// listedRevisions is how many of a series' latest revisions the picker offers.
const listedRevisions = 50

// viewerOnOwnPage is viewer for a review's own page, where a revision also leads to the others of its series.
func (s *Site) viewerOnOwnPage(c *web.Context, review model.StoredReview, at address) (*views.Review, error) {
	if review.Series == "" {
		return s.viewer(c, review, at)
	}
	revision, err := s.Hub.Turn(c.Ctx, review)
	if err != nil {
		return nil, err
	}
	if !revision.Seen { // a revision has no card to mark, so to open it is to look at it
		if err := s.Hub.SetSeen(c.Ctx, c.Caller, revision, true); err != nil {
			s.Hub.Log.Warn("note that a revision was opened", "error", err)
		}
	}
	revisions, err := s.Hub.Revisions(c.Ctx, c.Caller, revision, listedRevisions)
	if err != nil {
		return nil, err
	}
	lastSeen, err := s.Hub.LastSeenBefore(c.Ctx, c.Caller, revision)
	if err != nil {
		return nil, err
	}
	page := revisionPage{Site: s, c: c, review: revision, lastSeen: lastSeen}
	viewer, err := page.draw(review, at)
	if viewer != nil && len(revisions) > 1 {
		page.addPicker(viewer, revisions)
	}
	return viewer, err
}

// revisionPage builds the page of a revision for one request.
type revisionPage struct {
	*Site
	c        *web.Context
	review   model.StoredReview
	lastSeen *model.StoredReview
	// compared is the revision whose comparison with this one is shown, if any.
	compared *model.StoredReview
}

// draw shows the whole change, with the reason, where the comparison that was asked for cannot be made.
func (p *revisionPage) draw(named model.StoredReview, at address) (*views.Review, error) {
	if at.view != archive.Since || named.Views[0].Name == archive.Since {
		return p.viewer(p.c, named, at)
	}
	comparison, err := p.compare(model.FitName(p.c.QueryParam("from")))
	if err == nil {
		at.from = p.compared.ID
		return p.viewer(p.c, comparison, at)
	}
	refusal, ok := errors.AsType[*model.Error](err)
	if !ok || errors.Is(err, model.ErrUnavailable) {
		return nil, err
	}
	p.c.QueryParams().Del("view")
	viewer, err := p.viewer(p.c, p.review, address{review: p.review.ID})
	if viewer != nil {
		viewer.Notes = append([]string{sentence(refusal.Message) + " This is the whole change."}, viewer.Notes...)
	}
	return viewer, err
}

func (p *revisionPage) compare(from string) (none model.StoredReview, err error) {
	if from == "" && p.lastSeen == nil {
		return none, model.BadRequest("you have opened no earlier revision")
	}
	if from == "" {
		from = p.lastSeen.ID
	}
	earlier, err := p.Hub.Review(p.c.Ctx, p.c.Caller, from)
	if err != nil {
		return none, model.BadRequest("the earlier revision is no longer kept")
	}
	if earlier.Status == model.StatusPurged {
		return none, model.BadRequest("the contents of the earlier revision were purged")
	}
	comparison, err := p.Hub.Since(p.c.Ctx, p.c.Caller, from, p.review)
	if err == nil {
		p.compared = &earlier
	}
	return comparison, err
}

func (p *revisionPage) linkSince(earlier *model.StoredReview) string {
	return address{review: p.review.ID, view: archive.Since, from: earlier.ID}.String()
}

func (p *revisionPage) addPicker(viewer *views.Review, revisions []model.StoredReview) {
	picker := &views.Revisions{Open: p.review.Revision}
	for i := range revisions {
		revision := &revisions[i]
		entry := views.Revision{Number: revision.Revision, Card: lineOf(&revision.Review)}
		if revision.Revision < p.review.Revision {
			entry.Compare = p.linkSince(revision)
		}
		picker.List = append(picker.List, entry)
	}
	viewer.Revisions = picker
	if latest := revisions[0]; latest.ID != p.review.ID {
		viewer.Notes = append([]string{views.NotLatestWords(p.review.Revision, latest.Revision)}, viewer.Notes...)
	}

	whole := p.review.Views[0].Name
	tabs := []views.Tab{{View: whole, Label: "All changes", Link: viewLink(p.review.ID, whole)}}
	switch {
	case p.compared == nil && viewer.View.Name == archive.Since: // the comparison was opened by its own id
		viewer.Tabs = append(
			tabs,
			views.Tab{View: archive.Since, Label: "Since an earlier revision", Link: viewer.Link},
		)
	case p.compared != nil && (p.lastSeen == nil || p.lastSeen.ID != p.compared.ID):
		label := views.SinceRevisionWords(p.compared.Revision)
		viewer.Tabs = append(tabs, views.Tab{View: archive.Since, Label: label, Link: p.linkSince(p.compared)})
	case p.lastSeen != nil:
		viewer.Tabs = append(tabs, views.Tab{View: archive.Since, Link: p.linkSince(p.lastSeen)})
	}
	if p.compared != nil {
		picker.Compared = p.compared.Revision
	}
}
