package views

import (
	"cmp"
	"net/url"
	"unicode/utf16"

	"github.com/a-h/templ"

	"github.com/quire-review/quire/shared/rowhtml"
	"github.com/quire-review/quire/shared/search"
)

// SearchForm says where a search without scripts is sent, and with which fields that lead back to the page.
type SearchForm struct {
	Action string
	Hidden url.Values
}

// Search is one page of hits.
type Search struct {
	Title, Back string
	Form        *SearchForm
	Query       search.Query
	// Refusal says what is wrong with the query.
	Refusal string
	Hits    []Hit
	// Earlier counts the hits of the pages before.
	Earlier     int64
	First, Next string
}

// Hit is a line that was found.
type Hit struct {
	File                int
	Path, Link          string
	Kind, Text          string
	Before, After       *int64
	CutBefore, CutAfter bool
	// Spans are where its matches start and end in turn, in UTF-16 units.
	Spans []int
}

func (h *Hit) number() int64 { return *cmp.Or(h.After, h.Before, new(int64)) }

// code is written by hand, since a template would put spaces between the parts.
func (h *Hit) code() templ.Component {
	var html []byte
	if h.CutBefore {
		html = append(html, "…"...)
	}
	text, start := utf16.Encode([]rune(h.Text)), 0
	appendUpTo := func(end int) {
		end = min(max(end, start), len(text))
		html, start = rowhtml.AppendText(html, []byte(string(utf16.Decode(text[start:end])))), end
	}
	for i, edge := range h.Spans {
		appendUpTo(edge)
		html = append(html, [2]string{"<mark>", "</mark>"}[i%2]...)
	}
	appendUpTo(len(text))
	if h.CutAfter {
		html = append(html, "…"...)
	}
	return templ.Raw(string(html))
}

func (s *Search) outcome() string {
	end := s.Earlier + int64(len(s.Hits))
	switch {
	case len(s.Hits) == 0 && s.Next != "":
		return "Nothing in this part of the review. Next searches on."
	case len(s.Hits) == 0 && s.First != "":
		return "No more lines match."
	case len(s.Hits) == 0:
		return "No lines match."
	case s.Next != "":
		return "Lines " + count(s.Earlier+1) + "–" + count(end) + "; more may follow"
	case s.First != "":
		return "Lines " + Range(s.Earlier, end, end)
	}
	return plural(len(s.Hits), "line")
}
