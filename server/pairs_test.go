package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

// staggered returns a patch whose edits each add a line at the top and drop one at the bottom, so that side by side
// they take three rows where the index counts two.
func staggered(edits int) []byte {
	patch := fmt.Appendf(nil, "--- a/a.txt\n+++ b/a.txt\n@@ -1,%d +1,%[1]d @@\n", 3*edits)
	for i := range edits {
		patch = fmt.Appendf(patch, "-total = price * %d\n-gone\n+# fresh\n+total = price * %[1]d + tax\n same\n", i)
	}
	return patch
}

func TestSideBySidePagesHoldSurplusRowsOnce(t *testing.T) {
	s := serve(t, patchtest.Pack(t, staggered(400)))
	added, deleted := []int{0}, []int{0}
	for link := s.reviewURL + "?layout=split"; link != ""; {
		page := s.get(link).Body
		added = append(added, numbersIn(page, `data-after="(\d+)"`)...)
		deleted = append(deleted, numbersIn(page, `data-before="(\d+)"`)...)
		link = pagerLink(page, "rows", "next")
	}
	wantEachOnce(t, "new lines", added, 1201)
	wantEachOnce(t, "old lines", deleted, 1201)

	// The first old line stands in the second pair of its counted row.
	if page := s.get(s.reviewURL + "?layout=split&path=a.txt&offset=1").Body; !strings.Contains(page, "side=before") {
		t.Error("the page does not offer a comment on the linked line")
	}
}

func TestBrowserScrollsThroughSurplusRows(t *testing.T) {
	tab := browsertest.New(t)
	s := serve(t, patchtest.Pack(t, staggered(400)))
	// Each start puts another kind of row where the prerendered ones are cut off.
	for offset := 501; offset <= 505; offset++ {
		s.open(tab, fmt.Sprintf("&layout=split&path=a.txt&offset=%d#line", offset))
		tab.Wait(fmt.Sprintf(`document.querySelector(".chosen")?.dataset.line === "%d"`, offset))
		tab.Wait(`(document.querySelector("[data-scroller]").scrollTop += 300) && document.querySelector('[data-after="480"]')`)
		inOrder := `["before", "after"].every((side) => [...document.querySelectorAll("[data-" + side + "]")]
			.map((line) => Number(line.dataset[side])).every((n, i, all) => n === all[0] + i))`
		if !browsertest.Eval[bool](tab, inOrder) {
			t.Errorf("from row %d, lines are missing or drawn twice", offset)
		}
	}
}
