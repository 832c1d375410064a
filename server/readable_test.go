package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/explain/readable"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/mcptest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestShowsAReadableFormWithoutScripts(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.PackChange(t, map[string][2]string{
		"a.md": {"It is old.\n", "It is new.\n"}, "b.ipynb": {"{\n", "[\n"},
	}))
	servertest.JSON[model.CreatedComment](s.Site, http.StatusCreated, http.MethodPost, s.APIPath+"/comments",
		`{"path": "a.md", "line": 1, "body": "Why?"}`)
	for query, wanted := range map[string][]string{
		"":                         {"path=a.md&amp;file=0&amp;readable=1"},
		"?path=a.md&readable=1":    {"<del>old</del><ins>new</ins>", "Show the raw rows", "leaves out some comments"},
		"?path=b.ipynb&readable=1": {"Shown raw, since the old side is no notebook", `data-kind="added"`},
	} {
		page := s.Get(s.PagePath + query).Body
		for _, want := range wanted {
			if !strings.Contains(page, want) {
				t.Errorf("the page %q lacks %q", query, want)
			}
		}
	}
}

func TestComparesEncodedTextSinceAnEarlierTurn(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	repo := gittest.New(t)
	repo.Write(".gitattributes", "* encoding=UTF-16LE\n")
	base := repo.Commit("before")
	var turns []string
	for _, text := range []string{"a\x00", "b\x00"} {
		repo.Git("reset", "-q", "--hard", base)
		repo.Write("a.ini", text)
		turns = append(turns, s.Publish(model.Publication{Room: "shop", Agent: "ada"}, patchtest.PackCommit(t, repo)))
	}
	route := "/api/v1/reviews/" + turns[1] + "/readable?path=a.ini&since=" + turns[0]
	form := servertest.JSON[readable.Form](s, http.StatusOK, http.MethodGet, route, "")
	if rows := form.Rows(); len(rows) != 3 || rows[1].Text != "a" || rows[2].Text != "b" {
		t.Errorf("got %+v, want a replaced by b", form)
	}
}

func TestPagesAReadableFormOverMCP(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	patch := patchtest.AddedLines("a.md", strings.Split(patchtest.Lines("- item", 900), "\n")...) +
		patchtest.AddedLines("b.ipynb", "{")
	id := s.Publish(model.Publication{Room: "shop"}, []byte(patch))
	agent := mcptest.OverHTTP(t, s.Origin, s.Key, "")
	type page struct {
		Lines      []struct{ Kind, Text string }
		NextOffset *int   `json:"next_offset"`
		RawBecause string `json:"raw_because"`
	}
	read := func(path string, offset int) page {
		args := mcptest.Args{"review_id": id, "path": path, "readable": true, "offset": offset}
		return mcptest.Call[page](agent, "read_review_page", args)
	}
	items, pages := 0, 0
	for next := new(0); next != nil; pages++ {
		got := read("a.md", *next)
		for _, line := range got.Lines {
			items += strings.Count(line.Text, "• item")
		}
		next = got.NextOffset
	}
	if items != 900 || pages < 2 {
		t.Errorf("got %d items on %d pages, want 900 on several", items, pages)
	}
	if got := read("b.ipynb", 0); got.RawBecause == "" || got.Lines[1].Text != "{" {
		t.Errorf("got %+v, want the raw rows with a reason", got)
	}
}
