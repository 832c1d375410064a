package driver

import (
	"context"
	"unicode/utf16"

	"github.com/quire-review/quire/shared/search"
)

// Match is a line that a search found.
type Match struct {
	Path   string `json:"path"`
	File   int    `json:"file"`
	Offset int64  `json:"offset"`
	Kind   string `json:"kind"`
	Before *int64 `json:"before"`
	After  *int64 `json:"after"`
	// Text is only an excerpt of a very long line: from TextOffset on, of TextLength UTF-16 units in all.
	Text       string `json:"text"`
	TextOffset int64  `json:"text_offset"`
	TextLength int64  `json:"text_length"`
}

// Found is what one step of a search gives. Next is nil after the last.
type Found struct {
	Count   int64
	Matches []Match
	Next    *search.Cursor
}

// Cut reports whether the line goes on before and after Text.
func (m *Match) Cut() (before, after bool) {
	return m.TextOffset > 0, m.TextOffset+int64(len(utf16.Encode([]rune(m.Text)))) < m.TextLength
}

func (r request) query(q search.Query) request {
	return r.text("text", q.Text).flag("regexp", q.Regexp).flag("ignore_case", q.IgnoreCase).flag("added", q.Added).flag("deleted", q.Deleted)
}

// Search takes one short step of a search.
func (r *Review) Search(ctx context.Context, view string, q search.Query, span search.Range) (Found, error) {
	return ask[Found](ctx, r, r.request("search").text("view", view).query(q).
		number("row", span.From.Row).number("units", span.From.Units).number("to", span.To).number("skip", span.Skip).number("limit", span.Limit))
}

// SearchSpans returns where the matches in a line start and end in turn, in UTF-16 units.
func (r *Review) SearchSpans(ctx context.Context, q search.Query, line string) ([]int, error) {
	spans, err := ask[[1][]int](ctx, r, request("search.spans").query(q).text("lines", line))
	return spans[0], err
}
