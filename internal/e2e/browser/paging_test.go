package browser_test

import (
	"context"
	"fmt"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestPagesWithoutScripts(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, lines := patchtest.Numbered(patchtest.Shape{Lines: 700})
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	tab.DisableScripts()
	tab.Do(chromedp.Navigate(s.ReviewLink(s.ID)))
	tab.Follow(`main [rel="next"]`)
	got := browsertest.Eval[string](tab, `document.querySelector("[data-kind]:last-child").innerText`)
	if want := fmt.Sprint("#", lines-1); got != want {
		t.Errorf("the second page ends with %q, want %q", got, want)
	}
}

func TestStartsTheEngineInATabThatNeverPaints(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 700})
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	tab.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(
			ctx,
			cdppage.AddScriptToEvaluateOnNewDocument,
			cdppage.AddScriptToEvaluateOnNewDocumentParams{
				Source: `Object.defineProperty(document, "hidden", {value: true}); requestAnimationFrame = () => 0`},
		)
		return err
	}))
	tab.Navigate(s.ReviewLink(s.ID))
	tab.Wait(`document.documentElement.dataset.engine === "ready"`)
}
