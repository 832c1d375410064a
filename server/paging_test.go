package server_test

import (
	"context"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

// pagerLink returns a link of the named pager, or "" if it has none.
func pagerLink(page, pager, rel string) string {
	_, page, _ = strings.Cut(page, `aria-label="Pages of `+pager)
	page, _, _ = strings.Cut(page, "</nav>")
	return firstLink(page, `rel="`+rel+`"`)
}

func firstLink(page, before string) string {
	if match := regexp.MustCompile(before + ` href="([^"]*)"`).FindStringSubmatch(page); match != nil {
		return html.UnescapeString(match[1])
	}
	return ""
}

func numbersIn(page, pattern string) (numbers []int) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		n, _ := strconv.Atoi(match[1])
		numbers = append(numbers, n)
	}
	return numbers
}

func wantEachOnce(t *testing.T, what string, got []int, total int) {
	t.Helper()
	for i, n := range got {
		if n != i {
			t.Fatalf("%s: number %d stands where %d should", what, n, i)
		}
	}
	if len(got) != total {
		t.Fatalf("%s: got %d, want %d", what, len(got), total)
	}
}

func TestNextReachesEveryRowOnce(t *testing.T) {
	patch, lines := mixed()
	s := serve(t, patchtest.Pack(t, patch))
	var rows, files []int
	for link := s.reviewURL; link != ""; {
		page := s.get(link).Body
		rows = append(rows, numbersIn(page, `<code>#(\d+)`)...)
		files = append(files, numbersIn(page, `data-file="(\d+)"`)...)
		link = pagerLink(page, "rows", "next")
	}
	wantEachOnce(t, "rows", rows, lines)
	wantEachOnce(t, "files", slices.Compact(files), strings.Count(string(patch), "diff --git"))
}

func TestPreviousFromLastReachesEveryRow(t *testing.T) {
	patch, lines := numbered(slices.Concat([]shape{{3, 0}, {1200, 0}, {499, 0}}, slices.Repeat([]shape{{2, 0}, {0, 0}}, 60))...)
	s := serve(t, patchtest.Pack(t, patch))
	var rows []int
	for link := pagerLink(s.get(s.reviewURL).Body, "rows", "last"); link != ""; {
		page := s.get(link).Body
		rows = append(rows, numbersIn(page, `<code>#(\d+)`)...)
		link = pagerLink(page, "rows", "prev")
	}
	slices.Sort(rows)
	wantEachOnce(t, "rows", slices.Compact(rows), lines)
}

func TestFileListPagesReachEveryFile(t *testing.T) {
	patch, total := numbered(slices.Repeat([]shape{{lines: 1}}, 250)...)
	s := serve(t, patchtest.Pack(t, patch))
	var files []int
	for link := s.reviewURL; link != ""; {
		page := s.get(link).Body
		files = append(files, numbersIn(page, `data-entry="(\d+)"`)...)
		link = pagerLink(page, "files", "next")
	}
	wantEachOnce(t, "files", files, total)
}

func TestPartsOfALongLineJoinUp(t *testing.T) {
	patch, _ := numbered(shape{1, 10_000})
	s := serve(t, patchtest.Pack(t, patch))
	var got string
	for link := s.reviewURL + "?offset=1"; link != ""; {
		page := s.get(link).Body
		got += regexp.MustCompile(`(?:<code>|earlier characters</a>)([^<]+)`).FindStringSubmatch(page)[1]
		link = firstLink(page, `data-text-offset="[1-9]\d*"`)
	}
	if want := "#0" + strings.Repeat(" wide", 2000); got != want {
		t.Errorf("got %d characters, want the %d of the line", len(got), len(want))
	}
}

func TestBrowserPagesWithoutScripts(t *testing.T) {
	tab := browsertest.New(t)
	patch, lines := numbered(shape{lines: 700})
	s := serve(t, patchtest.Pack(t, patch))
	tab.DisableScripts()
	tab.Do(chromedp.Navigate(s.Origin + s.reviewURL + "?key=" + s.Key))
	tab.Follow(`main [rel="next"]`)
	got := browsertest.Eval[string](tab, `document.querySelector("[data-kind]:last-child").innerText`)
	if want := fmt.Sprint("#", lines-1); got != want {
		t.Errorf("the second page ends with %q, want %q", got, want)
	}
}

func TestBrowserStartsTheEngineInATabThatNeverPaints(t *testing.T) {
	tab := browsertest.New(t)
	patch, _ := numbered(shape{lines: 700})
	s := serve(t, patchtest.Pack(t, patch))
	tab.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
			Source: `Object.defineProperty(document, "hidden", {value: true}); requestAnimationFrame = () => 0`})
		return err
	}))
	tab.Navigate(s.Origin + s.reviewURL + "?key=" + s.Key)
	tab.Wait(`document.documentElement.dataset.engine === "ready"`)
}
