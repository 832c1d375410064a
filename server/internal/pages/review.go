package pages

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/views"
)

func (v *linkedView) linkToView(name string) string {
	at := v.at
	at.view = name
	return at.String()
}

func (s *Site) reviewPage(c *web.Context) error {
	review, err := s.Hub.Review(c.Ctx, c.Caller, c.Param("id"))
	if errors.Is(err, model.ErrDeleted) {
		page := views.MessagePage("This review was deleted", "Its changes and its card are gone.", true, s.Assets)
		return render(c, http.StatusGone, page)
	} else if err != nil {
		return err
	}
	at := address{review: review.ID, view: c.QueryParam("view")}
	if review.Status == model.StatusPurged {
		return render(c, http.StatusGone, views.PurgedPage(new(cardOf(c.Caller, &review.Review, at)), s.Assets))
	}
	viewer, err := s.viewerOnOwnPage(c, review, at)
	if err != nil {
		return err
	}
	if err := s.addPull(c, review, viewer); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.ReviewPage(viewer, s.Assets))
}

// viewerOfArchive draws the place that the query names, with links that stay on the page at.
func (s *Site) viewerOfArchive(c *web.Context, review model.StoredReview, at address) (*views.Review, error) {
	s.Hub.NoteReader()
	stored, err := opened.Open(c.Ctx, s.Hub, review)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	v, err := openViewOf(c, stored)
	if err != nil {
		return nil, err
	}
	v.at = at
	v.link = v.linkToView(v.View.Name)
	renderer := &prerender.Renderer{
		ViewReader: v.ViewReader, Cache: s.Drawn, Archive: stored.Source.Key, ArchiveSize: stored.Size, Link: v.link,
	}
	renderer.Explain = func(err error) string {
		_, refusal := web.Explain(s.Hub.Log, err)
		return refusal.Message
	}
	viewer := renderer.Outline(v.linkToView)
	v.offerDownloads(viewer)
	viewer.Commits = s.commitsOf(stored, v)
	renderer.Images = viewer.Images
	viewer.Search, viewer.Overview = v.searchForm(), v.overviewLink()
	if viewer.Commenter, err = s.commenter(c, review); err != nil {
		return nil, err
	}
	if renderer.Split, err = wantsSplit(c); err != nil {
		return nil, err
	}
	viewer.Split = renderer.Split
	if renderer.Split {
		renderer.Link += "&layout=split"
	}
	if review.Room != "" {
		viewer.Turn, viewer.InTab = new(cardOf(c.Caller, &review.Review, at)), at.review == ""
		if strings.TrimSpace(viewer.Summary) == strings.TrimSpace(review.Summary) {
			viewer.Summary = ""
		}
	}
	if err := s.addVerdicts(c, review, at, viewer); err != nil {
		return nil, err
	}
	if v.View.Totals.Files > 0 {
		if err := renderer.Fill(c.Ctx, viewer, c.QueryParams(), colourBudgetFor(c.Request())); err != nil {
			return nil, err
		}
		if err := addReadable(c, stored, viewer); err != nil {
			return nil, err
		}
	}
	if err := s.addComments(c, review, v, viewer); err != nil {
		return nil, err
	}
	return viewer, renderer.Outage
}

func (v *linkedView) offerDownloads(review *views.Review) {
	base, query := "/api/v1"+model.ReviewPath(v.id), "?view="+url.QueryEscape(v.View.Name)
	review.ArchiveURL, review.Images = base+"/archive", base+"/content"+query
	review.Downloads = &views.Downloads{HTML: base + "/html" + query}
	if v.View.State == archive.StateReady {
		review.Downloads.Patch = base + "/patch" + query
	}
	if carry.Carries(v.Description) {
		review.Notes = append(slices.Clip(review.Notes), carry.Notice)
	}
}

// A linkedView is a view with the page that shows it.
type linkedView struct {
	*opened.ViewReader
	id   string
	at   address
	link string
}

func openViewOf(c *web.Context, stored *opened.Archive) (*linkedView, error) {
	reader, err := stored.QueriedView(c)
	return &linkedView{ViewReader: reader, id: stored.ID}, err
}

// colourBudgetFor knows a browser without scripts by its following a link to a row of the page that it is on.
func colourBudgetFor(r *http.Request) prerender.ColourBudget {
	if from, err := url.Parse(r.Referer()); err == nil && from.Path == r.URL.Path && r.URL.Query().Has("path") {
		return prerender.WholePage
	}
	return prerender.FirstScreens
}
