package prerender

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/quire-review/quire/views"
)

// RowOpening matches the tag of a line in either layout, with its unified offset and its numbers. A row's text has "<"
// escaped, so it cannot pass for one.
var RowOpening = regexp.MustCompile(
	`<div data-kind="\w+" data-(?:row|line)="(\d+)"(?: data-before="(\d+)")?(?: data-after="(\d+)")?`)

// markLinkedRows gives data-linked to the rows from offset to "to". Whether the link singles them out is said by its
// fragment, which only the style sheet sees.
func markLinkedRows(block *views.Block, query url.Values) {
	if !query.Has("offset") && !query.Has("to") {
		return
	}
	from, _ := strconv.Atoi(query.Get("offset")) // what is no number counts as 0, as it does in the browser
	to, _ := strconv.Atoi(query.Get("to"))
	const rowStart = `<div data-kind="`
	rows := strings.Split(block.Rows, rowStart) // far quicker than RowOpening over all of them
	for i, row := range rows[1:] {
		_, value, _ := strings.Cut(row, `="`)
		value, _, _ = strings.Cut(value, `"`)
		if offset, err := strconv.Atoi(value); err != nil || offset < from || offset > max(from, to) {
			continue
		}
		marked := RowOpening.ReplaceAllString(rowStart+row, "$0 data-linked")
		rows[i+1] = strings.TrimPrefix(marked, rowStart)
	}
	block.Rows = strings.Join(rows, rowStart)
}
