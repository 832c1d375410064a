package server_test

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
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

func TestNextReachesEveryRowOnce(t *testing.T) {
	t.Parallel()
	patch, lines := patchtest.Mixed()
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	var rows, files []int
	for link := s.PagePath; link != ""; {
		page := s.Get(link).Body
		rows = append(rows, numbersIn(page, `<code>#(\d+)`)...)
		files = append(files, numbersIn(page, `data-file="(\d+)"`)...)
		link = pagerLink(page, "rows", "next")
	}
	patchtest.WantEachOnce(t, "rows", rows, lines)
	patchtest.WantEachOnce(t, "files", slices.Compact(files), strings.Count(string(patch), "diff --git"))
}

func TestPreviousFromLastReachesEveryRow(t *testing.T) {
	t.Parallel()
	patch, lines := patchtest.Numbered(
		slices.Concat(
			[]patchtest.Shape{{Lines: 3}, {Lines: 1200}, {Lines: 499}},
			slices.Repeat([]patchtest.Shape{{Lines: 2}, {Lines: 0}}, 60),
		)...)
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	var rows []int
	for link := pagerLink(s.Get(s.PagePath).Body, "rows", "last"); link != ""; {
		page := s.Get(link).Body
		rows = append(rows, numbersIn(page, `<code>#(\d+)`)...)
		link = pagerLink(page, "rows", "prev")
	}
	slices.Sort(rows)
	patchtest.WantEachOnce(t, "rows", slices.Compact(rows), lines)
}

func TestFileListPagesReachEveryFile(t *testing.T) {
	t.Parallel()
	patch, total := patchtest.Numbered(slices.Repeat([]patchtest.Shape{{Lines: 1}}, 250)...)
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	var files []int
	for link := s.PagePath; link != ""; {
		page := s.Get(link).Body
		files = append(files, numbersIn(page, `data-entry="(\d+)"`)...)
		link = pagerLink(page, "files", "next")
	}
	patchtest.WantEachOnce(t, "files", files, total)
}

func TestPartsOfALongLineJoinUp(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 1, Padding: 10_000})
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	var got string
	for link := s.PagePath + "?offset=1"; link != ""; {
		page := s.Get(link).Body
		got += regexp.MustCompile(`(?:<code>|earlier characters</a>)([^<]+)`).FindStringSubmatch(page)[1]
		link = firstLink(page, `data-text-offset="[1-9]\d*"`)
	}
	if want := "#0" + strings.Repeat(" wide", 2000); got != want {
		t.Errorf("got %d characters, want the %d of the line", len(got), len(want))
	}
}
