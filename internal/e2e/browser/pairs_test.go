package browser_test

import (
	"fmt"
	"testing"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestScrollsThroughSurplusRows(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	s := servertest.Serve(t, patchtest.Pack(t, patchtest.Staggered(400)))
	// Each start puts another kind of row where the prerendered ones are cut off.
	for offset := 501; offset <= 505; offset++ {
		openReview(tab, s, fmt.Sprintf("&layout=split&path=a.txt&offset=%d#line", offset))
		tab.Wait(fmt.Sprintf(`document.querySelector(".chosen")?.dataset.line === "%d"`, offset))
		tab.Wait(
			`(document.querySelector("[data-scroller]").scrollTop += 300) && document.querySelector('[data-after="480"]')`,
		)
		inOrder := `["before", "after"].every((side) => [...document.querySelectorAll("[data-" + side + "]")]
			.map((line) => Number(line.dataset[side])).every((n, i, all) => n === all[0] + i))`
		if !browsertest.Eval[bool](tab, inOrder) {
			t.Errorf("from row %d, lines are missing or drawn twice", offset)
		}
	}
}
