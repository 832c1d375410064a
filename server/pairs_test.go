package server_test

import (
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestSideBySidePagesHoldSurplusRowsOnce(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.Pack(t, patchtest.Staggered(400)))
	added, deleted := []int{0}, []int{0}
	for link := s.PagePath + "?layout=split"; link != ""; {
		page := s.Get(link).Body
		added = append(added, numbersIn(page, `data-after="(\d+)"`)...)
		deleted = append(deleted, numbersIn(page, `data-before="(\d+)"`)...)
		link = pagerLink(page, "rows", "next")
	}
	patchtest.WantEachOnce(t, "new lines", added, 1201)
	patchtest.WantEachOnce(t, "old lines", deleted, 1201)

	// The first old line stands in the second pair of its counted row.
	if page := s.Get(s.PagePath + "?layout=split&path=a.txt&offset=1").Body; !strings.Contains(page, "side=before") {
		t.Error("the page does not offer a comment on the linked line")
	}
}
