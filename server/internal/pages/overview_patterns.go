package pages

import (
	"context"
	"strconv"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/views"
)

const (
	nearPerPage = 3
	usesPerRead = 1000
)

func (o *overviewReader) singlePattern(ctx context.Context, index int) (*views.Pattern, error) {
	list, err := o.Reader.Patterns(ctx, o.View.Name, index, 1)
	if err != nil {
		return nil, err
	} else if len(list.Items) == 0 {
		return nil, model.BadRequest("this review has no pattern %d", index)
	}
	pattern, err := o.pattern(ctx, list.Items[0], o.positions["near"])
	if err != nil {
		return nil, err
	}
	pattern.PlaceList, err = o.places(ctx, &pattern)
	return &pattern, err
}

func (o *overviewReader) pattern(ctx context.Context, p driver.Pattern, nearFrom int) (card views.Pattern, err error) {
	card = views.Pattern{
		Index: p.Index, Uses: p.Uses, Files: p.Files, Rule: p.Rule, Label: p.Label,
		Link: o.here + "&pattern=" + strconv.Itoa(p.Index),
	}
	if card.Example, err = o.excerpt(ctx, p.Shown); err != nil || p.Near == 0 {
		return card, err
	}
	own := *o // its pager leads to the pattern's own page
	own.positions = map[string]int{"pattern": p.Index, "near": nearFrom}
	near := func(ctx context.Context, view string, from, limit int) (driver.List[driver.Edit], error) {
		return o.Reader.Near(ctx, view, p.Index, from, limit)
	}
	card.Exceptions, err = readPaged(ctx, &own, "near", nearPerPage, near, func(e driver.Edit) (views.Excerpt, error) {
		return o.departure(ctx, e, p.Index)
	})
	return card, err
}

// departure draws the lines of an edit that depart from a rule.
func (o *overviewReader) departure(ctx context.Context, e driver.Edit, index int) (views.Excerpt, error) {
	start := driver.Position{View: o.View.Name, File: e.File, Offset: e.Offset}
	marks, err := o.Reader.Marks(ctx, start, e.Offset+e.Rows)
	if err != nil {
		return views.Excerpt{}, err
	}
	for _, run := range marks.Open {
		if run.Code == "departs" && run.Pattern != nil && *run.Pattern == index {
			return o.excerpt(ctx, run.Sides)
		}
	}
	whole := &driver.Extent{File: e.File, Path: e.Path, Offset: e.Offset, Rows: e.Rows, Line: e.Line}
	return o.excerpt(ctx, driver.Sides{After: whole})
}

// places draws the first place of each group, or all places of the only group or of the one that the address names.
func (o *overviewReader) places(ctx context.Context, p *views.Pattern) (*views.Places, error) {
	groups, listed, err := o.useGroups(ctx, p.Index)
	if err != nil {
		return nil, err
	}
	places := &views.Places{Listed: listed, Groups: len(groups)}
	var shown []driver.Use
	links := map[string]string{} // to each group, by the name beside its places
	group, chosen := o.positions["group"]
	switch {
	case chosen && group >= len(groups):
		return nil, model.BadRequest("pattern %d has no group %d", p.Index, group)
	case len(groups) == 1:
		shown = groups[0]
	case chosen:
		shown, places.AllGroups = groups[group], p.Link+"#places"
	default:
		for i, uses := range groups {
			shown = append(shown, uses[0])
			links[uses[0].Beside] = p.Link + "&group=" + strconv.Itoa(i) + "#places"
		}
	}
	draw := func(use driver.Use) (views.Place, error) {
		excerpt, err := o.excerpt(ctx, use.Sides)
		place := views.Place{Beside: use.Beside, Group: links[use.Beside], Excerpt: excerpt}
		if place.Group != "" {
			place.Others = use.Alike - 1
		}
		return place, err
	}
	places.Paged, err = readPaged(ctx, o, "places", itemsPerPage, slicesOf(shown), draw)
	return places, err
}

// useGroups reads all the places that a rule lists, which are at most 5,000, by the name beside them.
func (o *overviewReader) useGroups(ctx context.Context, index int) (groups [][]driver.Use, listed int, err error) {
	for {
		list, err := o.Reader.Uses(ctx, o.View.Name, index, listed, usesPerRead)
		if err != nil {
			return nil, 0, err
		}
		for _, use := range list.Items {
			if len(groups) == 0 || groups[len(groups)-1][0].Beside != use.Beside {
				groups = append(groups, nil)
			}
			groups[len(groups)-1] = append(groups[len(groups)-1], use)
		}
		listed += len(list.Items)
		if len(list.Items) == 0 || listed >= list.Total {
			return groups, listed, nil
		}
	}
}

// slicesOf reads a list that is at hand.
func slicesOf[T any](items []T) listReader[T] {
	return func(_ context.Context, _ string, from, limit int) (driver.List[T], error) {
		rest := items[min(from, len(items)):]
		return driver.List[T]{Items: rest[:min(limit, len(rest))], Total: len(items)}, nil
	}
}
