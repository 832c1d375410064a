package pages

import (
	"net/url"
	"strconv"

	"github.com/quire-review/quire/views"
)

// markLinkedRows gives data-linked to the rows from offset to "to". Whether the link singles them out is said by its
// fragment, which only the style sheet sees.
func markLinkedRows(block *views.Block, query url.Values) {
	if !query.Has("offset") && !query.Has("to") {
		return
	}
	from, _ := strconv.Atoi(query.Get("offset")) // what is no number counts as 0, as it does in the browser
	to, _ := strconv.Atoi(query.Get("to"))
	block.Rows = rowOpening.ReplaceAllStringFunc(block.Rows, func(opening string) string {
		offset, _ := strconv.Atoi(rowOpening.FindStringSubmatch(opening)[1]) // the engine wrote it
		if offset < from || offset > max(from, to) {
			return opening
		}
		return opening + " data-linked"
	})
}
