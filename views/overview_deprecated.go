package views

// Edit holds the first rows of an edit as HTML from rowhtml, and counts the others.
//
// Deprecated: Use Excerpt.
type Edit struct {
	At   Spot
	Rows string
	More int64
}

func (e Edit) excerpt() Excerpt { return Excerpt{At: e.At, Blocks: []string{e.Rows}, Unread: e.More} }

// findings are Findings, or those that the deprecated Unique stands for.
func (o *Overview) findings() Paged[Finding] {
	if o.Unique.Total == 0 {
		return o.Findings
	}
	return convertPaged(o.Unique, func(e Edit) Finding { return Finding{Excerpt: e.excerpt()} })
}

// upgraded returns a copy in which the deprecated fields, if they are in use, have filled their successors.
func (p Pattern) upgraded() *Pattern {
	if p.Count == 0 {
		return &p
	}
	p.Uses = p.Count
	p.Rule = "rewrite" // which shows the label
	p.Example = p.Shown.excerpt()
	p.Exceptions = convertPaged(p.Near, Edit.excerpt)
	if p.Places.Total > 0 {
		places := convertPaged(p.Places, func(at Spot) Place { return Place{Excerpt: Excerpt{At: at}} })
		p.PlaceList = &Places{Paged: places, Listed: places.Total}
	}
	return &p
}

func convertPaged[From, To any](page Paged[From], convert func(From) To) Paged[To] {
	converted := Paged[To]{Total: page.Total, Pager: page.Pager}
	for _, item := range page.Items {
		converted.Items = append(converted.Items, convert(item))
	}
	return converted
}
