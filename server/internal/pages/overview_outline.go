package pages

import (
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/outline"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/views"
)

const concernsPerPage, usesPerConcern = 5, 3

func (o *overviewReader) outline(analysed driver.Source) (drawn views.Outline, err error) {
	found, err := explain.Read[outline.Outline](analysed, o.View.Name, outline.Part)
	if err != nil || len(found.Symbols) == 0 {
		return drawn, err
	}
	drawn.Notes = found.Notes
	for _, concern := range outline.Concerns {
		symbols := pageOf(o, concern.Attention, concernsPerPage, found.Concerning(concern), o.concern)
		drawn.Concerns = append(drawn.Concerns,
			views.Concern{Name: concern.Attention, Title: concern.Title, About: concern.About, Symbols: symbols})
	}
	drawn.Broken, drawn.Concerns = drawn.Concerns[0], drawn.Concerns[1:]
	var files []views.OutlinedFile
	byFile := found.ByFile()
	for _, group := range found.Groups() {
		for i, entry := range group.Files {
			file := views.OutlinedFile{Reason: entry.Reason}
			file.At = views.Spot{Path: entry.Path, Link: prerender.Permalink(o.link, entry.Path, entry.File, 0)}
			if i == 0 || len(files)%linesPerPage == 0 {
				file.Group = group.Title
			}
			for _, symbol := range byFile[entry.File] {
				file.Symbols = append(file.Symbols, o.symbol(symbol))
			}
			files = append(files, file)
		}
	}
	drawn.Files = pageOf(
		o,
		"order",
		linesPerPage,
		files,
		func(file views.OutlinedFile) views.OutlinedFile { return file },
	)
	return drawn, nil
}

// pageOf is readPaged for a list that is at hand.
func pageOf[In, Out any](o *overviewReader, name string, size int, all []In, draw func(In) Out) views.Paged[Out] {
	rest := all[min(o.positions[name], len(all)):]
	paged := views.Paged[Out]{Total: len(all)}
	for _, item := range rest[:min(size, len(rest))] {
		paged.Items = append(paged.Items, draw(item))
	}
	paged.Pager = o.pagerOf(name, size, len(paged.Items), len(all))
	return paged
}

func (o *overviewReader) symbol(s *outline.Symbol) views.Symbol {
	drawn := views.Symbol{
		Title: s.Title(), About: strings.TrimSuffix(s.Change+", "+s.Origin, ", "),
		At: o.spot(s.File, s.Path, s.Offset, int64(s.Line)),
	}
	if s.Change == outline.Signature {
		drawn.Before, drawn.After = s.Before, s.After
	}
	return drawn
}

func (o *overviewReader) concern(s *outline.Symbol) views.Symbol {
	drawn := o.symbol(s)
	drawn.About = s.Reason
	for _, use := range s.UsesToCheck(usesPerConcern) {
		at := views.Spot{Path: use.Path, Line: int64(use.Line)}
		if use.Row != nil {
			at.Link = prerender.Permalink(o.link, use.Path, use.Row.File, use.Row.Offset)
			if use.Row.Outside {
				at.Link += "&line=" + strconv.Itoa(use.Line)
			}
			at.Link += "#line"
		}
		drawn.Uses = append(drawn.Uses, views.Use{At: at, Text: use.Text})
	}
	return drawn
}
