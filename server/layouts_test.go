package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// rewritten returns a patch of a file whose every line changes, to lines that start with #0, #1 and so on.
func rewritten(path string, deleted, added int) []byte {
	patch := fmt.Appendf(
		nil,
		"diff --git a/%s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1,%d +1,%d @@\n%s",
		path,
		deleted,
		added,
		strings.Repeat("-\n", deleted),
	)
	for i := range added {
		patch = fmt.Appendf(patch, "+#%d\n", i)
	}
	return patch
}

func TestSideBySidePagesReachEveryLine(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.Pack(t, rewritten("a.txt", 700, 1300)))
	first := s.PagePath + "?layout=split"
	for rel, link := range map[string]string{"next": first, "prev": pagerLink(s.Get(first).Body, "rows", "last")} {
		var added, deleted []int
		for link != "" {
			page := s.Get(link).Body
			if !strings.Contains(page, `class="pair"`) {
				t.Fatalf("%s is not side by side", link)
			}
			added, deleted = append(
				added,
				numbersIn(page, `data-after="(\d+)"`)...), append(
				deleted,
				numbersIn(page, `data-before="(\d+)"`)...)
			link = pagerLink(page, "rows", rel)
		}
		if rel == "prev" { // the first page overlaps the second
			added = slices.Compact(slices.Sorted(slices.Values(added)))
			deleted = slices.Compact(slices.Sorted(slices.Values(deleted)))
		}
		patchtest.WantEachOnce(t, rel+": new lines", append([]int{0}, added...), 1301)
		patchtest.WantEachOnce(t, rel+": old lines", append([]int{0}, deleted...), 701)
	}
	expect(t, s.Get(s.PagePath+"?layout=sideways"), "400")
}

func TestPagesFollowTheReadersSettings(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.Pack(t, rewritten("a.txt", 1, 1)))
	const cookies = "quire_layout=split; quire_theme=dark; quire_wrap=off"
	for path, want := range map[string][]string{
		"/":                            {`data-theme="dark"`, `data-set-theme="dark" aria-pressed="true"`},
		s.PagePath:                     {`data-theme="dark"`, `data-wrap="off"`, `class="pair"`},
		s.PagePath + "?layout=unified": {`data-layout="unified"`},
	} {
		page := s.Get(path, "Cookie", cookies).Body
		for _, text := range want {
			if !strings.Contains(page, text) {
				t.Errorf("%s lacks %s", path, text)
			}
		}
	}
}

func TestPagingLeavesLockfilesFolded(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(
		t,
		patchtest.Pack(
			t,
			slices.Concat(rewritten("a.txt", 1, 498), rewritten("b.lock", 1, 2000), rewritten("c.txt", 1, 600)),
		),
	)
	second := s.Get(pagerLink(s.Get(s.PagePath).Body, "rows", "next")).Body
	before := s.Get(pagerLink(s.Get(s.PagePath+"?path=c.txt").Body, "rows", "prev")).Body
	for _, page := range []string{second, before} {
		if !strings.Contains(page, "Folded: lockfile.") || !strings.Contains(page, `data-path="c.txt"`) {
			t.Errorf("the lockfile is open, or takes the whole page: %s", pagerLink(page, "rows", "next"))
		}
	}
}

func TestContentIsNeverAPage(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.Sample(t))
	for query, want := range map[string][2]string{
		"path=e.png&side=before": {"image/png", patchtest.PNG(7, 5)},
		"path=f.svg&side=after":  {"image/svg+xml", patchtest.ScriptedSVG},
		"path=i.html&side=after": {"application/octet-stream", "a\u202e\n"},
	} {
		reply := s.Get(s.APIPath + "/content?" + query)
		if got := [2]string{reply.Header.Get("Content-Type"), reply.Body}; got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
		if !strings.HasPrefix(reply.Header.Get("Content-Disposition"), "attachment") ||
			!strings.HasPrefix(reply.Header.Get("Content-Security-Policy"), "sandbox;") {
			t.Errorf("%s could be opened as a page: %v", query, reply.Header)
		}
	}
	expect(t, s.Get(s.APIPath+"/content?path=e.png"), "400 bad_request")
	expect(t, s.Get(s.APIPath+"/content?path=none&side=after"), "404 not_found")
}
