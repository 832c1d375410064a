package binary_test

import (
	"bytes"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/internal/testkit/mcptest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

func allPages(next func(cursor string) report.Page) (all report.Page, pages int) {
	for all, pages = next(""), 1; all.NextCursor != nil; pages++ {
		page := next(*all.NextCursor)
		all.Patterns, all.Unique, all.Moves = append(
			all.Patterns,
			page.Patterns...), append(
			all.Unique,
			page.Unique...), append(
			all.Moves,
			page.Moves...)
		all.ToRead = append(all.ToRead, page.ToRead...)
		all.Hints, all.Folders, all.NextCursor = append(
			all.Hints,
			page.Hints...), append(
			all.Folders,
			page.Folders...), page.NextCursor
	}
	return all, pages
}

func TestPatternsAreTheSameFromCommandRouteAndTool(t *testing.T) {
	t.Parallel()
	var odd []int
	for i := range 1100 {
		odd = append(odd, i)
	}
	s, patch := newShell(t), patchtest.Codemod(1300, odd...)
	want := decode[report.Page](t, s.pipe(patch, "patterns", "--json"))
	if want.Edits != 1300 || len(want.Unique) != 1100 || len(want.Patterns) != 1 || want.Patterns[0].Count != 200 {
		t.Fatalf("got %d edits, %d unique and the patterns %+v", want.Edits, len(want.Unique), want.Patterns)
	}
	site := servertest.Start(t, servertest.Options{})
	id := site.Publish(model.Publication{Room: "shop"}, []byte(patch))
	tools := mcptest.OverHTTP(t, site.Origin, site.Key, "")
	for name, next := range map[string]func(string) report.Page{
		"route": func(cursor string) report.Page {
			return servertest.JSON[report.Page](site, 200, http.MethodGet, "/api/v1/reviews/"+id+"/patterns?cursor="+cursor, "")
		},
		"tool": func(cursor string) report.Page {
			text, _ := tools.Try("list_review_patterns", mcptest.Args{"review_id": id, "cursor": cursor})
			if len(text) > 20<<10 {
				t.Errorf("a result has %d bytes", len(text))
			}
			return decode[report.Page](t, text)
		},
	} {
		if got, pages := allPages(next); pages < 2 || !reflect.DeepEqual(got, want) {
			t.Errorf(
				"the %s differs from the command: %d pages, %d unique, %+v",
				name,
				pages,
				len(got.Unique),
				got.Head,
			)
		}
	}
	places := mcptest.Call[report.Places](tools, "list_review_patterns", mcptest.Args{"review_id": id, "pattern": 0})
	if places.Total != 200 || places.Places[0].Path != "pkg/f1100.go" {
		t.Errorf("got %d places, from %+v", places.Total, places.Places[0])
	}
}

func TestPatternsReadAsText(t *testing.T) {
	t.Parallel()
	s, patch := newShell(t), strings.ReplaceAll(patchtest.Codemod(1003, 3, 5, 7), "secret5", "\x1b[2J")
	text := s.pipe(patch, "patterns")
	contains(
		t,
		text,
		"3 edits change code.\nLeft to read: 8 of 2,006 changed lines, in 4 of 1,003 files.",
		"pkg/f3.go:2: ",
		"Rewrite log.Printf → slog.Info: 1,000 places in 1,000 files",
		"1,003 files: the review holds only the patch",
		"+\tslog.Info(v3, secret3)",
		`\x1b[2J`,
	)
	if strings.Contains(text, "\x1b") {
		t.Errorf("an escape reached the terminal: %q", text)
	}
	contains(t, s.pipe(patch, "patterns", "--limit", "1"), "… and 2 more edits")
}

func TestAServerAnalysesWhatIsPublishedUnasked(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("x.patch", patchtest.Codemod(5))
	server := s.serve()
	id := s.push("x.patch", "--room", "r").ID
	site := &servertest.Site{T: t, Origin: server.Origin, Key: server.Key}
	response := site.Open(http.MethodGet, "/api/v1/events?room=r&after=0", "")
	defer response.Body.Close()
	for seen := ""; !strings.Contains(seen, model.EventAnalysed); {
		piece := make([]byte, 4096)
		n, err := response.Body.Read(piece)
		site.Must(err)
		seen += string(piece[:n])
	}
	if got := site.Do(http.MethodGet, "/api/v1/reviews/"+id+"/analysis", ""); got.Status != http.StatusOK {
		t.Errorf("got %d %s", got.Status, got.Body)
	}
}

// forged is the archive of one patch with the analysis of another of the same shape.
func forged(t *testing.T, patch, other string) []byte {
	t.Helper()
	honest, data := patchtest.Pack(t, []byte(other)), patchtest.Pack(t, []byte(patch))
	source := driver.Source{Key: "other", Size: int64(len(honest)), Bytes: bytes.NewReader(honest)}
	section, err := driver.New(driver.Native()).Open(source).Analyse(t.Context(), "", driver.Watch{})
	if err != nil {
		t.Fatal(err)
	}
	opened, err := archive.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	tail, err := opened.AnalysisTail(map[int][]byte{0: section})
	if err != nil {
		t.Fatal(err)
	}
	return append(data, tail...)
}

func TestASendersAnalysisIsOnlyAClaim(t *testing.T) {
	t.Parallel()
	s, lie := newShell(t), forged(t, patchtest.Codemod(9, 4), patchtest.Codemod(9))
	s.Write("lie.quire", string(lie))
	s.refuse(1, "is not the one that its patch gives", "verify", "lie.quire")
	contains(t, s.quire("patterns", "lie.quire"), "secret4")
	s.quire("pack", "lie.quire", "--patterns", "-o", "true.quire")
	contains(t, s.quire("verify", "true.quire"), "ok")

	site := servertest.Start(t, servertest.Options{})
	at := "/api/v1/reviews/" + site.Publish(model.Publication{Room: "shop"}, lie)
	if got := servertest.JSON[report.Page](site, 200, http.MethodGet, at+"/patterns", ""); len(got.Unique) != 1 {
		t.Errorf("got the unique edits %+v", got.Unique)
	}
	for _, query := range []string{"?analysis=1", "?comments=1"} {
		s.Write("download.quire", site.Do(http.MethodGet, at+"/archive"+query, "").Body)
		contains(t, s.quire("verify", "download.quire"), "ok")
	}
	if s.quire("export", "lie.quire", "--format", "html") != site.Do(http.MethodGet, at+"/html", "").Body {
		t.Error("the command's HTML file differs from the server's")
	}
}

func TestPatternsKnowAGeneratedFileByAHeaderOutsideItsHunks(t *testing.T) {
	t.Parallel()
	s, start := newShell(t), "// Code generated by a tool. DO NOT EDIT.\n"+strings.Repeat("\n", 20)
	s.Write("table.go", start+"old\n")
	s.Commit("Generate")
	s.Write("table.go", start+"new\n")
	contains(t, s.quire("patterns"), "1 file is generated", "Left to read: 0 of 2 changed lines.")
}
