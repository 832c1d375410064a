package pages

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/explain/outline"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// overviewPatience spares the reader of a small review a page that only says to wait.
const overviewPatience = 3 * time.Second

// overviewPositions are the fields of the Overview's address that hold a position in a list. Only older
// addresses have "unique", which selects nothing.
var overviewPositions = []string{
	"findings", "hints", "patterns", "moves", "folder", "folders", "unique", "pattern", "near", "group", "places",
	"order", outline.StaleUses, outline.UntouchedUses, outline.Untested,
	"lockfiles", "packages",
}

// overviewLink carries the page's address, so that the Overview leads back into the same tab.
func (v *linkedView) overviewLink() string {
	return model.ReviewPath(v.id) + "/overview?" + v.searchForm().Hidden.Encode()
}

func (s *Site) overviewPage(c *web.Context, stored *opened.Archive) error {
	ctx, query := c.Ctx, c.QueryParams()
	v, err := openViewOf(c, stored)
	if err != nil {
		return err
	}
	v.returnTo(query)
	o := &overviewReader{linkedView: v, here: v.overviewLink(), positions: map[string]int{}}
	for _, name := range overviewPositions {
		if !query.Has(name) {
			continue
		}
		if o.positions[name], err = web.Index(query, name); err != nil {
			return err
		}
	}
	if err := v.NeedPatch(); err != nil {
		return err
	}
	page := &views.Overview{Title: v.Description.Title, Back: v.link, Here: o.here}
	analysed, err := s.Hub.Analysed(ctx, stored.StoredReview, overviewPatience)
	if refusal, ok := errors.AsType[*model.Error](err); ok && refusal.Code == model.CodeAnalysisFailed {
		page.Pending, page.Failed = strings.ToUpper(refusal.Message[:1])+refusal.Message[1:], true
		return render(c, web.StatusOf(refusal.Code), views.OverviewPage(page, s.Assets))
	} else if errors.Is(err, model.ErrAnalysing) {
		page.Pending = "The analysis is still running. The changes can be read meanwhile."
		return render(c, http.StatusAccepted, views.OverviewPage(page, s.Assets))
	} else if err != nil {
		return err
	}
	defer analysed.Close()
	v.Reader = s.Hub.Driver.Open(analysed.Source)
	if err := o.fillPage(ctx, page); err != nil {
		return err
	}
	if page.Outline, err = o.outline(analysed.Source); err != nil {
		return err
	}
	if page.Packages, err = o.packageTable(analysed.Source); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.OverviewPage(page, s.Assets))
}

// linkWith returns the address of this page with one position changed.
func (o *overviewReader) linkWith(name string, position int) string {
	query := url.Values{}
	for kept, at := range o.positions {
		query.Set(kept, strconv.Itoa(at))
	}
	query.Set(name, strconv.Itoa(position))
	if name == "folder" {
		query.Del("folders")
		name = "folders"
	}
	return o.here + "&" + query.Encode() + "#" + name
}

func (o *overviewReader) pagerOf(name string, size, shown, total int) views.Pager {
	from := o.positions[name]
	pager := views.Pager{Label: views.Range(int64(min(from, total)), int64(min(from+shown, total)), int64(total))}
	if from > 0 {
		pager.First, pager.Previous = o.linkWith(name, 0), o.linkWith(name, max(min(from, total)-size, 0))
	}
	if from+shown < total {
		pager.Next, pager.Last = o.linkWith(name, from+shown), o.linkWith(name, (total-1)/size*size)
	}
	return pager
}

// readPaged reads the page of a list that the address names, and draws each item.
func readPaged[In, Out any](
	ctx context.Context, o *overviewReader, name string, size int, read listReader[In], draw func(In) (Out, error),
) (views.Paged[Out], error) {
	list, err := read(ctx, o.View.Name, o.positions[name], size)
	paged := views.Paged[Out]{Items: make([]Out, len(list.Items)), Total: list.Total}
	paged.Pager = o.pagerOf(name, size, len(list.Items), list.Total)
	for i := 0; i < len(list.Items) && err == nil; i++ {
		paged.Items[i], err = draw(list.Items[i])
	}
	return paged, err
}
